// Follows a kernel's text, and tests its field on the values where a lazy reduction would fail,
// which a permutation all but never meets. Products are checked against doubling and adding.

#include <stdio.h>
#include <string.h>

#include <vector>

static int failures;

static void require(bool holds, const char* what) {
    if (!holds && failures++ < 10) printf("%s is wrong\n", what);
}

// Only Goldilocks has two ways to hold an element. Elsewhere a conversion would hide a missed reduction.
static void expect(Element found, Element wanted, const char* what) {
    u32 a[WORDS], b[WORDS];
    to_words(found, a, true), to_words(wanted, b, true);
    bool is_held_alike = WORDS == 2 || !memcmp(&found, &wanted, sizeof found);
    require(is_held_alike && !memcmp(a, b, sizeof a) && is_below_p(a), what);
}

static Element by_doubling(Element x, const u32* words) {
    Element product = {};
    for (int bit = 32 * WORDS - 1; bit >= 0; bit--) {
        product = product + product;
        if (words[bit / 32] >> bit % 32 & 1) product = product + x;
    }
    return product;
}

static Element slow_product(Element a, Element b) {
    u32 words[WORDS];
    to_words(b, words, true);
    return by_doubling(a, words);
}

// As the kernel holds them.
static std::vector<Element> edges() {
    std::vector<Element> edges;
#ifdef LARGE
    for (u32 limb : {0u, 1u, MASK - 1, MASK}) {
        for (u32 top : {0u, 1u, MODULUS[LIMBS - 1] - 1}) {
            edges.push_back({{limb, limb, limb, limb, limb, limb, limb, limb, top}});
            edges.push_back(Element{} - edges.back());
        }
    }
#else
    for (u64 base : {u64(0), u64(P), u64(P / 2), u64(1) << 24, u64(1) << 31, u64(1) << 32, u64(1) << 48, u64(1) << 63}) {
        for (u64 value = base - 2; value != base + 3; value++) {
            if (WORDS == 2 || value < P) edges.push_back({decltype(Element::value)(value)});
        }
    }
    // Large, and yet with a large quotient in Montgomery's reduction.
    for (u32 step = 1; step <= 8; step++) edges.push_back({P - 0x9e37 * step});
    for (Element a : edges) {
        for (Element b : edges) {
            Element sum = {decltype(Element::value)(((unsigned __int128)a.value + b.value) % P)};
            expect(a + b, sum, "a sum");
        }
    }
#endif
    return edges;
}

static void check_range() {
    u32 words[WORDS] = {1};
    Element minus_one = settle(difference(Element{}, from_words(words, true)));
    to_words(minus_one, words, true);
    require(is_below_p(words), "the range check of p - 1");
    // p - 1 is even.
    words[0]++;
    require(!is_below_p(words), "the range check of p");
    if (WORDS == 1 && words[0] == 0x7fffffff) expect(from_words(words, false), Element{}, "zero stored as p");
    memset(words, 0xff, sizeof words);
    require(!is_below_p(words), "the range check of all ones");
}

int main() {
    check_range();
    std::vector<Element> values = edges();
    for (Element a : values) {
        expect(reduce(lazy(a) - lazy(a)), Element{}, "a lazy difference of equals");
        for (bool is_canonical : {false, true}) {
            u32 words[WORDS];
            to_words(a, words, is_canonical);
            expect(from_words(words, is_canonical), a, "a conversion");
            expect(settle(difference(a, from_words(words, is_canonical))), Element{}, "a difference of equals");
        }
        for (Element b : values) {
            u32 words[WORDS];
            to_words(b, words, false);
            Factor factor = difference(a, from_words(words, false));
            Element product = slow_product(a, b), plain = settle(factor), sum = {};
            expect(a * b, product, "a product");
            expect(plain + b, a, "a difference");
            expect(settle(square(factor)), slow_product(plain, plain), "a square");
            expect(settle(square(factor) * factor), slow_product(plain * plain, plain), "a cube");

            Lazy twice = lazy(b) + lazy(b);
            expect(reduce(lazy(a) - (twice + twice)) + b + b + b + b, a, "a lazy difference");

            Dot cancelling;
            cancelling.add(a, b), cancelling.add(reduce(lazy(Element{}) - lazy(a)), b);
            expect(cancelling.finish(), Element{}, "a dot product that cancels");

            Dot dot;
            for (int terms = 0; terms < 64; terms++) {
                dot.add(a, b), sum = sum + product;
                expect(dot.finish(), sum, "a dot product");
            }
        }
#ifdef HAS_SMALL_DOT
        std::vector<Element> terms(24, a), coefficients(24, {0xffff});
        expect(reduce(small_dot<24>(terms.data(), coefficients.data())), slow_product(a, {24 * 0xffff}), "a small dot");
#endif
    }
    return failures != 0;
}
