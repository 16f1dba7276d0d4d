// Wraps a harness, so that a simulation leaves its counts as it ends.

#define signet_delete signet_delete_uncounted
#define signet_model_power_up signet_model_power_up_uncounted
#include "uncounted.cpp"
#undef signet_delete
#undef signet_model_power_up

#include <unistd.h>

#include <cstdlib>

#include "verilated_cov.cpp"

static void leave_counts(VerilatedContext& context) {
    if (const char* folder = std::getenv("SIGNET_COVERAGE")) {
        std::string path = std::string(folder) + "/coverage-XXXXXX";
        close(mkstemp(path.data()));
        context.coveragep()->write(path);
    }
}

#ifdef SIGNET_EXPORT
SIGNET_EXPORT void signet_delete(Simulation* sim) {
    guarded(sim, [&] { leave_counts(sim->context); });
    signet_delete_uncounted(sim);
}
#else
// The driver's model ends only when the next begins, so the last test on it is not counted.
extern "C" void signet_model_power_up(uint32_t seed, uint32_t stall_percent) {
    if (model) leave_counts(model->context);
    signet_model_power_up_uncounted(seed, stall_percent);
}
#endif
