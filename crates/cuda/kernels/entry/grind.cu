// Tries a candidate in each thread, and lowers `lowest` to any whose challenge is zero under the mask.
KERNEL grind(const u32* puzzle, u64 first, u64 count, u64 mask, u64* lowest) {
    if (thread_index() >= count) return;
    u64 candidate = first + thread_index();
    u32 words[WORDS + 1] = {u32(candidate), u32(candidate >> 32)};
    if ((challenge(puzzle, from_words(words, true)) & mask) == 0) atomicMin(lowest, candidate);
}
