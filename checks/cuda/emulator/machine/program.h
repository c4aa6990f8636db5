// A kernel as NVRTC left it: the constants from its ELF image, and the code from `nvdisasm`.

#pragma once

#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <regex>
#include <set>
#include <span>
#include <sstream>
#include <vector>

#include "../require.h"

using u32 = uint32_t;
using i32 = int32_t;
using u64 = uint64_t;
using i64 = int64_t;

// One numbering for the registers, the uniform ones, and the predicates of both kinds.
enum { R0 = 0, UR0 = 256, P0 = 320, UP0 = 328, ZERO = 336, REGISTERS };

constexpr u32 INSTRUCTION_BYTES = 16;

// A register plus a number, or what a bank of constants holds at that address.
struct Operand {
    std::string text;
    int index = ZERO, bank = -1;
    u32 number = 0;
    // An address on the stack may add a uniform register.
    int second = ZERO;
    bool is_predicate = false, is_negated = false, is_inverted = false;
};

struct Instruction {
    std::string text, name;
    std::set<std::string> modifiers;
    Operand guard;
    // The first value is the result, if there is one. Predicates that are set come before the second.
    std::vector<Operand> values, outputs, inputs;

    std::string full_name() const {
        std::string joined = name;
        for (auto& modifier : modifiers) joined += "." + modifier;
        return joined;
    }
};

using Labels = std::map<std::string, u32>;

// Such as `-R4.reuse`, `!PT`, `0x1f`, `c[0x3][R2+0x8]` or `desc[UR4][R6.64+-0x8]`.
inline Operand parse_operand(std::string text, const Labels& labels) {
    static const std::string HEX = "0x[0-9a-f]+", REGISTER = R"(U?R(\d+|Z))";
    static const std::regex KNOWN(
        "[-~!]?(" + HEX + "|" + REGISTER + R"((\.reuse)?|U?P[0-6T]|(desc\[UR\d+\]|c\[0x[0-4]\])?\[()" + HEX + "|" +
        REGISTER + R"((\.64|\+UR\d+)?(\+-?)" + HEX + R"()?)\])|PR|SR[A-Z_.]+|B\d+|[-+.e\d]+|`\(.*\))");
    if (labels.contains(text)) return {text, ZERO, -1, labels.at(text)};
    if (!regex_match(text, KNOWN)) stop("an unknown operand: " + text);

    Operand operand{text};
    auto take = [&](std::string prefix) { return text.starts_with(prefix) && (text.erase(0, prefix.size()), true); };
    if (take("`(")) return operand.number = labels.at(text.substr(0, text.find(')'))), operand;
    operand.is_negated = !isdigit(text[1]) && take("-");
    operand.is_inverted = take("~") || take("!");
    if (take("c[")) operand.bank = stoi(text, nullptr, 16);
    text.erase(0, text.rfind('[') + 1);
    for (auto [prefix, first] : {std::pair{"R", R0}, {"UR", UR0}, {"P", P0}, {"UP", UP0}}) {
        if (!take(prefix)) continue;
        operand.is_predicate = first >= P0;
        if (isdigit(text[0])) (operand.index == ZERO ? operand.index : operand.second) = first + stoi(text);
        if (text[0] == 'T') operand.is_inverted ^= true;
        text = text.find('+') == text.npos ? "" : text.substr(text.find('+') + 1);
    }
    operand.number = strtoll(text.c_str(), nullptr, 0);
    return operand;
}

inline Instruction parse_instruction(const std::string& text, const Labels& labels) {
    Instruction it{text, "", {}, parse_operand("PT", labels), {}, {}, {}};
    std::string spaced = text.substr(0, std::min(text.find(';'), text.find("(*"))), word;
    std::ranges::replace(spaced, ',', ' ');
    std::istringstream words(spaced);
    if (words >> word && word[0] == '@') it.guard = parse_operand(word.substr(1), labels), words >> word;
    std::istringstream parts(word);
    getline(parts, it.name, '.');
    while (getline(parts, word, '.')) it.modifiers.insert(word);
    while (words >> word) {
        Operand operand = parse_operand(word, labels);
        (!operand.is_predicate ? it.values : it.values.size() < 2 ? it.outputs : it.inputs).push_back(operand);
    }
    return it;
}

struct Program {
    // Bank 0 ends with the parameters.
    std::string banks[5], globals;
    std::vector<Instruction> code;

    Program(const char* image, const std::string& entry) {
        Elf64_Ehdr header;
        memcpy(&header, image, sizeof header);
        size_t size = std::max(header.e_phoff + header.e_phnum * header.e_phentsize,
                               header.e_shoff + header.e_shnum * header.e_shentsize);
        std::string whole(image, size);
        read_sections(whole.data(), header, entry);
        read_listing(whole, entry);
    }

private:
    Labels labels;

    void read_sections(const char* image, const Elf64_Ehdr& header, const std::string& entry) {
        auto* sections = reinterpret_cast<const Elf64_Shdr*>(image + header.e_shoff);
        auto find = [&](const std::string& name) {
            for (auto* it = sections; it < sections + header.e_shnum; it++) {
                const char* names = image + sections[header.e_shstrndx].sh_offset;
                if (names + it->sh_name == name) return std::string(image + it->sh_offset, it->sh_size);
            }
            return std::string();
        };
        for (int bank = 0; bank < 5; bank++) {
            std::string name = ".nv.constant" + std::to_string(bank);
            banks[bank] = find(name) + find(name + "." + entry);
        }
        // Bank 4 has the addresses of the tables that are too large for a bank.
        globals = find(".nv.global.init");
        std::string symbols = find(".symtab"), names = find(".strtab");
        auto* table = reinterpret_cast<const Elf64_Sym*>(symbols.data());
        for (auto [name, size] : {std::pair{".rel", sizeof(Elf64_Rel)}, {".rela", sizeof(Elf64_Rela)}}) {
            std::string entries = find(name + std::string(".nv.constant4"));
            for (size_t at = 0; at < entries.size(); at += size) {
                Elf64_Rela it{};
                memcpy(&it, &entries[at], size);
                u64 address = u64(globals.data()) + it.r_addend;
                address += table[ELF64_R_SYM(it.r_info)].st_value;
                memcpy(&banks[4].at(it.r_offset), &address, sizeof address);
            }
        }
        // Older compilers put the halves of those addresses into the code.
        for (auto& symbol : std::span(table, symbols.size() / sizeof *table)) {
            if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC) continue;
            u64 address = u64(globals.data()) + symbol.st_value;
            std::string name = &names.at(symbol.st_name);
            labels["32@lo(" + name + ")"] = address, labels["32@hi(" + name + ")"] = address >> 32;
        }
    }

    void read_listing(const std::string& image, const std::string& entry) {
        int file = memfd_create("kernel", 0);
        require(write(file, image.data(), image.size()) == ssize_t(image.size()), "cannot write an image");
        FILE* listing = popen(("nvdisasm --print-code /proc/self/fd/" + std::to_string(file)).c_str(), "r");
        require(listing, "cannot start nvdisasm");
        std::vector<std::string> lines;
        bool is_inside = false;
        for (char buffer[1024]; fgets(buffer, sizeof buffer, listing);) {
            std::string line(buffer, strcspn(buffer, "\n"));
            if (line.starts_with("\t.section\t")) is_inside = line.find(".text." + entry + ",") != line.npos;
            if (!is_inside) continue;
            if (line.ends_with(':')) labels[line.substr(0, line.size() - 1)] = lines.size() * INSTRUCTION_BYTES;
            if (line.ends_with(';')) lines.push_back(line.substr(line.find_first_not_of(' ', line.find("*/") + 2)));
        }
        require(pclose(listing) == 0, "nvdisasm failed");
        close(file);
        for (auto& line : lines) code.push_back(parse_instruction(line, labels));
    }
};
