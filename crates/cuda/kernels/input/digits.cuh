// A row of plain words as `pack_bytes` makes elements of it: closed with a 1, in digits of DIGIT_BITS.

struct Input {
    const u32* words;
    u32 count, left, bit = 0;
    bool is_valid = true;

    INLINE Input(const Part* part, u32 width, u64 row)
        : words(part->words + row * part->row_stride), count(width), left(32 * width / DIGIT_BITS + 1) {}

    INLINE u32 word(u32 index) const { return index < count ? __ldg(words + index) : index == count; }

    // Past the closing 1 every digit is zero, as a block must be.
    template <int N>
    INLINE int read(Element (&block)[N]) {
        EACH for (int i = 0; i < N; i++, bit += DIGIT_BITS) {
            u32 digit[WORDS];
            UNROLLED for (int j = 0; j < WORDS; j++) {
                digit[j] = u32((u64(word(bit / 32 + j + 1)) << 32 | word(bit / 32 + j)) >> bit % 32);
            }
            digit[WORDS - 1] &= (1u << DIGIT_BITS % 32) - 1;
            block[i] = from_words(digit, true);
        }
        int given = min(left, u32(N));
        left -= given;
        return given;
    }
};
