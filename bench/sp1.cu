// Times SP1's kernels on a matrix that is on the card, column after column: one launch for each level,
// the best size of block, the median of 11 runs. Prints the seconds, and the root in canonical form.
//
// Usage: sp1 LOG_HEIGHT WIDTH

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

extern "C" void* leaf_hash_merkle_tree_koala_bear_16_kernel();
extern "C" void* compress_merkle_tree_koala_bear_16_kernel();

constexpr uint64_t P = 0x7f000001, R = (1ull << 32) % P, R_INVERSE = 0x3f010000;
static_assert(R * R_INVERSE % P == 1);

static void check(cudaError_t status) {
    if (status != cudaSuccess) fprintf(stderr, "%s\n", cudaGetErrorString(status)), exit(1);
}

int main(int count, char** arguments) {
    if (count != 3) return 2;
    size_t depth = atoi(arguments[1]), width = atoi(arguments[2]), height = size_t(1) << depth;
    std::vector<uint32_t> values(height * width);
    for (size_t i = 0; i < values.size(); i++) values[i] = (uint32_t(i) * 0x9e3779b9u >> 2) * R % P;

    // Their tree is a heap, with the root first. Their hasher has no state.
    void *matrix, *tree;
    char hasher = 0;
    check(cudaMalloc(&matrix, 4 * values.size()));
    check(cudaMalloc(&tree, 64 * height));
    check(cudaMemcpy(matrix, values.data(), 4 * values.size(), cudaMemcpyHostToDevice));

    double best = 1e9;
    for (unsigned block : {64, 128, 256, 512}) {
        auto launch = [&](void* kernel, size_t threads, std::vector<void*> parameters) {
            check(cudaLaunchKernel(kernel, (threads + block - 1) / block, block, parameters.data()));
        };
        std::vector<double> times;
        for (int run = 0; run <= 11; run++) {
            auto start = std::chrono::steady_clock::now();
            launch(leaf_hash_merkle_tree_koala_bear_16_kernel(), height, {&hasher, &matrix, &tree, &width, &depth});
            for (size_t level = depth; level-- > 0;) {
                launch(compress_merkle_tree_koala_bear_16_kernel(), size_t(1) << level, {&hasher, &tree, &level});
            }
            check(cudaDeviceSynchronize());
            std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
            if (run > 0) times.push_back(time.count());
        }
        std::sort(times.begin(), times.end());
        best = std::min(best, times[5]);
    }

    uint32_t root[8];
    check(cudaMemcpy(root, tree, sizeof root, cudaMemcpyDeviceToHost));
    printf("%g", best);
    for (uint32_t word : root) printf(" %u", unsigned(word * R_INVERSE % P));
    printf("\n");
}
