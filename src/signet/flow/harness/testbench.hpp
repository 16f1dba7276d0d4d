// Clocks the engine through one command at a time, and holds it to docs/ports.md in every cycle.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "Vengine.h"
#include "entropy.hpp"
#include "streams.hpp"
#include "waveform.hpp"

namespace signet {

constexpr unsigned kUnits = 7;

// These types are mirrored in binding.py.
enum Signal : int32_t { kNoSignal, kAbort, kZeroize, kReset };
enum Progress : int32_t { kRunning, kStarved, kEnded };
// The bits of a sample above activity_o.
enum Event : unsigned { kInput = 1 << kUnits, kOutput = kInput << 1, kAttempt = kOutput << 1 };

struct Command {
    uint8_t op, alg, mode, context_len;
    Signal interrupt;
    uint64_t interrupt_cycle;  // 0 is the cycle of the command's acceptance
};

struct Result {
    uint64_t cycles;
    uint64_t edges;   // from acceptance to the end, as counted here and not by the engine
    uint64_t waited;  // cycles for which the command was offered and not accepted
    uint64_t busy[kUnits];
    const uint8_t* output;
    uint64_t output_size;
    const uint16_t* samples;  // one for each edge, if the bench is profiling
    uint64_t sample_count;
    uint32_t status;
    uint32_t attempts;
};

class Testbench {
public:
    Testbench(VerilatedContext& context, uint64_t watchdog)
        : context_(context), engine_(&context, ""), watchdog_(watchdog) {}
    ~Testbench() { engine_.final(); }

    // Registers hold anything before the first reset, so assertions mean nothing yet. The wipe
    // reaches the units a cycle later, so they stay off until the end of the next cycle.
    void power_up() {
        engine_.clk_i = 0;
        context_.assertOn(false);
        pulse(kReset, 1);
    }

    void record(const char* path) {
        waveform_ = std::make_unique<Waveform>(engine_, path);
        waveform_->dump(time_);
    }
    int stop_recording() {
        const auto waveform = std::move(waveform_);
        return waveform ? waveform->close() : 0;
    }
    void start_profiling() { profiling_ = true; }
    void set_noise(const NoiseSettings& settings) { noise_ = Noise(settings); }
    Entropy& entropy() { return entropy_; }
    Source& source() { return source_; }

    void offer(const Command& command) {
        cancel();
        command_ = command;
        source_ = {};
        sink_ = {};
        result_ = {};
        samples_.clear();
        interrupted_ = false;
        quiet_cycles_ = 0;
        phase_ = Phase::kOffered;
    }

    // The clock stops while more input is awaited, so a slow host costs the engine no cycles.
    Progress run(uint64_t cycles, bool more_input) {
        for (; phase_ != Phase::kIdle; --cycles) {
            if (more_input && source_.starved() && !interrupted_) return kStarved;
            if (cycles == 0) return kRunning;
            cycle(interrupt_is_due() ? command_.interrupt : kNoSignal);
            require(++quiet_cycles_ < watchdog_, "the engine hangs: it has stopped making progress");
        }
        return kEnded;
    }

    const Result& result() {
        result_.output = sink_.bytes().data();
        result_.output_size = sink_.bytes().size();
        result_.samples = samples_.data();
        result_.sample_count = samples_.size();
        return result_;
    }

    void cancel() {
        if (phase_ == Phase::kBusy) {
            cycle(kAbort);
            run(watchdog_, false);
        }
        end_command();
    }

    void pulse(Signal signal, uint64_t cycles) {
        while (cycles-- > 0) cycle(signal);
    }

    uint64_t wait_ready() {
        uint64_t cycles = 0;
        for (; !engine_.cmd_ready_o; ++cycles) {
            require(cycles < watchdog_, "the engine hangs: cmd_ready_o stays low");
            cycle(kNoSignal);
        }
        return cycles;
    }

private:
    enum class Phase { kIdle, kOffered, kBusy };
    enum Status { kNone, kOk, kInvalid, kBadCommand, kAborted = 8, kZeroized, kNoKey };
    enum LaterStatus { kFault = 12, kNoEntropy, kStuckEntropy };
    static constexpr uint64_t kHalfPeriodNs = 5;

    bool accepting() const { return phase_ == Phase::kOffered && engine_.cmd_ready_o; }

    bool interrupt_is_due() const {
        if (phase_ == Phase::kBusy) return command_.interrupt_cycle == result_.edges + 1;
        return accepting() && command_.interrupt_cycle == 0;
    }

    void cycle(Signal signal) {
        drive(signal);
        set_clock(0);
        if (phase_ == Phase::kBusy ? signal != kNoSignal : accepting() && signal == kZeroize) {
            interrupted_ = true;
            sink_.allow_cut();
        }
        if (signal != kReset) sample();
        set_clock(1);
        if (signal != kReset && !context_.assertOn()) context_.assertOn(true);
        if (interrupted_) source_.drop();
        if (signal == kZeroize) held_.cycles = held_.attempts = 0;
        if (signal == kReset) {
            after_reset();
        } else {
            after_edge();
        }
    }

    void set_clock(bool level) {
        engine_.clk_i = level;
        engine_.eval();
        time_ += kHalfPeriodNs;
        context_.time(time_);
        if (waveform_) waveform_->dump(time_);
    }

    void drive(Signal signal) {
        const bool offered = phase_ == Phase::kOffered;
        engine_.rst_ni = signal != kReset;
        engine_.abort_i = signal == kAbort;
        engine_.zeroize_i = signal == kZeroize;
        engine_.cmd_valid_i = offered;
        engine_.cmd_op_i = (offered ? command_.op : noise_.garbage()) & 0xf;
        engine_.cmd_alg_i = (offered ? command_.alg : noise_.garbage()) & 0xf;
        engine_.cmd_mode_i = (offered ? command_.mode : noise_.garbage()) & 0x3;
        engine_.cmd_context_len_i = (offered ? command_.context_len : noise_.garbage()) & 0xff;
        entropy_.drive(engine_);
        source_.drive(engine_, noise_);
        sink_.drive(engine_, noise_);
    }

    // Looks at the ports just before the rising edge.
    void sample() {
        if (phase_ != Phase::kBusy) {
            require(!engine_.out_valid_o, "out_valid_o is high with no command running");
            require(!source_.sample(engine_), "input was taken with no command running");
            if (accepting()) phase_ = Phase::kBusy;
            if (phase_ == Phase::kOffered) ++result_.waited;
            return;
        }
        ++result_.edges;
        require(!engine_.cmd_ready_o, "cmd_ready_o is high while a command is running");
        require(!engine_.out_valid_o || source_.finished(), "output began before the input ended");
        const bool took_input = source_.sample(engine_);
        const bool gave_output = sink_.sample(engine_);
        const unsigned events = (took_input ? kInput : 0u) | (gave_output ? kOutput : 0u) |
                                (engine_.attempts_o != result_.attempts ? kAttempt : 0u);
        if (events != 0) quiet_cycles_ = 0;
        if (profiling_) samples_.push_back(static_cast<uint16_t>(engine_.activity_o | events));
        result_.attempts = engine_.attempts_o;
        for (unsigned unit = 0; unit < kUnits; ++unit) {
            result_.busy[unit] += (engine_.activity_o >> unit) & 1;
        }
    }

    void after_edge() {
        if (phase_ != Phase::kBusy) {
            require(!engine_.done_o, "done_o is high with no command running");
            require(held_ == counters(), "the status or a counter changed between commands");
        } else if (engine_.done_o) {
            check_ending();
            read_counters();
            end_command();
        } else {
            require(engine_.status_o == kNone, "status_o is set while a command is running");
        }
    }

    void after_reset() {
        require(engine_.status_o == kNone && !engine_.done_o, "reset left a status");
        read_counters();
        end_command();
    }

    void check_ending() const {
        const unsigned status = engine_.status_o;
        require(status != kNone && status <= kStuckEntropy, "done_o came with an unknown status");
        if (status == kFault) return;
        if (status == kAborted || status == kZeroized) {
            require(interrupted_, "the status names an abort or zeroize that did not happen");
        } else if (status == kBadCommand || status == kNoKey || status >= kNoEntropy) {
            require(source_.untouched() && sink_.untouched(), "a refused command moved data");
        } else {
            require(source_.finished(), "the command ended before its input did");
            require(sink_.untouched() || status == kOk, "a failed command gave output");
            require(sink_.untouched() || sink_.finished(), "the output ended without out_last_o");
        }
    }

    struct Counters {
        uint64_t cycles;
        uint32_t status, attempts;
        bool operator==(const Counters& other) const {
            return cycles == other.cycles && status == other.status && attempts == other.attempts;
        }
    };

    Counters counters() const { return {engine_.cycles_o, engine_.status_o, engine_.attempts_o}; }

    void read_counters() {
        held_ = counters();
        result_.cycles = held_.cycles;
        result_.status = held_.status;
        result_.attempts = held_.attempts;
    }

    void end_command() {
        phase_ = Phase::kIdle;
        source_ = {};
    }

    VerilatedContext& context_;
    Vengine engine_;
    std::unique_ptr<Waveform> waveform_;
    const uint64_t watchdog_;
    Noise noise_;
    Entropy entropy_;
    Source source_;
    Sink sink_;
    Command command_{};
    Result result_{};
    Counters held_{};
    std::vector<uint16_t> samples_;
    bool profiling_ = false;
    Phase phase_ = Phase::kIdle;
    bool interrupted_ = false;
    uint64_t quiet_cycles_ = 0;
    uint64_t time_ = 0;
};

}  // namespace signet
