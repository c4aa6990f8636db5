// Hashes a row in each thread. Sets `fault` if a canonical value is not below p.
KERNEL hash_rows(const Part* parts, u64 width, u64 rows, u32* digests, u64 is_canonical, u32* fault) {
    u64 row = thread_index();
    if (row >= rows) return;
    Input input(parts, u32(width), row);
    u32 digest[DIGEST_WORDS];
    Hasher::hash(input, digest, is_canonical);
    store_digest(digest, digests + row * DIGEST_WORDS);
    if (!input.is_valid) atomicOr(fault, 1u);
}
