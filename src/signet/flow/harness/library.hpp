// What a testbench needs to be a C library that binding.py loads. Include it after the
// definition of signet::Testbench.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>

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
    // Registers and memories start at zero if `state_seed` is 0, or else at random.
    void configure(int32_t state_seed) {
        constexpr int kZeros = 0, kRandom = 2;
        context.threads(1);
        context.traceEverOn(VM_TRACE);
        context.randReset(state_seed == 0 ? kZeros : kRandom);
        context.randSeed(state_seed == 0 ? 1 : state_seed);
    }

    VerilatedContext context;
    std::unique_ptr<signet::Testbench> bench;
    std::string fault;
};

// Returns the action's result, or -1 after a fault, which signet_fault() then describes.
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

SIGNET_EXPORT Simulation* signet_new() { return new Simulation; }

SIGNET_EXPORT void signet_delete(Simulation* sim) {
    guarded(sim, [&] { sim->bench.reset(); });
    delete sim;
}

SIGNET_EXPORT const char* signet_fault(Simulation* sim) { return sim->fault.c_str(); }
