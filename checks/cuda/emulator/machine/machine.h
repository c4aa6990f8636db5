// Runs NVIDIA's machine code for sm_80 and sm_90, a warp at a time and with no model of time.
// With EMULATOR_COUNTS set, it prints how many instructions of each kind the warps of a launch took.

#pragma once

#include <memory>
#include <utility>

#include "instructions.h"

class Machine {
    enum Kind { EFFECT, JUMP, JUMP_BY_REGISTER, EXIT, BARRIER, WILL_JOIN, LEAVE, JOIN };

    // Lanes that are at the same instruction.
    struct Group {
        u32 lanes, next;
    };

    struct Runner : Warp {
        std::vector<Group> ready;
        // Lanes that took different branches wait for each other at a JOIN.
        u32 living, expected[16];
        Group arrived[16];
    };

    Program program;
    std::string entry;
    size_t parameters_start;
    std::vector<Kind> kinds;
    std::vector<Effect> effects;
    std::vector<u64> counts;

    // By the name and the number of operands.
    static Kind kind_of(const Instruction& it) {
        static const std::map<std::string, Kind> STEERING = {
            {"BRA/1", JUMP}, {"CALL.NOINC.REL/1", JUMP},
            {"BRX/2", JUMP_BY_REGISTER}, {"RET.NODEC.REL/2", JUMP_BY_REGISTER},
            {"EXIT/0", EXIT}, {"BAR.SYNC/1", BARRIER}, {"BAR.DEFER_BLOCKING.SYNC/1", BARRIER},
            {"BSSY/2", WILL_JOIN}, {"BREAK/1", LEAVE}, {"BSYNC/1", JOIN},
        };
        auto found = STEERING.find(it.full_name() + "/" + std::to_string(it.values.size()));
        return found == STEERING.end() ? EFFECT : found->second;
    }

    // Until all its lanes have ended, or are at a barrier.
    void run(Runner& warp) {
        while (!warp.ready.empty()) {
            Group group = warp.ready.back();
            warp.ready.pop_back();
            while (group.lanes) {
                if (!step(warp, group)) return warp.ready.push_back(group);
            }
            for (int join = 0; join < 16; join++) {
                Group& arrived = warp.arrived[join];
                bool is_complete = arrived.lanes && arrived.lanes == (warp.expected[join] & warp.living);
                if (is_complete) warp.ready.push_back(std::exchange(arrived, {}));
            }
        }
        require(!warp.living, "lanes wait for each other for ever");
    }

    // False at a barrier.
    bool step(Runner& warp, Group& group) {
        u32 index = group.next++;
        const Instruction& it = program.code.at(index);
        counts[index]++;
        u32 lanes = group.lanes & warp.ballot(it.guard);
        if (kinds[index] == EFFECT) {
            if ((warp.active = lanes)) effects[index](warp);
            return true;
        }
        for (auto& condition : it.outputs) lanes &= warp.ballot(condition);
        if (!lanes) return true;
        auto join = [&] { return stoi(it.values[0].text.substr(1)); };
        auto branch = [&](u32 lanes, u32 next) { group.lanes &= ~lanes, warp.ready.push_back({lanes, next}); };
        switch (kinds[index]) {
        case JUMP:
            branch(lanes, it.values[0].number / INSTRUCTION_BYTES);
            break;
        case JUMP_BY_REGISTER: {
            Lanes base = warp.word(it.values[0]);
            u32 offset = it.values[1].number + (it.name == "BRX" ? group.next * INSTRUCTION_BYTES : 0);
            std::map<u32, u32> targets;
            EACH_LANE targets[base[i] + offset] |= lanes & 1 << i;
            for (auto [address, lanes] : targets) branch(lanes, address / INSTRUCTION_BYTES);
            break;
        }
        case EXIT:
            group.lanes &= ~lanes, warp.living &= ~lanes;
            break;
        case WILL_JOIN:
            warp.expected[join()] = lanes;
            break;
        case LEAVE:
            warp.expected[join()] &= ~lanes;
            break;
        case JOIN:
            group.lanes &= ~lanes, warp.arrived[join()] = {warp.arrived[join()].lanes | lanes, group.next};
            break;
        default:
            require(lanes == warp.living, "only part of a warp reached a barrier");
            return false;
        }
        return true;
    }

    void print_counts(const std::string& title) {
        std::map<std::string, u64> totals;
        for (size_t index = 0; index < counts.size(); index++) {
            if (counts[index]) totals[program.code[index].full_name()] += std::exchange(counts[index], 0);
        }
        std::string line = title;
        for (auto [name, count] : totals) line += " " + name + "=" + std::to_string(count);
        fprintf(stderr, "%s\n", line.c_str());
    }

public:
    Machine(const char* image, const std::string& entry, int architecture)
        : program(image, entry), entry(entry), parameters_start(architecture >= 90 ? 0x210 : 0x160) {
        counts.resize(program.code.size());
        for (auto& it : program.code) {
            kinds.push_back(kind_of(it));
            effects.push_back(kinds.back() == EFFECT ? Decoder::decode(it) : nullptr);
        }
    }

    bool exists() const { return !program.code.empty(); }
    size_t parameters() const { return (program.banks[0].size() - parameters_start) / 8; }

    void launch(u32 blocks, u32 threads, const u64* arguments, decltype(Grid::is_allocated) is_allocated) {
        char* bank = program.banks[0].data();
        memcpy(bank, &threads, 4), memcpy(bank + 0xc, &blocks, 4), memcpy(bank + 0x28, &STACK_BYTES, 4);
        memcpy(bank + parameters_start, arguments, 8 * parameters());

        static auto warps = std::make_unique<Runner[]>(1024 / LANES);
        require(threads % LANES == 0 && threads <= 1024, "a block is not whole warps");
        Grid grid{program, is_allocated, {}};
        for (u32 block = 0; block < blocks; block++) {
            auto *first = warps.get(), *end = first + threads / LANES;
            for (Runner* warp = first; warp < end; warp++) {
                warp->grid = &grid, warp->place = {block, u32(warp - first) * LANES, 0};
                warp->living = -1, warp->ready = {{warp->living, 0}};
                for (int index = 0; index < ZERO; index++) warp->registers[index].fill(RUBBISH);
                for (; warp->deepest < STACK_BYTES; warp->deepest += 4) warp->stacks[warp->deepest / 4].fill(RUBBISH);
            }
            while (std::any_of(first, end, [](Runner& warp) { return warp.living; })) {
                for (Runner* warp = first; warp < end; warp++) run(*warp), warp->place.barriers++;
            }
        }
        if (getenv("EMULATOR_COUNTS")) print_counts(entry + " in " + std::to_string(blocks) + " blocks:");
    }
};
