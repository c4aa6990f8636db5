// Primes below 2^255, as nine limbs of 29 bits that hold x 2^261 mod p, fully reduced.
//
// A column of products then fits 64 bits, so the multiplier runs without carries. A state stays in
// local memory: loading an operand is little beside 81 products, and the code stays short.

#define EACH ROLLED

constexpr int WORDS = 8;
constexpr int LIMBS = 9;
constexpr u32 MASK = (1 << 29) - 1;

struct Element {
    u32 limbs[LIMBS];
};

// Brings signed limbs into range, and returns all ones if the whole is negative.
INLINE u32 carry(Element& x) {
    i32 carried = 0;
    UNROLLED for (int i = 0; i < LIMBS; i++) {
        carried += i32(x.limbs[i]);
        x.limbs[i] = u32(carried) & MASK;
        carried >>= 29;
    }
    return u32(carried);
}

// From [-p, p), with limbs of either sign.
INLINE Element lift(Element x) {
    u32 is_negative = carry(x);
    UNROLLED for (int i = 0; i < LIMBS; i++) x.limbs[i] += MODULUS[i] & is_negative;
    carry(x);
    return x;
}

INLINE Element operator+(Element a, const Element& b) {
    UNROLLED for (int i = 0; i < LIMBS; i++) a.limbs[i] += b.limbs[i] - MODULUS[i];
    return lift(a);
}

INLINE Element operator-(Element a, const Element& b) {
    UNROLLED for (int i = 0; i < LIMBS; i++) a.limbs[i] -= b.limbs[i];
    return lift(a);
}

// A product adds under 9 2^58 to a column, and so does the reduction: there is room for seven in all.
// Up to 64 products are below 2^261 p, so their reduction is below 2p.
struct Dot {
    u64 columns[2 * LIMBS] = {};
    int uncarried = 0;

    INLINE void add(Element a, Element b) {
        if (uncarried++ == 6) {
            UNROLLED for (int i = 0; i < 2 * LIMBS - 1; i++) {
                columns[i + 1] += columns[i] >> 29;
                columns[i] &= MASK;
            }
            uncarried = 1;
        }
        UNROLLED for (int i = 0; i < LIMBS; i++) {
            UNROLLED for (int j = 0; j < LIMBS; j++) columns[i + j] += wide_product(a.limbs[i], b.limbs[j]);
        }
    }

    INLINE Element finish() const {
        Dot sum = *this;
        u64* column = sum.columns;
        Element result;
        UNROLLED for (int i = 0; i < LIMBS; i++) {
            u32 quotient = u32(column[i]) * NEGATIVE_INVERSE & MASK;
            UNROLLED for (int j = 0; j < LIMBS; j++) column[i + j] += wide_product(quotient, MODULUS[j]);
            column[i + 1] += column[i] >> 29;
        }
        UNROLLED for (int i = 0; i < LIMBS; i++) {
            if (i > 0) column[LIMBS + i] += column[LIMBS + i - 1] >> 29;
            result.limbs[i] = (u32(column[LIMBS + i]) & MASK) - MODULUS[i];
        }
        return lift(result);
    }
};

INLINE Element operator*(const Element& a, const Element& b) {
    Dot product;
    product.add(a, b);
    return product.finish();
}

INLINE Element square(Element x) {
    Dot product;
    UNROLLED for (int i = 0; i < LIMBS; i++) {
        UNROLLED for (int j = i; j < LIMBS; j++) {
            product.columns[i + j] += wide_product(x.limbs[i] << (j > i), x.limbs[j]);
        }
    }
    return product.finish();
}

INLINE Element split(const u32* words) {
    Element x;
    UNROLLED for (int i = 0; i < LIMBS; i++) {
        int word = 29 * i / 32;
        u64 pair = words[word] | (word + 1 < WORDS ? u64(words[word + 1]) << 32 : 0);
        x.limbs[i] = u32(pair >> 29 * i % 32) & MASK;
    }
    return x;
}

INLINE bool is_below_p(const u32* words) {
    Element x = split(words);
    UNROLLED for (int i = 0; i < LIMBS; i++) x.limbs[i] -= MODULUS[i];
    return carry(x);
}

INLINE Element times(const Element& x, const u32* limbs) {
    Element factor;
    UNROLLED for (int i = 0; i < LIMBS; i++) factor.limbs[i] = limbs[i];
    return x * factor;
}

// The CPU stores x 2^256 mod p. Both tables have the factor for that form, then the canonical one's.
INLINE Element from_words(const u32* words, bool is_canonical) {
    return times(split(words), FROM_WORDS + is_canonical * LIMBS);
}

INLINE void to_words(const Element& element, u32* words, bool is_canonical) {
    Element x = times(element, TO_WORDS + is_canonical * LIMBS);
    // Word i starts at bit 3i of limb i, so it lies within two limbs.
    UNROLLED for (int i = 0; i < WORDS; i++) words[i] = x.limbs[i] >> 3 * i | x.limbs[i + 1] << (29 - 3 * i);
}

using Factor = Element;
INLINE Factor difference(const Element& a, const Element& b) { return a - b; }
INLINE Element settle(const Factor& x) { return x; }

using Lazy = Element;
INLINE Lazy lazy(const Element& x) { return x; }
INLINE Element reduce(const Lazy& x) { return x; }
