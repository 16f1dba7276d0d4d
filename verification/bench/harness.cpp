// A clock for model.py, which drives every other port itself.

#include <cstring>

#include "Vengine.h"

namespace signet {

struct Testbench {
    explicit Testbench(VerilatedContext& context) : top(&context, "") {}

    void set_clock(bool level) {
        top.clk_i = level;
        top.eval();
    }

    Vengine top;
};

struct Span {
    const uint8_t* data;
    uint64_t bytes;
};

}  // namespace signet

#include "library.hpp"

SIGNET_EXPORT int64_t signet_power_up(Simulation* sim, int32_t state_seed) {
    return guarded(sim, [&] {
        sim->configure(state_seed);
        sim->bench = std::make_unique<signet::Testbench>(sim->context);
    });
}

SIGNET_EXPORT int64_t signet_assertions(Simulation* sim, bool on) {
    return guarded(sim, [&] { sim->context.assertOn(on); });
}

SIGNET_EXPORT int64_t signet_settle(Simulation* sim) {
    return guarded(sim, [&] { sim->bench->set_clock(0); });
}

SIGNET_EXPORT int64_t signet_clock(Simulation* sim, uint64_t cycles) {
    return guarded(sim, [&] {
        while (cycles-- > 0) {
            if (sim->bench->top.clk_i) sim->bench->set_clock(0);
            sim->bench->set_clock(1);
        }
    });
}

SIGNET_EXPORT int64_t signet_gather(Simulation*, const signet::Span* spans, uint64_t count,
                                    uint8_t* out) {
    for (; count-- > 0; out += spans++->bytes) std::memcpy(out, spans->data, spans->bytes);
    return 0;
}
