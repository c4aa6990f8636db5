INLINE u32 swap_bytes(u32 x) { return (rotate_right(x, 8) & 0xff00ff00) | (rotate_right(x, 24) & 0x00ff00ff); }

// The next eight bytes of a byte challenger, which takes them from the end. The puzzle is its last digest.
INLINE u64 challenge(const u32* puzzle, Element witness) {
    u32 chain[8], block[16] = {};
    UNROLLED for (int i = 0; i < 8; i++) chain[i] = KEY[i], block[i] = puzzle[i];
    to_words(witness, block + 8, false);
    compress(chain, block, 0, 32 + 4 * WORDS, CHUNK_START | CHUNK_END | ROOT);
    return u64(swap_bytes(chain[6])) << 32 | swap_bytes(chain[7]);
}
