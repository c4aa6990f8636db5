// Plain 32-bit words, in the place of a field where BLAKE3 hashes bytes.

#define EACH UNROLLED

constexpr int WORDS = 1;

using Element = u32;

INLINE bool is_below_p(const u32*) { return true; }
INLINE Element from_words(const u32* words, bool) { return words[0]; }
INLINE void to_words(Element x, u32* words, bool) { words[0] = x; }
