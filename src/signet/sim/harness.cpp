// The testbench as a C library, which binding.py loads.
//
// Each call returns its result, or -1 after a fault, which signet_fault() then describes.

#include <exception>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "testbench.hpp"
#include "verilated.h"

#define SIGNET_EXPORT extern "C" __attribute__((visibility("default")))

// Verilator's own handlers would end the Python process.
void vl_fatal(const char* file, int line, const char*, const char* message) {
    throw std::runtime_error(std::string(file) + ":" + std::to_string(line) + ": " + message);
}

void vl_stop(const char* file, int line, const char* scope) {
    vl_fatal(file, line, scope, "an assertion failed");
}

struct Simulation {
    VerilatedContext context;
    std::unique_ptr<signet::Testbench> bench;
    std::string fault;
};

namespace {

template <typename Action>
int64_t guarded(Simulation* simulation, Action action) {
    // Verilator finds its context through the thread, which may serve several simulations.
    Verilated::threadContextp(&simulation->context);
    try {
        if constexpr (std::is_void_v<decltype(action())>) {
            action();
            return 0;
        } else {
            return static_cast<int64_t>(action());
        }
    } catch (const std::exception& error) {
        simulation->fault = error.what();
        return -1;
    }
}

}  // namespace

SIGNET_EXPORT Simulation* signet_new() { return new Simulation; }

SIGNET_EXPORT void signet_delete(Simulation* sim) {
    guarded(sim, [&] { sim->bench.reset(); });
    delete sim;
}

SIGNET_EXPORT const char* signet_fault(Simulation* sim) { return sim->fault.c_str(); }

// Registers and memories start at zero if `state_seed` is 0, or else at random.
SIGNET_EXPORT int64_t signet_power_up(Simulation* sim, int32_t state_seed, uint64_t watchdog) {
    return guarded(sim, [&] {
        constexpr int kZeros = 0, kRandom = 2;
        sim->context.threads(1);
        sim->context.traceEverOn(VM_TRACE);
        sim->context.randReset(state_seed == 0 ? kZeros : kRandom);
        sim->context.randSeed(state_seed == 0 ? 1 : state_seed);
        sim->bench = std::make_unique<signet::Testbench>(sim->context, watchdog);
        sim->bench->power_up();
    });
}

SIGNET_EXPORT int64_t signet_record(Simulation* sim, const char* path) {
    return guarded(sim, [&] { sim->bench->record(path); });
}

// Returns 0, or the error number of a write that failed.
SIGNET_EXPORT int64_t signet_stop_recording(Simulation* sim) {
    return guarded(sim, [&] { return sim->bench->stop_recording(); });
}

SIGNET_EXPORT int64_t signet_start_profiling(Simulation* sim) {
    return guarded(sim, [&] { sim->bench->start_profiling(); });
}

SIGNET_EXPORT int64_t signet_set_noise(Simulation* sim, const signet::NoiseSettings* settings) {
    return guarded(sim, [&] { sim->bench->set_noise(*settings); });
}

SIGNET_EXPORT int64_t signet_offer(Simulation* sim, const signet::Command* command) {
    return guarded(sim, [&] { sim->bench->offer(*command); });
}

SIGNET_EXPORT int64_t signet_push(Simulation* sim, const uint8_t* bytes, uint64_t beats,
                                  int32_t last_bytes) {
    return guarded(sim, [&] { sim->bench->source().push(bytes, beats, last_bytes); });
}

SIGNET_EXPORT int64_t signet_run(Simulation* sim, uint64_t cycles, bool more_input) {
    return guarded(sim, [&] { return sim->bench->run(cycles, more_input); });
}

SIGNET_EXPORT int64_t signet_result(Simulation* sim, signet::Result* result) {
    return guarded(sim, [&] { *result = sim->bench->result(); });
}

SIGNET_EXPORT int64_t signet_cancel(Simulation* sim) {
    return guarded(sim, [&] { sim->bench->cancel(); });
}

SIGNET_EXPORT int64_t signet_pulse(Simulation* sim, signet::Signal signal, uint64_t cycles) {
    return guarded(sim, [&] { sim->bench->pulse(signal, cycles); });
}

SIGNET_EXPORT int64_t signet_wait_ready(Simulation* sim) {
    return guarded(sim, [&] { return sim->bench->wait_ready(); });
}
