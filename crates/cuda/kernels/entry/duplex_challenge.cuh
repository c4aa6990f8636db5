// The low bits of a duplex challenger's next sample. The puzzle is the place of the witness, that of
// the sample, and the canonical state.
INLINE u64 challenge(const u32* puzzle, Element witness) {
    State state;
    EACH for (int i = 0; i < WIDTH; i++) {
        state[i] = i == puzzle[0] ? witness : from_words(puzzle + 2 + i * WORDS, true);
    }
    permute(state);
    Element sample = {};
    EACH for (int i = 0; i < WIDTH; i++) {
        if (i == puzzle[1]) sample = state[i];
    }
    u32 words[WORDS + 1] = {};
    to_words(sample, words, true);
    return u64(words[1]) << 32 | words[0];
}
