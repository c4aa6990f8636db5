// Stands in for NVRTC. Its image is a length and then a shared library for this CPU, which stops
// at any misaligned access, index beyond an array, or overflow of a signed integer.

#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <string>

namespace {

struct Program {
    std::string source, image, log;
};

constexpr int COMPILATION_FAILED = 6;

std::string take_file(const std::string& path) {
    std::ostringstream content;
    content << std::ifstream(path, std::ios::binary).rdbuf();
    unlink(path.c_str());
    return content.str();
}

std::string launcher(const std::string& source) {
    size_t start = source.rfind("\nKERNEL ") + 8;
    std::string name = source.substr(start, source.find('(', start) - start);
    bool has_barriers = source.find("__syncthreads") != std::string::npos;
    return "extern \"C\" { auto launch = emulator::launch<" + name + (has_barriers ? ", true>;" : ", false>;") +
           "unsigned parameters = emulator::count_parameters(" + name + "); }\n";
}

}

extern "C" {

int nvrtcCreateProgram(Program** program, const char* source, const char*, int, void*, void*) {
    *program = new Program{source, "", ""};
    return 0;
}

int nvrtcDestroyProgram(Program** program) {
    delete *program;
    return 0;
}

// COMPILER is the command, with `kernel.h`.
int nvrtcCompileProgram(Program* program, int, const char**) {
    char name[] = "/tmp/kernel-XXXXXX";
    if (!mkdtemp(name)) return COMPILATION_FAILED;
    std::string folder = name;
    std::ofstream(folder + "/k.cpp") << program->source << launcher(program->source);
    int status = std::system(("cd " + folder + " && " COMPILER " -shared -fPIC k.cpp -o k.so 2>log").c_str());
    std::string library = take_file(folder + "/k.so");
    uint64_t length = library.size();
    program->image = std::string(reinterpret_cast<char*>(&length), sizeof length) + library;
    program->log = take_file(folder + "/log");
    take_file(folder + "/k.cpp");
    rmdir(name);
    return status == 0 ? 0 : COMPILATION_FAILED;
}

int nvrtcGetCUBINSize(Program* program, size_t* size) { return *size = program->image.size(), 0; }
int nvrtcGetCUBIN(Program* program, char* image) { return program->image.copy(image, std::string::npos), 0; }
int nvrtcGetProgramLogSize(Program* program, size_t* size) { return *size = program->log.size() + 1, 0; }
int nvrtcGetProgramLog(Program* program, char* log) { return std::strcpy(log, program->log.c_str()), 0; }

}
