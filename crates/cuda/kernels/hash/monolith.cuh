// Monolith, with Bars computed on whole words.

// Rotates each byte left.
INLINE u32 rotate_bytes(u32 y, int bits) {
    u32 wrapped = 0x01010101 * ((1 << bits) - 1);
    return (y << bits & ~wrapped) | (y >> (8 - bits) & wrapped);
}

// The same where the top limb has seven bits.
INLINE u32 rotate_limbs(u32 y, int bits) {
    if (WORDS == 2) return rotate_bytes(y, bits);
    u32 wrapped = (1 << bits) - 1;
    return (rotate_bytes(y, bits) & 0x7fffffff & ~(wrapped << 24)) | (y >> (7 - bits) & wrapped << 24);
}

// The limb of seven bits lacks the third factor.
INLINE u32 bar(u32 y) {
    u32 once = rotate_limbs(y, 1), third = rotate_bytes(y, 2) | (WORDS == 2 ? 0 : 0xff000000);
    return once ^ rotate_limbs(~y & once & third, 2);
}

INLINE void permute(State& state) {
    ROLLED for (int round = 0;; round++) {
        // The table has zeros for the first matrix and the last, and is not negated.
        State mixed;
        EACH for (int i = 0; i < WIDTH; i++) {
            mixed[i] = reduce(times_row(state, MATRIX + i * WIDTH) + lazy(FULL_CONSTANTS[round * WIDTH + i]));
        }
        EACH for (int i = 0; i < WIDTH; i++) state[i] = mixed[i];
        if (round == FULL_ROUNDS) return;

        EACH for (int i = 0; i < DIGEST_WORDS / WORDS; i++) {
            u32 words[WORDS];
            to_words(state[i], words, true);
            UNROLLED for (int j = 0; j < WORDS; j++) words[j] = bar(words[j]);
            state[i] = from_words(words, true);
        }
        EACH for (int i = WIDTH - 1; i > 0; i--) state[i] = state[i] + square(state[i - 1]);
    }
}
