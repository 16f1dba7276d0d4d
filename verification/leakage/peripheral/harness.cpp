// Runs scripts of accesses on signet_peripheral, and can count the toggles of its registers.

#include <stdexcept>

#include "Vengine.h"
#include "registers.hpp"
#include "toggles.hpp"

namespace signet {

// These types are mirrored in bench.py.
enum Action : uint32_t { kWrite, kRead, kStore, kZeroize, kIdle, kRecord };

struct Step {
    uint32_t action, place, data, alg;
};

class Testbench {
public:
    explicit Testbench(VerilatedContext& context) : model_(&context, ""), registers_(context) {
        model_.raw_strobes_i = 0xf;
        model_.rsp_ready_i = 1;
        model_.rst_ni = 0;
        idle(2);
        model_.rst_ni = 1;
    }

    void watch(const uint32_t* places, size_t count) { toggles_.watch(registers_, places, count); }

    // Each read leaves its value in its step. `sums` may be null.
    void run(Step* steps, size_t count, uint32_t* sums) {
        for (Step* step = steps; step != steps + count; ++step) {
            switch (step->action) {
            case kStore: store(*step); break;
            case kZeroize: pulse(model_.zeroize_i); break;
            case kIdle: idle(step->data); break;
            case kRecord: toggles_.start(sums, step->data); break;
            default: access(*step);
            }
        }
        toggles_.start(nullptr, 0);
    }

private:
    static constexpr uint32_t kShareWords = 8;

    void access(Step& step) {
        model_.req_write_i = model_.raw_write_i = step.action == kWrite;
        model_.req_addr_i = model_.raw_addr_i = static_cast<uint16_t>(step.place);
        model_.req_data_i = step.data;
        pulse(model_.req_valid_i);
        model_.raw_write_i = 0;
        if (step.action == kRead) step.data = model_.rsp_data_o;
        cycle();
    }

    void store(const Step& step) {
        model_.key_share_i = step.place >= kShareWords;
        model_.key_index_i = step.place % kShareWords;
        model_.key_data_i = step.data;
        model_.key_alg_i = static_cast<uint8_t>(step.alg);
        pulse(model_.key_valid_i);
    }

    void pulse(uint8_t& input) {
        input = 1;
        cycle();
        input = 0;
    }

    void idle(uint32_t cycles) {
        while (cycles-- > 0) cycle();
    }

    void cycle() {
        model_.clk_i = 0;
        model_.eval();
        if (model_.req_refused_o) throw std::runtime_error("the peripheral refused an access");
        model_.clk_i = 1;
        model_.eval();
        toggles_.sample();
    }

    Vengine model_;
    Registers registers_;
    Toggles toggles_;
};

}  // namespace signet

#include "library.hpp"

SIGNET_EXPORT int64_t signet_power_up(Simulation* sim) {
    return guarded(sim, [&] {
        sim->configure(0);
        sim->bench = std::make_unique<signet::Testbench>(sim->context);
    });
}

SIGNET_EXPORT int64_t signet_watch(Simulation* sim, const uint32_t* places, uint64_t count) {
    return guarded(sim, [&] { sim->bench->watch(places, count); });
}

SIGNET_EXPORT int64_t signet_run(Simulation* sim, signet::Step* steps, uint64_t count,
                                 uint32_t* sums) {
    return guarded(sim, [&] { sim->bench->run(steps, count, sums); });
}
