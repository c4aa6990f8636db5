// Two digests, as an input. Reading shifts them down, so that every index is a constant.
struct Pair {
    static constexpr int COUNT = 2 * DIGEST_WORDS / WORDS;
    Element elements[COUNT];
    u32 left = COUNT;

    INLINE Pair(const u32* words, bool is_canonical) {
        EACH for (int i = 0; i < COUNT; i++) elements[i] = from_words(words + i * WORDS, is_canonical);
    }

    template <int N>
    INLINE int read(Element (&block)[N]) {
        EACH for (int i = 0; i < N; i++) block[i] = i < COUNT ? elements[i % COUNT] : Element{};
        EACH for (int i = 0; i < COUNT; i++) elements[i] = i + N < COUNT ? elements[(i + N) % COUNT] : Element{};
        int count = min(left, u32(N));
        left -= count;
        return count;
    }
};

// Computes up to log2(BLOCK) + 1 levels above the `count` nodes at `children`. Each level follows
// the one below in memory, and a block needs only the nodes that it made itself.
//
// Where bit i of `entering` is set, the nodes i + 1 levels up start as the digests of rows to join in.
KERNEL climb(u32* children, u64 count, u64 levels, u64 entering, u64 is_canonical) {
    ROLLED for (int level = 0; level < levels; level++) {
        u32* parents = children + count * DIGEST_WORDS;
        u32 span = BLOCK >> level;
        u64 index = u64(blockIdx.x) * span + threadIdx.x;
        if (threadIdx.x < span && 2 * index < count) {
            u32 words[2 * DIGEST_WORDS] = {}, *parent = parents + index * DIGEST_WORDS;
            u32* right = words + DIGEST_WORDS;
            load_digest(children + 2 * index * DIGEST_WORDS, words);
            if (2 * index + 1 < count) load_digest(children + (2 * index + 1) * DIGEST_WORDS, right);
            ROLLED for (bool has_rows = entering >> level & 1;; has_rows = false) {
                Pair pair(words, is_canonical);
                Hasher::hash(pair, words, is_canonical);
                if (!has_rows) break;
                load_digest(parent, right);
            }
            store_digest(words, parent);
        }
        __syncthreads();
        children = parents, count = (count + 1) / 2;
    }
}
