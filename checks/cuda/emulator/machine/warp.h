// The state of 32 threads, and their ways to memory.

#pragma once

#include <array>
#include <functional>

#include "program.h"
#include "races.h"

constexpr u32 LANES = 32, STACK_BYTES = 32 << 10, RUBBISH = 0xa5a5a5a5;

using Lanes = std::array<u32, LANES>;
using WideLanes = std::array<u64, LANES>;

#define EACH_LANE for (u32 i = 0; i < LANES; i++)

// The value of an expression in `i` for each lane.
#define LANEWISE(Type, expression) [&] { Type result; EACH_LANE result[i] = expression; return result; }()

// What the warps of a launch share.
struct Grid {
    const Program& program;
    std::function<bool(u64 address, size_t size)> is_allocated;
    Races races;
};

struct Warp {
    Grid* grid;
    // The block, the first thread, and the barriers passed.
    Visitor place;
    Lanes registers[REGISTERS], stacks[STACK_BYTES / 4];
    // A bit for each lane that takes the instruction at hand.
    u32 active;
    // The lowest address of a stack that may not hold rubbish.
    u32 deepest = 0;

    bool is_active(u32 lane) const { return active >> lane & 1; }

    // Without its sign. `part` 1 is the high half of a pair, and so on.
    Lanes plain(const Operand& it, u32 part = 0) const {
        const Lanes& base = registers[it.index + (it.index == ZERO || it.bank >= 0 ? 0 : part)];
        u32 number = part ? i32(it.number) >> 31 : it.number;
        if (it.bank < 0) return LANEWISE(Lanes, base[i] + number);
        if (it.index == ZERO) {
            u32 word = constant(it.bank, it.number + 4 * part);
            return LANEWISE(Lanes, word);
        }
        return LANEWISE(Lanes, is_active(i) ? constant(it.bank, base[i] + it.number + 4 * part) : RUBBISH);
    }

    // A negative is the complement plus one, so that of zero carries.
    static WideLanes with_sign(const Lanes& x, const Operand& it) {
        u32 flip = it.is_negated || it.is_inverted ? -1 : 0;
        return LANEWISE(WideLanes, u64(x[i] ^ flip) + it.is_negated);
    }

    WideLanes addend(const Operand& it) const { return with_sign(plain(it), it); }

    Lanes word(const Operand& it) const {
        if (!it.is_negated && !it.is_inverted) return plain(it);
        Lanes x = plain(it);
        return LANEWISE(Lanes, ~x[i] + it.is_negated);
    }

    WideLanes pair(const Operand& it) const {
        Lanes low = plain(it), high = plain(it, 1);
        return LANEWISE(WideLanes, u64(high[i]) << 32 | low[i]);
    }

    Lanes truth(const Operand& it) const { return LANEWISE(Lanes, (registers[it.index][i] & 1) ^ it.is_inverted); }

    u32 ballot(const Operand& it) const {
        u32 bits = 0;
        if (it.index != ZERO) EACH_LANE bits |= (registers[it.index][i] & 1) << i;
        return it.is_inverted ? ~bits : bits;
    }

    // A uniform register is kept as 32 equal values.
    void set(const Operand& it, const Lanes& values, u32 part = 0) {
        if (it.index == ZERO) return;
        Lanes& target = registers[it.index + part];
        if ((it.index >= UR0 && it.index < P0) || it.index >= UP0) {
            target.fill(values[__builtin_ctz(active)]);
        } else if (active == ~0u) {
            target = values;
        } else {
            target = LANEWISE(Lanes, is_active(i) ? values[i] : target[i]);
        }
    }

    void set_pair(const Operand& it, const WideLanes& values) {
        set(it, LANEWISE(Lanes, values[i])), set(it, LANEWISE(Lanes, values[i] >> 32), 1);
    }

    u32 constant(int bank, u32 address) const {
        const std::string& bytes = grid->program.banks[bank];
        require(address % 4 == 0 && address < bytes.size(), "an access beyond the constants");
        return *reinterpret_cast<const u32*>(&bytes[address]);
    }

    // The stack pointer is R1.
    u32& local(u32 lane, const Operand& it, u32 words, u32 part) {
        u32 address = registers[it.index][lane] + registers[it.second][lane] + it.number;
        bool is_in_frame = address >= registers[R0 + 1][lane] && address <= STACK_BYTES - 4 * words;
        require(is_in_frame && address % (4 * words) == 0, "a bad access to the stack");
        deepest = std::min(deepest, address);
        return stacks[address / 4 + part][lane];
    }

    u32* global(u32 lane, const Operand& it, u32 words, Access access) {
        u64 address = (u64(registers[it.index + 1][lane]) << 32 | registers[it.index][lane]) + i32(it.number);
        const std::string& tables = grid->program.globals;
        require(address % (4 * words) == 0, "a misaligned access");
        if (access != READ || address - u64(tables.data()) >= tables.size()) {
            require(grid->is_allocated(address, 4 * words), "an access beyond an allocation");
            Visitor thread{place.block, place.thread + lane, place.barriers};
            for (u32 part = 0; part < words; part++) grid->races.visit(address + 4 * part, thread, access);
        }
        return reinterpret_cast<u32*>(address);
    }
};
