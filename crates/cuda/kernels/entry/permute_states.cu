// Permutes a state of canonical values in each thread.
KERNEL permute_states(u32* states, u64 count) {
    if (thread_index() >= count) return;
    u32* words = states + thread_index() * WIDTH * WORDS;
    State state;
    EACH for (int i = 0; i < WIDTH; i++) state[i] = from_words(words + i * WORDS, true);
    permute(state);
    EACH for (int i = 0; i < WIDTH; i++) to_words(state[i], words + i * WORDS, true);
}
