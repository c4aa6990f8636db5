// Mistakes that the emulator must stop, one for each value of FAULT. With none it must not.

extern "C" __global__ void edges(unsigned long long* failure, unsigned* pairs) {
    if (FAULT == 1 && threadIdx.x == 0 && blockIdx.x == 0) pairs[2] = 1;
    if (FAULT == 2 && threadIdx.x < 2 && blockIdx.x == 0) pairs[1] = threadIdx.x;
    if (FAULT == 3 && threadIdx.x == 0 && blockIdx.x == 1) pairs[1] = pairs[0];
    if (threadIdx.x == 0) atomicOr(pairs, 1);
}
