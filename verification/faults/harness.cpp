// Runs a command once undisturbed, and then from any of its cycles with one bit flipped.

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <string_view>

#include "Vengine.h"
#include "registers.hpp"

namespace signet {

// These types are mirrored in bench.py.
struct Command {
    uint8_t op, alg, mode, context_len;
};

struct Flip {
    uint32_t cycle, index, bit;
};

struct Outcome {
    uint64_t digest;  // of the watched register at the end, or 0 if the flip left no trace in it
    uint8_t status;   // 0 if the engine hangs
    bool on_a_wire;   // so nothing was flipped
};

class Testbench {
public:
    explicit Testbench(VerilatedContext& context) : engine_(&context, ""), registers_(context) {
        engine_.cmd_valid_i = engine_.in_valid_i = engine_.abort_i = engine_.zeroize_i = 0;
        engine_.out_ready_i = 1;
        engine_.rst_ni = 0;
        settle();
        rise();
        engine_.rst_ni = 1;
        checkpoints_.push_back({registers_.save(), {}});
    }

    // Follows the last rehearsal, whatever flips came since. Returns the status.
    uint8_t rehearse(const Command& command, const uint8_t* packet, size_t size) {
        registers_.restore(checkpoints_.back().state);
        accept(command);
        packet_.assign(packet, packet + size);
        run_ = {};
        checkpoints_.clear();
        changes_.assign(registers_.all().size(), {});
        std::vector<Registers::State> last(changes_.size());
        while (!over()) {
            if (run_.cycle % kSpacing == 0) checkpoints_.push_back({registers_.save(), run_});
            if (run_.cycle > kLongest) throw std::runtime_error("the engine hangs with no flip");
            note_changes(last);
            step();
        }
        checkpoints_.push_back({registers_.save(), run_});
        return run_.status;
    }

    void go_on() { checkpoints_.back().state = registers_.save(); }
    uint32_t cycles() const { return checkpoints_.back().run.cycle; }
    const std::vector<uint32_t>& changes(uint32_t index) const { return changes_.at(index); }

    void seek(uint32_t cycle) {
        const Checkpoint& before = checkpoints_.at(cycle / kSpacing);
        registers_.restore(before.state);
        for (run_ = before.run; run_.cycle < cycle;) step();
    }

    Outcome inject(const Flip& flip, uint32_t watched) {
        seek(flip.cycle);
        const Register& target = registers_.all().at(flip.index);
        settle();
        const bool was = target.bit(flip.bit);
        target.flip(flip.bit);
        settle();
        if (target.bit(flip.bit) == was) return {0, 0, true};

        while (!over() && run_.cycle < 2 * cycles() + kPatience) {
            step();
            if (rejoined()) return {0, checkpoints_.back().run.status, false};
        }
        const Register& shown = registers_.all().at(watched);
        const std::string_view bytes(reinterpret_cast<const char*>(shown.data), shown.bytes());
        const bool wiped = bytes.find_first_not_of('\0') == bytes.npos;
        return {wiped ? 0 : std::hash<std::string_view>{}(bytes), run_.status, false};
    }

private:
    static constexpr uint8_t kOk = 1;
    static constexpr uint32_t kSpacing = 32, kLongest = 100'000, kLargestNoted = 1024;
    static constexpr uint32_t kPatience = 2048;  // as long as any counter of words can run on
    static constexpr uint32_t kHeld = 3;         // cycles for which the last status is watched

    struct Run {
        uint32_t cycle, sent, held;
        uint8_t status;
    };

    struct Checkpoint {
        Registers::State state;
        Run run;
    };

    bool over() const { return run_.held == kHeld || run_.status == kOk; }

    void settle() {
        engine_.clk_i = 0;
        engine_.eval();
    }

    void rise() {
        engine_.clk_i = 1;
        engine_.eval();
    }

    void accept(const Command& command) {
        engine_.cmd_op_i = command.op;
        engine_.cmd_alg_i = command.alg;
        engine_.cmd_mode_i = command.mode;
        engine_.cmd_context_len_i = command.context_len;
        engine_.in_valid_i = 0;
        engine_.cmd_valid_i = 1;
        for (settle(); !engine_.cmd_ready_o; settle()) rise();
        rise();
        engine_.cmd_valid_i = 0;
    }

    // An Ok counts in whichever cycle it shows, with done_o or without.
    void step() {
        const size_t left = packet_.size() - run_.sent, bytes = std::min<size_t>(left, 8);
        engine_.in_valid_i = left > 0;
        engine_.in_last_i = left <= 8;
        engine_.in_bytes_i = static_cast<uint8_t>(bytes);
        engine_.in_data_i = 0;
        std::memcpy(&engine_.in_data_i, packet_.data() + run_.sent, bytes);
        settle();
        if (engine_.in_ready_o) run_.sent += static_cast<uint32_t>(bytes);
        if (engine_.done_o || engine_.status_o == kOk) run_.status = engine_.status_o;
        if (run_.status != 0) ++run_.held;
        rise();
        ++run_.cycle;
    }

    // The state is again that of the undisturbed run, so the rest is known.
    bool rejoined() const {
        if (run_.cycle % kSpacing != 0 || run_.cycle >= cycles() || run_.status != 0) return false;
        const Checkpoint& same_time = checkpoints_[run_.cycle / kSpacing];
        return run_.sent == same_time.run.sent && registers_.equal(same_time.state);
    }

    void note_changes(std::vector<Registers::State>& last) {
        for (size_t i = 0; i < last.size(); ++i) {
            const Register& each = registers_.all()[i];
            const uint8_t *begin = each.data, *end = begin + each.bytes();
            if (each.bytes() > kLargestNoted) continue;
            if (std::equal(begin, end, last[i].begin(), last[i].end())) continue;
            last[i].assign(begin, end);
            changes_[i].push_back(run_.cycle);
        }
    }

    Vengine engine_;
    Registers registers_;
    std::vector<uint8_t> packet_;
    Run run_{};
    std::vector<Checkpoint> checkpoints_;
    std::vector<std::vector<uint32_t>> changes_;
};

}  // namespace signet

#include "library.hpp"

SIGNET_EXPORT int64_t signet_power_up(Simulation* sim, int32_t state_seed) {
    return guarded(sim, [&] {
        sim->configure(state_seed);
        sim->bench = std::make_unique<signet::Testbench>(sim->context);
    });
}

SIGNET_EXPORT int64_t signet_rehearse(Simulation* sim, const signet::Command* command,
                                      const uint8_t* packet, uint64_t size) {
    return guarded(sim, [&] { return sim->bench->rehearse(*command, packet, size); });
}

SIGNET_EXPORT int64_t signet_go_on(Simulation* sim) {
    return guarded(sim, [&] { sim->bench->go_on(); });
}

SIGNET_EXPORT int64_t signet_cycles(Simulation* sim) {
    return guarded(sim, [&] { return sim->bench->cycles(); });
}

// The cycles in which a register showed a new value. Returns how many there are.
SIGNET_EXPORT int64_t signet_changes(Simulation* sim, uint32_t index, const uint32_t** first) {
    return guarded(sim, [&] {
        *first = sim->bench->changes(index).data();
        return sim->bench->changes(index).size();
    });
}

SIGNET_EXPORT int64_t signet_seek(Simulation* sim, uint32_t cycle) {
    return guarded(sim, [&] { sim->bench->seek(cycle); });
}

SIGNET_EXPORT int64_t signet_inject(Simulation* sim, const signet::Flip* flip, uint32_t watched,
                                    signet::Outcome* outcome) {
    return guarded(sim, [&] { *outcome = sim->bench->inject(*flip, watched); });
}
