// Stands in for NVIDIA's driver, with a card that is this CPU. It is stricter than a real one.
//
// - Work waits in its stream until the host waits for that stream, so a missing wait shows.
// - New memory holds rubbish, and the page after it faults.
// - A call outside the context aborts, as does a copy, or an access in machine code, a byte beyond its allocation.
//
// EMULATOR_MEMORY is the card's size in bytes. With EMULATOR_FAIL=N, call number N fails, and says so;
// with EMULATOR_STAYS_BROKEN too, so do all after it. EMULATOR_FLIP spoils a bit of what is downloaded.
//
// With EMULATOR_ARCHITECTURE=80 or 90 the card runs the real NVRTC's machine code. Without, it is sm_01,
// which no card is, and runs what `nvrtc.cpp` makes.

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "machine/machine.h"
#include "require.h"

namespace {

// The values of `cuda.h`.
enum { SUCCESS = 0, INVALID_VALUE = 1, OUT_OF_MEMORY = 2, NOT_FOUND = 500, UNKNOWN = 999 };
enum { HOST_MEMORY = 1, CARD_MEMORY = 2, MEMORY_TYPE = 2, BUFFER_ID = 7, CAPABILITY_MAJOR = 75 };

struct Allocation {
    size_t size;
    unsigned side;
};

using Stream = std::vector<std::function<void()>>;

struct Function {
    size_t parameters;
    std::function<void(unsigned blocks, unsigned threads, uint64_t* arguments)> launch;
};

std::mutex turn;
std::map<uintptr_t, Allocation> allocations;
std::vector<Stream*> streams;
size_t calls, used;
thread_local int contexts;
const size_t PAGE = sysconf(_SC_PAGESIZE);

size_t setting(const char* name, size_t otherwise) {
    const char* text = getenv(name);
    return text ? strtoull(text, nullptr, 10) : otherwise;
}

size_t memory() { return setting("EMULATOR_MEMORY", size_t(1) << 30); }
int architecture() { return setting("EMULATOR_ARCHITECTURE", 1); }

bool fails(const char* function) {
    size_t failing = setting("EMULATOR_FAIL", SIZE_MAX);
    if (++calls == failing) fprintf(stderr, "emulator: failing %s\n", function);
    return calls == failing || (calls > failing && getenv("EMULATOR_STAYS_BROKEN"));
}

#define CALL std::lock_guard guard(turn); if (fails(__func__)) return UNKNOWN
#define CALL_IN_CONTEXT require(contexts > 0, "no context is current"); CALL

bool lies_in(unsigned side, uintptr_t address, size_t size) {
    auto after = allocations.upper_bound(address);
    if (after == allocations.begin()) return false;
    auto [start, allocation] = *--after;
    return allocation.side == side && address + size <= start + allocation.size;
}

bool is_partly_pinned(const void* pointer, size_t size) {
    auto address = uintptr_t(pointer);
    for (auto [start, allocation] : allocations) {
        bool overlaps = start < address + size && address < start + allocation.size;
        if (allocation.side == HOST_MEMORY && overlaps) return !lies_in(HOST_MEMORY, address, size);
    }
    return false;
}

size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }
size_t whole_pages(size_t size) { return round_up(size, PAGE); }

int allocate(uintptr_t* address, size_t size, unsigned side) {
    if (size == 0) return INVALID_VALUE;
    if (side == CARD_MEMORY && size > memory() - used) return OUT_OF_MEMORY;
    void* pages = mmap(nullptr, whole_pages(size) + PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages, whole_pages(size), PROT_READ | PROT_WRITE)) return OUT_OF_MEMORY;
    memset(pages, 0xa5, whole_pages(size));
    *address = uintptr_t(pages) + whole_pages(size) - round_up(size, 256);
    allocations[*address] = {size, side};
    used += side == CARD_MEMORY ? size : 0;
    return SUCCESS;
}

int release(uintptr_t address, unsigned side) {
    require(allocations.count(address) && allocations[address].side == side, "that was not allocated");
    size_t size = allocations.extract(address).mapped().size;
    munmap(reinterpret_cast<void*>(address / PAGE * PAGE), whole_pages(size) + PAGE);
    used -= side == CARD_MEMORY ? size : 0;
    return SUCCESS;
}

Function* machine_code(const char* image, const char* name) {
    auto* machine = new Machine(image, name, architecture());
    auto launch = [=](unsigned blocks, unsigned threads, uint64_t* arguments) {
        machine->launch(blocks, threads, arguments, std::bind_front(lies_in, CARD_MEMORY));
    };
    return machine->exists() ? new Function{machine->parameters(), launch} : nullptr;
}

Function* host_code(const char* image, const char* name) {
    uint64_t length;
    memcpy(&length, image, sizeof length);
    // The file stays open, so that no other gets its name.
    int file = memfd_create("kernel", 0);
    require(write(file, image + sizeof length, length) == ssize_t(length), "cannot write an image");
    void* library = dlopen(("/proc/self/fd/" + std::to_string(file)).c_str(), RTLD_NOW);
    if (!library || !dlsym(library, name)) return nullptr;
    auto launch = *static_cast<void (**)(unsigned, unsigned, uint64_t*)>(dlsym(library, "launch"));
    return new Function{*static_cast<unsigned*>(dlsym(library, "parameters")), launch};
}

}

extern "C" {

int cuInit(unsigned) { CALL; return SUCCESS; }
int cuDeviceGetCount(int* count) { CALL; return *count = 1, SUCCESS; }
int cuDeviceGet(int* device, int ordinal) { CALL; return *device = ordinal, SUCCESS; }
int cuDeviceTotalMem_v2(size_t* bytes, int) { CALL; return *bytes = memory(), SUCCESS; }
int cuDevicePrimaryCtxRetain(void** context, int) { CALL; return *context = &turn, SUCCESS; }

int cuDeviceGetName(char* name, int size, int) {
    CALL;
    return snprintf(name, size, "an emulated sm_%02d", architecture()), SUCCESS;
}

int cuDeviceGetAttribute(int* value, int name, int) {
    CALL;
    return *value = name == CAPABILITY_MAJOR ? architecture() / 10 : architecture() % 10, SUCCESS;
}

int cuCtxPushCurrent_v2(void* context) { return require(context == &turn, "a wrong context"), contexts++, SUCCESS; }
int cuCtxPopCurrent_v2(void**) { return require(contexts-- > 0, "no context to pop"), SUCCESS; }

int cuMemAlloc_v2(uintptr_t* address, size_t size) { CALL_IN_CONTEXT; return allocate(address, size, CARD_MEMORY); }
int cuMemHostAlloc(uintptr_t* address, size_t size, unsigned) { CALL_IN_CONTEXT; return allocate(address, size, HOST_MEMORY); }
int cuMemFree_v2(uintptr_t address) { CALL_IN_CONTEXT; return release(address, CARD_MEMORY); }
int cuMemFreeHost(uintptr_t address) { CALL_IN_CONTEXT; return release(address, HOST_MEMORY); }

int cuMemHostRegister_v2(uintptr_t address, size_t size, unsigned) {
    CALL_IN_CONTEXT;
    return allocations[address] = {size, HOST_MEMORY}, SUCCESS;
}

int cuPointerGetAttribute(void* value, int name, uintptr_t address) {
    CALL_IN_CONTEXT;
    require(name == MEMORY_TYPE || name == BUFFER_ID, "an unknown attribute");
    if (!lies_in(HOST_MEMORY, address, 1) && !lies_in(CARD_MEMORY, address, 1)) return INVALID_VALUE;
    auto [start, allocation] = *--allocations.upper_bound(address);
    if (name == BUFFER_ID) return *static_cast<uint64_t*>(value) = start, SUCCESS;
    return *static_cast<unsigned*>(value) = allocation.side, SUCCESS;
}

int cuStreamCreate(Stream** stream, unsigned) {
    CALL_IN_CONTEXT;
    return *stream = streams.emplace_back(new Stream), SUCCESS;
}

int cuStreamSynchronize(Stream* stream) {
    require(contexts > 0, "no context is current");
    std::lock_guard guard(turn);
    if (fails(__func__)) return UNKNOWN;
    for (auto& work : *stream) work();
    return stream->clear(), SUCCESS;
}

// A real driver may copy ordinary memory before it returns, but does not promise to.
int cuMemcpyHtoDAsync_v2(char* target, const char* source, size_t size, Stream* stream) {
    CALL_IN_CONTEXT;
    require(lies_in(CARD_MEMORY, uintptr_t(target), size), "a copy beyond its allocation");
    if (is_partly_pinned(source, size)) return INVALID_VALUE;
    stream->push_back([=] { memcpy(target, source, size); });
    return SUCCESS;
}

int cuMemcpyDtoHAsync_v2(char* target, const char* source, size_t size, Stream* stream) {
    CALL_IN_CONTEXT;
    require(lies_in(CARD_MEMORY, uintptr_t(source), size), "a copy beyond its allocation");
    if (is_partly_pinned(target, size)) return INVALID_VALUE;
    bool flips = getenv("EMULATOR_FLIP") && size >= 32;
    stream->push_back([=] { memcpy(target, source, size), target[0] ^= flips; });
    return SUCCESS;
}

// The caller still has the image when it asks for the function.
int cuModuleLoadData(const char** module, const char* image) { CALL_IN_CONTEXT; return *module = image, SUCCESS; }

int cuModuleGetFunction(Function** function, const char* image, const char* name) {
    CALL_IN_CONTEXT;
    *function = architecture() == 1 ? host_code(image, name) : machine_code(image, name);
    return *function ? SUCCESS : NOT_FOUND;
}

int cuLaunchKernel(Function* function, unsigned blocks, unsigned, unsigned, unsigned threads, unsigned, unsigned,
                   unsigned, Stream* stream, uint64_t** arguments, void**) {
    CALL_IN_CONTEXT;
    if (blocks == 0) return INVALID_VALUE;
    std::vector<uint64_t> values(function->parameters);
    for (auto& value : values) value = **arguments++;
    stream->push_back([=]() mutable { function->launch(blocks, threads, values.data()); });
    return SUCCESS;
}

}
