// Drives signet_flex_ntt for simulator.py. Whatever the core must ignore is given random values.
#include <cstdint>
#include <cstring>
#include <random>
#include <stdexcept>
#include <type_traits>

#include "Vengine.h"

namespace signet {

class Testbench {
  public:
    explicit Testbench(VerilatedContext* context) : core_(context) { reset(); }

    uint64_t write(uint8_t memory, const char* rows, uint64_t row_bytes, uint64_t count) {
        core_.memory_i = memory;
        core_.write_i = 1;
        for (uint64_t row = 0; row < count; ++row) {
            select(row);
            std::memset(static_cast<void*>(&core_.wdata_i), 0, sizeof core_.wdata_i);
            std::memcpy(static_cast<void*>(&core_.wdata_i), rows + row * row_bytes, row_bytes);
            cycle();
        }
        core_.write_i = 0;
        return count;
    }

    uint64_t read(uint8_t memory, char* rows, uint64_t row_bytes, uint64_t count) {
        constexpr uint64_t kLatency = 3;
        core_.memory_i = memory;
        for (uint64_t now = 0; now < count + kLatency; ++now) {
            if (now >= kLatency)
                std::memcpy(rows + (now - kLatency) * row_bytes, &core_.rdata_o, row_bytes);
            select(now % count);
            cycle();
        }
        return count + kLatency;
    }

    uint64_t run(uint8_t op, uint8_t polynomial, uint8_t log_degree, bool incomplete,
                 uint32_t modulus, uint64_t reset_after) {
        constexpr uint64_t kWatchdog = 100'000;
        core_.op_i = op;
        core_.polynomial_i = polynomial;
        core_.log_degree_i = log_degree;
        core_.incomplete_i = incomplete;
        core_.modulus_i = static_cast<std::decay_t<decltype(core_.modulus_i)>>(modulus);
        core_.start_i = 1;
        uint64_t cycles = 1;
        for (cycle(); !core_.done_o && cycles != reset_after; cycle(), ++cycles) {
            if (!core_.busy_o || cycles == kWatchdog) throw std::runtime_error("the core hangs");
            disturb();
        }
        core_.start_i = core_.write_i = 0;
        if (!core_.done_o) reset();
        if (core_.busy_o) throw std::runtime_error("the core is busy after its end");
        return cycles;
    }

    void erase(uint64_t cycles) {
        core_.erase_i = 1;
        for (; cycles > 0; --cycles) {
            disturb();
            cycle();
        }
        core_.start_i = core_.write_i = core_.erase_i = 0;
    }

    bool refused() const { return core_.error_o; }

  private:
    void reset() {
        core_.start_i = core_.write_i = core_.erase_i = core_.rst_ni = 0;
        cycle();
        core_.rst_ni = 1;
    }

    void cycle() {
        for (CData level : {CData{0}, CData{1}}) {
            core_.clk_i = level;
            core_.eval();
        }
    }

    void select(uint64_t row) {
        core_.row_i = static_cast<std::decay_t<decltype(core_.row_i)>>(row);
    }

    CData bits(int count) { return static_cast<CData>(random_() % (1u << count)); }

    void disturb() {
        core_.start_i = bits(1);
        core_.op_i = bits(2);
        core_.polynomial_i = bits(1);
        core_.log_degree_i = bits(4);
        core_.incomplete_i = bits(1);
        core_.modulus_i = bits(8);
        core_.write_i = bits(1);
        core_.memory_i = bits(2);
        select(bits(4));
    }

    Vengine core_;
    std::minstd_rand random_;
};

}  // namespace signet

#include "library.hpp"

SIGNET_EXPORT int64_t signet_power_up(Simulation* sim, int32_t state_seed) {
    return guarded(sim, [&] {
        sim->configure(state_seed);
        sim->bench = std::make_unique<signet::Testbench>(&sim->context);
    });
}

SIGNET_EXPORT int64_t signet_write(Simulation* sim, uint8_t memory, const char* rows,
                                   uint64_t row_bytes, uint64_t count) {
    return guarded(sim, [&] { return sim->bench->write(memory, rows, row_bytes, count); });
}

SIGNET_EXPORT int64_t signet_read(Simulation* sim, uint8_t memory, char* rows, uint64_t row_bytes,
                                  uint64_t count) {
    return guarded(sim, [&] { return sim->bench->read(memory, rows, row_bytes, count); });
}

SIGNET_EXPORT int64_t signet_run(Simulation* sim, uint8_t op, uint8_t polynomial,
                                 uint8_t log_degree, bool incomplete, uint32_t modulus,
                                 uint64_t reset_after) {
    return guarded(sim, [&] {
        return sim->bench->run(op, polynomial, log_degree, incomplete, modulus, reset_after);
    });
}

SIGNET_EXPORT int64_t signet_erase(Simulation* sim, uint64_t cycles) {
    return guarded(sim, [&] { sim->bench->erase(cycles); });
}

SIGNET_EXPORT int64_t signet_refused(Simulation* sim) {
    return guarded(sim, [&] { return sim->bench->refused(); });
}
