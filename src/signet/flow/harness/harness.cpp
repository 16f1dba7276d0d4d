// The testbench as a C library, which binding.py loads.

#include "testbench.hpp"

#include "library.hpp"

SIGNET_EXPORT int64_t signet_power_up(Simulation* sim, int32_t state_seed, uint64_t watchdog) {
    return guarded(sim, [&] {
        sim->configure(state_seed);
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

SIGNET_EXPORT int64_t signet_set_entropy(Simulation* sim, signet::Entropy::Kind kind) {
    return guarded(sim, [&] { sim->bench->entropy().choose(kind); });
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
