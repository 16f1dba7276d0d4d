// Flips each bit of a wrapper's own registers in each cycle of one verification, around the
// stand-in for the engine. A verification that ended Ok comes just before, so that its verdict is
// there to go stale.
#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>

#include "Vengine.h"
#include "registers.hpp"

constexpr uint8_t kVerify = 3, kOk = 1, kSwallow = 3;

// Mirrored in test_bus_faults.py.
struct Case {
    int32_t status;  // that the engine gives
    int32_t context_len;
    int32_t streamed;
    int32_t appended;       // bytes, with which the stand-in refuses the packet
    int32_t zeroize_cycle;  // or -1
    int32_t by_stream;      // the appended bytes
};

struct Outcome {
    int32_t unflipped;  // the status that the user reads
    uint64_t bits, flips, wrong;
    char first_wrong[200];
};

namespace signet {

// A `Wrapper` adds reset(), and verify(), which returns the status that its user reads.
class Testbench {
public:
    virtual ~Testbench() = default;
    Testbench() : top(&context_, ""), registers_(context_) {}

    template <typename Wrapper>
    static Outcome campaign(const Case& tried) {
        Wrapper bench;
        bench.reset();
        bench.case_ = {kOk, 0, tried.streamed, 0, -1, 0};
        if (bench.attempt() != kOk) throw std::logic_error("the first verification is not valid");
        const auto start = bench.registers_.save();
        bench.case_ = tried;
        Outcome outcome{};
        outcome.unflipped = bench.attempt();
        const int cycles = bench.cycle_;
        for (const Register& each : bench.registers_.all()) {
            if (!is_the_wrappers(each)) continue;
            bench.target_ = &each;
            for (bench.bit_ = 0; bench.bit_ < each.width; ++bench.bit_, ++outcome.bits) {
                for (bench.when_ = 0; bench.when_ < cycles; ++bench.when_, ++outcome.flips) {
                    bench.registers_.restore(start);
                    if (bench.attempt() != kOk || bench.accepted_ || outcome.wrong++) continue;
                    snprintf(outcome.first_wrong, sizeof outcome.first_wrong, "%s.%s[%u] at %d",
                             each.scope, each.name, bench.bit_, bench.when_);
                }
            }
        }
        return outcome;
    }

protected:
    virtual int verify() = 0;

    int attempt() {
        cycle_ = 0;
        accepted_ = false;
        top.s_axis_tvalid = 0;
        offered_at_ = -1;
        return verify();
    }

    // The first half of a cycle: the flip, and the outputs that follow from it.
    void settle(CData& clock) {
        if (target_ && cycle_ == when_) target_->flip(bit_);
        top.zeroize_i = cycle_ == case_.zeroize_cycle;
        clock = 0;
        top.eval();
    }

    void edge(CData& clock) {
        const bool taken = top.s_axis_tvalid && top.s_axis_tready;
        clock = 1;
        top.eval();
        ++cycle_;
        if (taken) top.s_axis_tvalid = 0;
        if (cycle_ == offered_at_) top.s_axis_tvalid = 1;
        if (*done_ && *status_ == kOk && got_the_command()) accepted_ = true;
    }

    uint64_t packet() const { return static_cast<uint64_t>(case_.status) << 8; }

    void send(int bytes = 8, int delay = 0) {
        offered_at_ = cycle_ + delay;
        top.s_axis_tvalid = delay == 0;
        top.s_axis_tlast = 1;
        top.s_axis_tkeep = static_cast<CData>((1 << bytes) - 1);
        top.s_axis_tdata = packet();
    }

private:
    VerilatedContext context_;

protected:
    Vengine top;
    Case case_{};

private:
    // The windows' memories and the stored seed hold only data.
    static bool is_the_wrappers(const Register& each) {
        return !strstr(each.scope, "u_engine") && each.words == 1 && strcmp(each.name, "seed_q");
    }

    const uint8_t* in_engine(const char* name) const {
        for (const Register& each : registers_.all()) {
            if (strstr(each.scope, "u_engine") && !strcmp(each.name, name)) return each.data;
        }
        throw std::logic_error(name);
    }

    // The stand-in's counter shows the command that arrived.
    bool got_the_command() const {
        uint64_t shown;
        memcpy(&shown, command_, sizeof shown);
        return *manner_ == kSwallow && case_.context_len < 256 && !case_.appended &&
               shown == (0xa0b0cdef0100u | uint64_t{kVerify} << 40 | uint8_t(case_.context_len));
    }

    Registers registers_;
    const uint8_t *done_ = in_engine("done_o"), *status_ = in_engine("status_o");
    const uint8_t *command_ = in_engine("cycles_o"), *manner_ = in_engine("manner_q");
    const Register* target_ = nullptr;
    uint32_t bit_ = 0;
    int cycle_ = 0, when_ = 0, offered_at_ = -1;
    bool accepted_ = false;  // the engine said Ok to the very command and length that were given
};

}  // namespace signet

#include "library.hpp"
