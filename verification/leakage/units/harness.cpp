// Runs scripts of instructions on the masked units, and can count the toggles of their registers.

#include <array>
#include <bitset>
#include <random>
#include <stdexcept>

#include "Vengine.h"
#include "registers.hpp"
#include "toggles.hpp"

namespace signet {

// These types are mirrored in bench.py. The first five actions are instructions for a unit.
enum Action : uint32_t {
    kUnits = 5,
    kJoin = kUnits,
    kOpen,
    kMatrix,
    kEntropy,
    kDraw,
    kWipe,
    kIdle,
    kPlant,
    kRecord,
};

struct Step {
    uint32_t action, a, b, c;
};

struct Outcome {
    const uint64_t *output, *w1;
    uint64_t output_words, cycles, refusals, rejections;
    bool has_seed, stuck;
};

struct Settings {
    uint32_t level, nonce, stall_seed;  // with a seed of 0, the streams never stall
};

class Testbench {
public:
    explicit Testbench(VerilatedContext& context) : model_(&context, ""), registers_(context) {
        model_.valid_i = model_.open_i = model_.in_valid_i = 0;
        model_.entropy_valid_i = model_.draw_seed_i = model_.level_i = 0;
        model_.forget_i = 1;
        context.assertOn(false);
        wipe();
        context.assertOn(true);
        model_.forget_i = 0;
    }

    void watch(const uint32_t* places, size_t count) { toggles_.watch(registers_, places, count); }

    // The steps take their data from `input`, in order. `sums` may be null.
    Outcome run(const Settings& settings, const Step* steps, size_t count, const uint64_t* input,
                size_t words, uint32_t* sums) {
        model_.level_i = static_cast<uint8_t>(settings.level);
        model_.nonce_i = static_cast<uint16_t>(settings.nonce);
        stalls_ = settings.stall_seed != 0;
        draw_.seed(settings.stall_seed);
        next_ = input;
        end_ = input + words;
        output_.clear();
        outcome_ = {};
        for (const Step* step = steps; step != steps + count; ++step) take(*step, sums);
        toggles_.start(nullptr, 0);
        if (next_ != end_) throw std::runtime_error("the script left input unread");
        outcome_.output = output_.data();
        outcome_.output_words = output_.size();
        outcome_.w1 = w1_.data();
        outcome_.has_seed = model_.has_seed_o;
        outcome_.stuck = model_.entropy_stuck_o;
        return outcome_;
    }

private:
    static constexpr uint32_t kGroups = 128, kOpenCycles = 5, kPatience = 5000;
    static constexpr unsigned kPairBits = 46;

    void take(const Step& step, uint32_t* sums) {
        switch (step.action) {
        case kJoin:
            until([&] { return under_way_ == 0 && model_.ntt_empty_o; });
            idle(3);  // for the last writes and verdicts
            break;
        case kOpen: open(step.a, step.b); break;
        case kMatrix:
            for (uint64_t& pair : matrix_) pair = read();
            break;
        case kEntropy:
            model_.entropy_i = static_cast<uint32_t>(read());
            pulse(model_.entropy_valid_i);
            break;
        case kDraw: pulse(model_.draw_seed_i); break;
        case kWipe: wipe(); break;
        case kIdle: idle(step.a); break;
        case kPlant: plant(registers_.all().at(step.a), step.b, step.c); break;
        case kRecord: toggles_.start(sums, step.a); break;
        default: issue(step.action, step.a);
        }
    }

    uint64_t read() {
        if (next_ == end_) throw std::runtime_error("the script ran out of input");
        return *next_++;
    }

    void issue(uint32_t unit, uint32_t instruction) {
        model_.instr_i = instruction;
        until([&] { return (model_.ready_o >> unit & 1) != 0; });
        model_.valid_i = static_cast<uint8_t>(1 << unit);
        ++under_way_;
        cycle();
        model_.valid_i = 0;
    }

    void open(uint32_t slot, uint32_t row) {
        model_.row_i = static_cast<uint8_t>(row);
        for (uint32_t n = 0; n < kGroups + kOpenCycles; ++n) {
            if (n >= kOpenCycles)
                output_.push_back(model_.result_o | uint64_t{model_.high_o} << kPairBits);
            model_.addr_i = static_cast<uint16_t>(slot * kGroups + n % kGroups);
            model_.open_i = n < kGroups;
            cycle();
        }
    }

    void plant(const Register& memory, uint32_t first, uint32_t words) {
        for (uint32_t n = first; n < first + words; ++n) {
            const uint64_t word = read();
            std::memcpy(memory.data + size_t{n} * memory.word_bytes, &word, memory.word_bytes);
        }
    }

    void wipe() {
        wiping_ = true;
        pulse(model_.wipe_i);
        until([&] { return !model_.wiping_o; });
        wiping_ = false;
        under_way_ = 0;
    }

    void pulse(uint8_t& input) {
        input = 1;
        cycle();
        input = 0;
    }

    void idle(uint32_t cycles) {
        while (cycles-- > 0) cycle();
    }

    template <typename Condition>
    void until(Condition holds) {
        for (uint32_t waited = 0; !holds(); ++waited) {
            if (waited == kPatience) throw std::runtime_error("the units hang");
            cycle();
        }
    }

    bool flows() { return !stalls_ || draw_() % 3 == 0; }

    // A word is shown only in the cycle that takes it, so that it is the trace's own.
    void cycle() {
        model_.in_valid_i = !wiping_ && model_.in_ready_o && flows();
        model_.in_i = model_.in_valid_i ? read() : 0;
        model_.out_ready_i = flows();
        model_.matrix_i = matrix_[matrix_addr_[1] % kGroups];
        matrix_addr_ = {model_.matrix_addr_o, matrix_addr_[0]};
        model_.clk_i = 0;
        model_.eval();
        if (!wiping_) observe();
        model_.clk_i = 1;
        model_.eval();
        toggles_.sample();
        ++outcome_.cycles;
    }

    void observe() {
        if (model_.fault_o) throw std::runtime_error("the units report a fault");
        if (model_.out_valid_o && model_.out_ready_i) output_.push_back(model_.out_o);
        if (model_.w1_valid_o) w1_[model_.w1_addr_o] = model_.w1_o;
        under_way_ -= std::bitset<kUnits>(model_.done_o).count();
        outcome_.refusals += model_.refuse_o;
        outcome_.rejections += model_.reject_o;
    }

    Vengine model_;
    Registers registers_;
    Toggles toggles_;
    std::minstd_rand draw_;
    const uint64_t *next_ = nullptr, *end_ = nullptr;
    std::vector<uint64_t> output_;
    std::array<uint64_t, 1024> w1_{};
    std::array<uint64_t, kGroups> matrix_{};
    std::array<uint16_t, 2> matrix_addr_{};
    Outcome outcome_{};
    size_t under_way_ = 0;
    bool stalls_ = false, wiping_ = false;
};

}  // namespace signet

#include "library.hpp"

SIGNET_EXPORT int64_t signet_power_up(Simulation* sim, int32_t state_seed) {
    return guarded(sim, [&] {
        sim->configure(state_seed);
        sim->bench = std::make_unique<signet::Testbench>(sim->context);
    });
}

SIGNET_EXPORT int64_t signet_watch(Simulation* sim, const uint32_t* places, uint64_t count) {
    return guarded(sim, [&] { sim->bench->watch(places, count); });
}

SIGNET_EXPORT int64_t signet_run(Simulation* sim, const signet::Settings* settings,
                                 const signet::Step* steps, uint64_t count, const uint64_t* input,
                                 uint64_t words, uint32_t* sums, signet::Outcome* outcome) {
    return guarded(sim, [&] {
        *outcome = sim->bench->run(*settings, steps, count, input, words, sums);
    });
}
