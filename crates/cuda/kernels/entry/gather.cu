// Copies `size` words from each address, one piece after another.
KERNEL gather(const u32* const* addresses, u64 size, u64 count, u32* pieces) {
    u64 index = thread_index();
    if (index < count * size) pieces[index] = addresses[index / size][index % size];
}
