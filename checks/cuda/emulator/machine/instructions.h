// What each instruction does, but for those that steer. NVIDIA documents only their names: the evidence
// for these meanings is that every kernel gives the known answers. Any other form stops the emulator.

#pragma once

#include <bit>
#include <cmath>

#include "warp.h"

using Effect = std::function<void(Warp&)>;

class Decoder {
    Instruction it;
    std::vector<Operand> &values = it.values, &outputs = it.outputs;

    bool take(const char* modifier) { return it.modifiers.erase(modifier); }

    void ignore(std::initializer_list<const char*> modifiers) {
        for (auto modifier : modifiers) take(modifier);
    }

    // Adds the carries that come in. Two that go out are only ever added, so which is set does not matter.
    static void finish_sum(Warp& warp, const Instruction& it, WideLanes sum) {
        for (auto& input : it.inputs) {
            Lanes carry = warp.truth(input);
            EACH_LANE sum[i] += carry[i];
        }
        warp.set(it.values[0], LANEWISE(Lanes, sum[i]));
        for (u32 count = 0; count < it.outputs.size(); count++) {
            warp.set(it.outputs[count], LANEWISE(Lanes, u32(sum[i] >> 32) > count));
        }
    }

    Effect add() {
        take("X");
        return [it = it](Warp& warp) {
            WideLanes sum = warp.addend(it.values[1]);
            for (size_t index = 2; index < it.values.size(); index++) {
                WideLanes addend = warp.addend(it.values[index]);
                EACH_LANE sum[i] += addend[i];
            }
            finish_sum(warp, it, sum);
        };
    }

    Effect shift_and_add() {
        take("X");
        return [it = it, is_high = take("HI"), extends = take("SX32")](Warp& warp) {
            Lanes low = warp.plain(it.values[1]);
            Lanes high = extends ? LANEWISE(Lanes, i32(low[i]) >> 31) : warp.plain(it.values[3]);
            u32 left = it.values.back().number, right = is_high ? 32 : 0;
            Lanes shifted = LANEWISE(Lanes, (u64(high[i]) << 32 | low[i]) << left >> right);
            WideLanes a = Warp::with_sign(shifted, it.values[1]), b = warp.addend(it.values[2]);
            finish_sum(warp, it, LANEWISE(WideLanes, a[i] + b[i]));
        };
    }

    Effect multiply_and_add() {
        ignore({"X", "MOV", "IADD", "SHL"});
        return [it = it, is_signed = !take("U32"), is_wide = take("WIDE"), is_high = take("HI")](Warp& warp) {
            Lanes a = warp.word(it.values[1]), b = warp.word(it.values[2]);
            const Operand& last = it.values[3];
            if (!is_wide && !is_high) {
                WideLanes c = warp.addend(last);
                return finish_sum(warp, it, LANEWISE(WideLanes, a[i] * b[i] + c[i]));
            }
            WideLanes product = is_signed ? LANEWISE(WideLanes, i64(i32(a[i])) * i32(b[i]))
                                          : LANEWISE(WideLanes, u64(a[i]) * b[i]);
            WideLanes c = warp.pair(last);
            Lanes carry = it.inputs.empty() ? LANEWISE(Lanes, last.is_negated) : warp.truth(it.inputs[0]);
            if (last.is_negated || last.is_inverted) EACH_LANE c[i] = ~c[i];
            WideLanes sum = LANEWISE(WideLanes, product[i] + c[i] + carry[i]);
            // No product fills 64 bits, so adding the carry to one cannot wrap.
            for (auto& output : it.outputs) warp.set(output, LANEWISE(Lanes, sum[i] < c[i]));
            is_wide ? warp.set_pair(it.values[0], sum) : warp.set(it.values[0], LANEWISE(Lanes, sum[i] >> 32));
        };
    }

    // With three operands it first adds two. A true predicate asks for the smaller.
    Effect least_or_greatest() {
        return [it = it, sign = u32(!take("U32")) << 31](Warp& warp) {
            Lanes a = warp.word(it.values[1]), b = warp.word(it.values.back()), least = warp.truth(it.inputs.at(0));
            Lanes added = it.values.size() == 4 ? warp.word(it.values[2]) : Lanes{};
            EACH_LANE a[i] += added[i];
            warp.set(it.values[0], LANEWISE(Lanes, ((a[i] ^ sign) < (b[i] ^ sign)) == least[i] ? a[i] : b[i]));
        };
    }

    // Of a pair of words, with the distance between them.
    Effect funnel_shift() {
        bool is_left = take("L"), is_signed = it.modifiers.contains("S32") || it.modifiers.contains("S64");
        u32 most = take("U64") || take("S64") ? 63 : 32, wrap = take("W") ? (most - 1) | 1 : -1;
        ignore({"R", "U32", "S32"});
        return [=, it = it, half = take("HI") ? 32 : 0](Warp& warp) {
            Lanes low = warp.word(it.values[1]), by = warp.word(it.values[2]), high = warp.word(it.values[3]);
            WideLanes x = LANEWISE(WideLanes, u64(high[i]) << 32 | low[i]);
            EACH_LANE by[i] = std::min(by[i] & wrap, most);
            warp.set(it.values[0], is_left     ? LANEWISE(Lanes, x[i] << by[i] >> half)
                                   : is_signed ? LANEWISE(Lanes, i64(x[i]) >> by[i] >> half)
                                               : LANEWISE(Lanes, x[i] >> by[i] >> half));
        };
    }

    static Lanes look_up(u32 table, const Lanes& a, const Lanes& b, const Lanes& c) {
        Lanes bits = {};
        for (u32 row = 0; row < 8; row++) {
            u32 x = (row >> 2) - 1, y = (row >> 1 & 1) - 1, z = (row & 1) - 1;
            if (table >> row & 1) EACH_LANE bits[i] |= (a[i] ^ x) & (b[i] ^ y) & (c[i] ^ z);
        }
        return bits;
    }

    Effect logic() {
        take("LUT");
        return [it = it](Warp& warp) {
            auto& x = it.values;
            Lanes bits = look_up(x[4].number, warp.word(x[1]), warp.word(x[2]), warp.word(x[3]));
            Lanes already = warp.truth(it.inputs.at(0));
            warp.set(x[0], bits);
            for (auto& output : it.outputs) warp.set(output, LANEWISE(Lanes, bits[i] || already[i]));
        };
    }

    // Two results, three inputs and a table for each result.
    Effect predicate_logic() {
        take("LUT");
        return [it = it](Warp& warp) {
            Lanes a = warp.truth(it.outputs[2]), b = warp.truth(it.outputs[3]), c = warp.truth(it.outputs[4]);
            for (int index : {0, 1}) warp.set(it.outputs[index], look_up(it.values[index].number, a, b, c));
        };
    }

    // Between the predicates and those bits of a register that a mask names.
    Effect pack_predicates() {
        return [it = it, packs = it.name == "P2R"](Warp& warp) {
            Lanes bits = warp.word(it.values[packs]);
            for (int bit = 0; bit < 7; bit++) {
                if (!(it.values.back().number >> bit & 1)) continue;
                Lanes truth = warp.truth({"", P0 + bit});
                if (packs) EACH_LANE bits[i] = (bits[i] & ~(1 << bit)) | truth[i] << bit;
                if (!packs) warp.set({"", P0 + bit}, LANEWISE(Lanes, bits[i] >> bit & 1));
            }
            if (packs) warp.set(it.values[0], bits);
        };
    }

    // Where high words are equal, `EX` takes the verdict on the low ones.
    Effect compare() {
        // A bit each for less, equal and greater.
        u32 accepted = take("LT") | 2 * take("EQ") | 3 * take("LE") | 4 * take("GT") | 5 * take("NE") | 6 * take("GE");
        bool needs_both = take("AND"), extends = take("EX");
        if ((!needs_both && !take("OR")) || outputs.at(1).index != ZERO) return nullptr;
        return [=, it = it, sign = u32(!take("U32")) << 31](Warp& warp) {
            Lanes a = warp.word(it.values[0]), b = warp.word(it.values[1]), other = warp.truth(it.inputs[0]);
            Lanes tie = extends ? warp.truth(it.inputs[1]) : LANEWISE(Lanes, accepted >> 1 & 1);
            EACH_LANE a[i] ^= sign, b[i] ^= sign;
            Lanes holds = LANEWISE(Lanes, a[i] == b[i] ? tie[i] : accepted >> (a[i] < b[i] ? 0 : 2) & 1);
            warp.set(it.outputs[0], LANEWISE(Lanes, needs_both ? holds[i] & other[i] : holds[i] | other[i]));
        };
    }

    // From the values of a lane, after the result's own place, and its predicate if there is one.
    template <class Function>
    Effect simple(Function function) {
        return [=, it = it](Warp& warp) {
            Lanes x[3] = {};
            for (size_t index = 1; index < it.values.size(); index++) x[index - 1] = warp.word(it.values[index]);
            if (!it.inputs.empty()) x[2] = warp.truth(it.inputs[0]);
            warp.set(it.values[0], LANEWISE(Lanes, function(x[0][i], x[1][i], x[2][i])));
        };
    }

    static u32 permute_bytes(u32 low, u32 choices, u32 high) {
        u32 result = 0;
        for (int place = 0; place < 32; place += 8, choices >>= 4) {
            uint8_t byte = (u64(high) << 32 | low) >> 8 * (choices & 7);
            result |= u32(choices & 8 ? uint8_t(int8_t(byte) >> 7) : byte) << place;
        }
        return result;
    }

    Effect move(u32 words) {
        return [=, it = it](Warp& warp) {
            if (words == 2) return warp.set_pair(it.values[0], warp.pair(it.values[1]));
            warp.set(it.values[0], warp.word(it.values[1]));
        };
    }

    // The compiler loads a number as 0 times 0 plus two floats of 16 bits.
    Effect move_halves() {
        if (!take("MMA") || values[1].text != "-RZ" || values[2].text != "RZ") return nullptr;
        auto bits = [](const Operand& half) -> u32 { return std::bit_cast<uint16_t>(_Float16(stod(half.text))); };
        values[1] = {"", ZERO, -1, bits(values[3]) << 16 | bits(values[4])};
        return move(1);
    }

    Effect read_special() {
        auto is = [&](const char* name) { return values[1].text == name; };
        bool is_block = is("SR_CTAID.X"), is_thread = is("SR_TID.X");
        if (!is_block && !is_thread && !is("SR_LANEID")) return nullptr;
        return [=, it = it](Warp& warp) {
            warp.set(it.values[0], LANEWISE(Lanes, is_block ? warp.place.block : is_thread * warp.place.thread + i));
        };
    }

    // An integer division starts from a float's reciprocal, and corrects that.
    Effect to_float() {
        if (!take("RP") || (!take("U32") && !it.modifiers.contains("U64"))) return nullptr;
        return [it = it, mask = take("U64") ? ~0ull : ~0u](Warp& warp) {
            auto round_up = [](long double x) { return float(x) < x ? nextafterf(x, INFINITY) : float(x); };
            WideLanes x = warp.pair(it.values[1]);
            warp.set(it.values[0], LANEWISE(Lanes, std::bit_cast<u32>(round_up(x[i] & mask))));
        };
    }

    static u32 reciprocal(u32 x, u32, u32) { return std::bit_cast<u32>(1 / std::bit_cast<float>(x)); }

    Effect from_float() {
        ignore({"FTZ", "NTZ"});
        if (!take("TRUNC") || (!take("U32") && !it.modifiers.contains("U64"))) return nullptr;
        return [it = it, is_wide = take("U64")](Warp& warp) {
            Lanes x = warp.word(it.values[1]);
            long double most = is_wide ? ~0ull : ~0u;
            WideLanes whole = LANEWISE(WideLanes, fminl(fmaxl(std::bit_cast<float>(x[i]), 0), most));
            is_wide ? warp.set_pair(it.values[0], whole) : warp.set(it.values[0], LANEWISE(Lanes, whole[i]));
        };
    }

    Effect transfer(bool is_global, bool stores) {
        ignore({"E", "CONSTANT", "LU"});
        u32 words = take("128") ? 4 : take("64") ? 2 : 1;
        return [=, data = values[stores], address = values[!stores]](Warp& warp) {
            Lanes moved[4];
            for (u32 part = 0; part < words; part++) moved[part] = warp.plain(data, part);
            EACH_LANE {
                if (!warp.is_active(i)) continue;
                u32* start = is_global ? warp.global(i, address, words, stores ? WRITE : READ) : nullptr;
                for (u32 part = 0; part < words; part++) {
                    u32& word = is_global ? start[part] : warp.local(i, address, words, part);
                    stores ? word = moved[part][i] : moved[part][i] = word;
                }
            }
            for (u32 part = 0; part < words && !stores; part++) warp.set(data, moved[part], part);
        };
    }

    Effect atomic() {
        ignore({"E", "STRONG", "GPU"});
        bool is_or = take("OR");
        if (!is_or && !(take("MIN") && take("64"))) return nullptr;
        return [=, it = it](Warp& warp) {
            WideLanes x = warp.pair(it.values[1]);
            EACH_LANE {
                if (!warp.is_active(i)) continue;
                u32* word = warp.global(i, it.values[0], is_or ? 1 : 2, ATOMIC);
                u64* pair = reinterpret_cast<u64*>(word);
                is_or ? *word |= x[i] : *pair = std::min(*pair, x[i]);
            }
        };
    }

    Effect vote() {
        if (!take("ANY") || outputs.at(0).index != ZERO) return nullptr;
        return [it = it](Warp& warp) {
            u32 ballot = warp.ballot(it.outputs[1]) & warp.active;
            warp.set(it.values[0], LANEWISE(Lanes, ballot));
        };
    }

    Effect join_lanes() {
        if (!take("OR")) return nullptr;
        return [it = it](Warp& warp) {
            Lanes x = warp.word(it.values[1]);
            u32 any = 0;
            EACH_LANE any |= warp.is_active(i) ? x[i] : 0;
            warp.set(it.values[0], LANEWISE(Lanes, any));
        };
    }

    Effect choose() {
        // A uniform instruction does the same as its namesake.
        auto is = [&](const std::string& name) { return it.name == name || it.name == "U" + name; };
        if (is("IADD3") || is("VIADD")) return add();
        if (is("LEA")) return shift_and_add();
        if (is("IMAD")) return multiply_and_add();
        if (is("IMNMX") || is("VIMNMX") || is("VIADDMNMX")) return least_or_greatest();
        if (is("IABS")) return simple([](u32 x, u32, u32) { return i32(x) < 0 ? -x : x; });
        if (is("FLO") && take("U32")) return simple([](u32 x, u32, u32) { return std::bit_width(x) - 1; });
        if (is("POPC")) return simple([](u32 x, u32, u32) { return std::popcount(x); });
        if (is("SHF")) return funnel_shift();
        if (is("LOP3")) return logic();
        if (is("PLOP3")) return predicate_logic();
        if (is("P2R") || is("R2P")) return pack_predicates();
        if (is("PRMT")) return simple(permute_bytes);
        if (is("ISETP")) return compare();
        if (is("SEL")) return simple([](u32 a, u32 b, u32 takes_first) { return takes_first ? a : b; });
        if (is("MOV") || is("LDC") || is("R2UR")) return move(take("64") ? 2 : 1);
        if (is("CS2R") && values[1].text == "SRZ") return move(2);
        if (is("HFMA2")) return move_halves();
        if (is("S2R") || is("S2UR")) return read_special();
        if (is("I2F")) return to_float();
        if (is("MUFU") && take("RCP")) return simple(reciprocal);
        if (is("F2I")) return from_float();
        if (is("LDG") || is("STG") || is("LDL") || is("STL")) return transfer(it.name[2] == 'G', it.name[0] == 'S');
        if (is("RED") || is("REDG")) return atomic();
        if (is("ATOMG") && values[0].text == "RZ" && outputs.at(0).text == "PT") return values.erase(values.begin()), atomic();
        if (is("VOTE") || is("VOTEU")) return vote();
        if (is("REDUX")) return join_lanes();
        if (is("NOP") || is("YIELD")) return [](Warp&) {};
        return nullptr;
    }

    explicit Decoder(const Instruction& it) : it(it) {}

public:
    static Effect decode(const Instruction& it) {
        Decoder decoder(it);
        Effect effect = decoder.choose();
        bool drops_register = std::ranges::any_of(it.values, [](auto& value) { return value.second != ZERO; }) &&
                              it.name != "LDL" && it.name != "STL";
        if (!effect || drops_register || !decoder.it.modifiers.empty()) stop("an unknown instruction: " + it.text);
        return effect;
    }
};
