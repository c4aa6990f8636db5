// Finds two threads of a launch that use a word, one to write it, with no barrier between them.

#pragma once

#include <unordered_map>

#include "program.h"

struct Visitor {
    static constexpr u32 NOBODY = -1, SEVERAL = -2;
    u32 block = NOBODY, thread = 0, barriers = 0;

    bool is_before(Visitor now) const {
        return block == NOBODY || (block == now.block && (barriers < now.barriers || thread == now.thread));
    }
};

// Readers may meet each other, and so may atomic operations. No other two may.
enum Access { READ, ATOMIC, WRITE, ACCESSES };

class Races {
    static constexpr u64 PAGE_WORDS = 64;
    std::unordered_map<u64, Visitor[PAGE_WORDS][ACCESSES]> pages;

public:
    void visit(u64 address, Visitor now, Access access) {
        auto& earlier = pages[address / 4 / PAGE_WORDS][address / 4 % PAGE_WORDS];
        for (Access other : {READ, ATOMIC, WRITE}) {
            bool may_meet = other == access && access != WRITE;
            require(may_meet || earlier[other].is_before(now), "two threads race for a word");
        }
        Visitor& alike = earlier[access];
        if (alike.is_before(now)) {
            alike = now;
        } else {
            (alike.block == now.block ? alike.thread : alike.block) = Visitor::SEVERAL;
        }
    }
};
