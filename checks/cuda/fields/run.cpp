// Compiles the text on standard input, which ends with `edges.cu`, and runs it on the emulator's card.

#include <cstdint>
#include <iostream>
#include <iterator>

#include "../emulator/require.h"

extern "C" {
int nvrtcCreateProgram(void**, const char*, const char*, int, void*, void*);
int nvrtcCompileProgram(void*, int, const char**);
int nvrtcGetProgramLogSize(void*, size_t*);
int nvrtcGetProgramLog(void*, char*);
int nvrtcGetCUBINSize(void*, size_t*);
int nvrtcGetCUBIN(void*, char*);

int cuDevicePrimaryCtxRetain(void**, int);
int cuCtxPushCurrent_v2(void*);
int cuStreamCreate(void**, unsigned);
int cuStreamSynchronize(void*);
int cuMemAlloc_v2(uint64_t*, size_t);
int cuMemcpyHtoDAsync_v2(uint64_t, const void*, size_t, void*);
int cuMemcpyDtoHAsync_v2(void*, uint64_t, size_t, void*);
int cuModuleLoadData(void**, const char*);
int cuModuleGetFunction(void**, void*, const char*);
int cuLaunchKernel(void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void*, void**, void**);
}

#define TRY(call) require(call == 0, #call " failed")

static std::string compile(const std::string& source, const std::string& target) {
    void* program;
    size_t size;
    const char* options[] = {"--std=c++17", "--device-int128", target.c_str()};
    TRY(nvrtcCreateProgram(&program, source.c_str(), "field.cu", 0, nullptr, nullptr));
    bool fails = nvrtcCompileProgram(program, std::size(options), options);
    TRY((fails ? nvrtcGetProgramLogSize : nvrtcGetCUBINSize)(program, &size));
    std::string output(size, 0);
    TRY((fails ? nvrtcGetProgramLog : nvrtcGetCUBIN)(program, output.data()));
    if (fails) stop(output);
    return output;
}

int main() {
    std::string source(std::istreambuf_iterator<char>(std::cin), {});
    if (source.find("field/fp256.cuh") != source.npos) source = "#define LARGE\n" + source;
    const char* architecture = getenv("EMULATOR_ARCHITECTURE");
    require(architecture, "set EMULATOR_ARCHITECTURE");
    std::string image = compile(source, std::string("--gpu-architecture=sm_") + architecture);

    void *context, *stream, *module, *function;
    uint64_t results[] = {~0ull, 0}, failure, pairs;
    TRY(cuDevicePrimaryCtxRetain(&context, 0));
    TRY(cuCtxPushCurrent_v2(context));
    TRY(cuStreamCreate(&stream, 0));
    TRY(cuModuleLoadData(&module, image.data()));
    TRY(cuModuleGetFunction(&function, module, "edges"));
    TRY(cuMemAlloc_v2(&failure, sizeof results));
    pairs = failure + 8;
    void* arguments[] = {&failure, &pairs};
    TRY(cuMemcpyHtoDAsync_v2(failure, results, sizeof results, stream));
    TRY(cuLaunchKernel(function, 16, 1, 1, 256, 1, 1, 0, stream, arguments, nullptr));
    TRY(cuMemcpyDtoHAsync_v2(results, failure, sizeof results, stream));
    TRY(cuStreamSynchronize(stream));
    if (results[0] != ~0ull) stop("the check at edges.cu:" + std::to_string(results[0]) + " fails");
    require(results[1] > 0, "some pairs were not checked");
}
