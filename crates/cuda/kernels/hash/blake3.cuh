// BLAKE3 of elements as the CPU stores them, under KEY and with the flags KEY_FLAGS.

__constant__ const u32 IV[] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
};

constexpr u32 CHUNK_START = 1, CHUNK_END = 2, PARENT = 4, ROOT = 8;

INLINE u32 rotate_right(u32 x, int bits) { return x >> bits | x << (32 - bits); }

INLINE void mix(u32& a, u32& b, u32& c, u32& d, u32 first, u32 second) {
    a += b + first, d = rotate_right(d ^ a, 16);
    c += d, b = rotate_right(b ^ c, 12);
    a += b + second, d = rotate_right(d ^ a, 8);
    c += d, b = rotate_right(b ^ c, 7);
}

// Spoils the block.
INLINE void compress(u32* chain, u32* block, u32 counter, u32 length, u32 flags) {
    constexpr int ORDER[16] = {2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8};
    u32 a[4], b[4], c[4], d[4] = {counter, 0, length, flags | KEY_FLAGS};
    UNROLLED for (int i = 0; i < 4; i++) a[i] = chain[i], b[i] = chain[i + 4], c[i] = IV[i];
    UNROLLED for (int round = 0; round < 7; round++) {
        UNROLLED for (int i = 0; i < 4; i++) mix(a[i], b[i], c[i], d[i], block[2 * i], block[2 * i + 1]);
        UNROLLED for (int i = 0; i < 4; i++) {
            mix(a[i], b[(i + 1) % 4], c[(i + 2) % 4], d[(i + 3) % 4], block[2 * i + 8], block[2 * i + 9]);
        }
        u32 next[16];
        UNROLLED for (int i = 0; i < 16; i++) next[i] = block[ORDER[i]];
        UNROLLED for (int i = 0; i < 16; i++) block[i] = next[i];
    }
    UNROLLED for (int i = 0; i < 4; i++) chain[i] = a[i] ^ c[i], chain[i + 4] = b[i] ^ d[i];
}

struct Hasher {
    template <class Input>
    static INLINE void hash_chunk(Input& input, u32* chain, u32 counter) {
        UNROLLED for (int i = 0; i < 8; i++) chain[i] = KEY[i];
        ROLLED for (int index = 0;; index++) {
            Element elements[16 / WORDS];
            u32 block[16], length = input.read(elements) * WORDS * 4;
            UNROLLED for (int i = 0; i < 16 / WORDS; i++) to_words(elements[i], block + i * WORDS, false);
            bool ends = index == 15 || input.left == 0, is_root = counter == 0 && input.left == 0;
            compress(chain, block, counter, length, (index == 0) * CHUNK_START | ends * CHUNK_END | is_root * ROOT);
            if (ends) return;
        }
    }

    template <class Input>
    static INLINE void hash(Input& input, u32* digest, bool) {
        // The subtrees that wait for a right sibling. An input has under 2^25 chunks.
        u32 waiting[25][8];
        int depth = 0;
        ROLLED for (u32 counter = 0;; counter++) {
            hash_chunk(input, digest, counter);
            bool is_last = input.left == 0;
            ROLLED for (u32 done = counter + 1; depth > 0 && (is_last || done % 2 == 0); done /= 2) {
                u32 block[16];
                depth--;
                UNROLLED for (int i = 0; i < 8; i++) {
                    block[i] = waiting[depth][i], block[i + 8] = digest[i], digest[i] = KEY[i];
                }
                compress(digest, block, 0, 64, PARENT | (is_last && depth == 0) * ROOT);
            }
            if (is_last) return;
            UNROLLED for (int i = 0; i < 8; i++) waiting[depth][i] = digest[i];
            depth++;
        }
    }
};
