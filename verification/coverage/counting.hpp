// Follows a harness whose signet_delete was renamed: a simulation leaves its counts as it ends.

#undef signet_delete

#include <unistd.h>

#include <cstdlib>

#include "verilated_cov.cpp"

SIGNET_EXPORT void signet_delete(Simulation* sim) {
    if (const char* folder = std::getenv("SIGNET_COVERAGE")) {
        std::string path = std::string(folder) + "/coverage-XXXXXX";
        close(mkstemp(path.data()));
        guarded(sim, [&] { sim->context.coveragep()->write(path); });
    }
    signet_delete_uncounted(sim);
}
