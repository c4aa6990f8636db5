// KoalaBear and BabyBear, held as x 2^32 mod P, as on the CPU.

// -1 / P modulo 2^32, since 2^16 divides P - 1.
constexpr u32 NEGATIVE_INVERSE = P - 2;

// For x < 2^32 P. The sum is below 2^33 P, so its high half is below 2P.
INLINE Element montgomery(u64 x) {
    u32 quotient = u32(x) * NEGATIVE_INVERSE;
    return {lower(u32((x + wide_product(quotient, P)) >> 32))};
}

INLINE Element operator*(Element a, Element b) { return montgomery(u64(a.value) * b.value); }

INLINE Element from_words(const u32* words, bool is_canonical) {
    constexpr u64 R = (1ull << 32) % P;
    return is_canonical ? montgomery(words[0] * (R * R % P)) : Element{words[0]};
}

INLINE void to_words(Element x, u32* words, bool is_canonical) {
    words[0] = is_canonical ? montgomery(x.value).value : x.value;
}

// In (-P, P), where products need no correction: (P^2 + 2^31 P) / 2^32 < P.
struct Factor {
    i32 value;
};

INLINE Factor difference(Element a, Element b) { return {i32(a.value - b.value)}; }
INLINE Element settle(Factor x) { return {lift(u32(x.value))}; }

INLINE Factor operator*(Factor a, Factor b) {
    i64 product = wide_product(a.value, b.value);
    i32 quotient = i32(u32(product) * NEGATIVE_INVERSE);
    return {i32((product + wide_product(quotient, i32(P))) >> 32)};
}

INLINE Factor square(Factor x) { return x * x; }

// The sum stays below 2^32 P, which two products cannot reach.
struct Dot {
    u64 sum = 0;
    int terms = 0;

    INLINE void add(Element a, Element b) {
        sum += u64(a.value) * b.value;
        if (++terms > 2) sum = u64(lower(u32(sum >> 32))) << 32 | u32(sum);
    }

    INLINE Element finish() const { return montgomery(sum); }
};
