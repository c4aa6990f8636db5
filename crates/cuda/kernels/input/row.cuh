// One row of several matrices, each of which may lie by rows or by columns.

struct Input {
    const Part *parts, *part;
    const u32* next;
    u64 row, step;
    u32 width, left, left_in_part;
    bool is_canonical, is_valid = true;

    INLINE Input(const Part* parts, u32 width, u64 row) : parts(parts), row(row), width(width) { seek(0); }

    INLINE void enter(const Part* entered, u32 column) {
        part = entered, step = part->column_stride, is_canonical = part->is_canonical;
        next = part->words + row * part->row_stride + column * step;
        left_in_part = u32(part->width) - column;
    }

    INLINE void seek(u32 column) {
        left = column < width ? width - column : 0, left_in_part = 0;
        if (left == 0) return;
        const Part* found = parts;
        ROLLED for (; column >= found->width; found++) column -= u32(found->width);
        enter(found, column);
    }

    INLINE void load(const u32* address, u32* words) const {
        if (WORDS == 1) words[0] = __ldg(address);
        UNROLLED for (int i = 0; i + 1 < WORDS; i += 2) {
            u64 pair = __ldg(reinterpret_cast<const u64*>(address + i));
            words[i] = u32(pair), words[i + 1] = u32(pair >> 32);
        }
    }

    INLINE Element convert(const u32* words, bool is_canonical) {
        if (is_canonical) is_valid &= is_below_p(words);
        return from_words(words, is_canonical);
    }

    template <int N>
    INLINE int read(Element (&block)[N]) {
        if (WORDS <= 2 && left_in_part >= N) return read_whole(block);
        int count = min(left, u32(N));
        EACH for (int i = 0; i < N; i++) {
            block[i] = Element{};
            if (i >= count) continue;
            if (left_in_part == 0) enter(part + 1, 0);
            u32 words[WORDS];
            load(next, words);
            block[i] = convert(words, is_canonical);
            next += step, left_in_part--;
        }
        left -= count;
        if (left_in_part == 0 && left > 0) enter(part + 1, 0);
        return count;
    }

    // The usual case. All its loads are in flight at once, 16 bytes wide where the row allows.
    template <int N>
    INLINE int read_whole(Element (&block)[N]) {
        u32 words[N * WORDS];
        if (N * WORDS % 4 == 0 && step == WORDS && reinterpret_cast<u64>(next) % 16 == 0) {
            UNROLLED for (int i = 0; i < N * WORDS / 4; i++) {
                unpack(__ldg(reinterpret_cast<const uint4*>(next) + i), words + 4 * i);
            }
        } else {
            UNROLLED for (int i = 0; i < N; i++) load(next + i * step, words + i * WORDS);
        }
        if (is_canonical) {
            UNROLLED for (int i = 0; i < N; i++) block[i] = convert(words + i * WORDS, true);
        } else {
            UNROLLED for (int i = 0; i < N; i++) block[i] = convert(words + i * WORDS, false);
        }
        next += N * step, left_in_part -= N, left -= N;
        return N;
    }
};
