// One of the matrices that stand side by side. It is not empty, and its strides count words.
struct Part {
    const u32* words;
    u64 row_stride, column_stride, width, is_canonical;
};
