// The board as a C library, which simulator.py loads. The host is a UART on its pins, with a bit
// time of its own.

#include <cstring>
#include <deque>
#include <memory>
#include <optional>
#include <stdexcept>

#include "Vengine.h"
#include "verilated_syms.h"
#include "waveform.hpp"

namespace signet {

constexpr int kBitsPerByte = 10;  // with the start and stop bits
constexpr uint64_t kHalfSecondNs = 500'000'000;

class Sender {
public:
    void queue(const uint8_t* bytes, uint64_t count) {
        bytes_.insert(bytes_.end(), bytes, bytes + count);
    }
    uint64_t waiting() const { return bytes_.size(); }

    // Returns the line's level in the next cycle.
    bool step(double bits_per_cycle) {
        if (bytes_.empty()) return true;
        const bool level = (0x200 | bytes_.front() << 1) >> static_cast<int>(bit_) & 1;
        bit_ += bits_per_cycle;
        if (bit_ >= kBitsPerByte) {
            bit_ -= kBitsPerByte;
            bytes_.pop_front();
        }
        return level;
    }

private:
    std::deque<uint8_t> bytes_;
    double bit_ = 0;
};

class Receiver {
public:
    // Returns a byte in the middle of its stop bit.
    std::optional<uint8_t> step(bool level, double bits_per_cycle) {
        const bool fell = previous_ && !level;
        previous_ = level;
        if (sampled_ == kBitsPerByte) {
            if (fell) bit_ = sampled_ = bits_ = 0;
            return {};
        }
        bit_ += bits_per_cycle;
        if (bit_ < sampled_ + 0.5) return {};
        bits_ |= level << sampled_++;
        if (sampled_ < kBitsPerByte || (bits_ & 1) || !level) return {};
        return static_cast<uint8_t>(bits_ >> 1);
    }

private:
    bool previous_ = false;
    int sampled_ = kBitsPerByte, bits_ = 0;
    double bit_ = 0;
};

struct Testbench {
    explicit Testbench(VerilatedContext& context) : top(&context) { top.rx_i = 1; }
    ~Testbench() { top.final(); }

    // Its scope is named after the board, and it is the only public variable.
    const VerilatedVar& ram() const {
        for (const auto& [name, scope] : *top.contextp()->scopeNameMap()) {
            if (const VerilatedVar* words = scope->varFind("words")) return *words;
        }
        throw std::logic_error("the model has no RAM");
    }

    void cycle() {
        top.rx_i = sender.step(bits_per_cycle);
        for (const uint8_t level : {uint8_t{0}, uint8_t{1}}) {
            top.clk_i = level;
            top.eval();
            if (waveform) waveform->dump((2 * cycles + level) * kHalfSecondNs / clock_hz);
        }
        ++cycles;
        if (const auto byte = receiver.step(top.tx_o, bits_per_cycle)) received.push_back(*byte);
    }

    Vengine top;
    std::optional<Waveform> waveform;
    Sender sender;
    Receiver receiver;
    std::deque<uint8_t> received;
    double bits_per_cycle = 0;
    uint64_t cycles = 0, clock_hz = 0;
};

}  // namespace signet

#include "library.hpp"

SIGNET_EXPORT int64_t signet_power_up(Simulation* sim, int32_t state_seed, const uint8_t* ram,
                                      uint64_t clock_hz) {
    return guarded(sim, [&] {
        sim->configure(state_seed);
        sim->bench = std::make_unique<signet::Testbench>(sim->context);
        sim->bench->clock_hz = clock_hz;
        // Until the reset has settled, a CPU in a random state may write anywhere.
        sim->bench->top.reset_i = 1;
        for (int i = 0; i < 16; ++i) sim->bench->cycle();
        sim->bench->top.reset_i = 0;
        std::memcpy(sim->bench->ram().datap(), ram, sim->bench->ram().totalSize());
    });
}

SIGNET_EXPORT int64_t signet_record(Simulation* sim, const char* path) {
    return guarded(sim, [&] { sim->bench->waveform.emplace(sim->bench->top, path); });
}

// Returns 0, or the error number of a write that failed.
SIGNET_EXPORT int64_t signet_stop_recording(Simulation* sim) {
    return guarded(sim, [&] { return sim->bench->waveform->close(); });
}

SIGNET_EXPORT int64_t signet_set_rates(Simulation* sim, uint8_t switches, double bits_per_cycle) {
    return guarded(sim, [&] {
        sim->bench->top.switches_i = switches;
        sim->bench->bits_per_cycle = bits_per_cycle;
    });
}

SIGNET_EXPORT int64_t signet_set_button(Simulation* sim, bool pressed) {
    return guarded(sim, [&] { sim->bench->top.reset_i = pressed; });
}

SIGNET_EXPORT int64_t signet_send(Simulation* sim, const uint8_t* bytes, uint64_t count) {
    return guarded(sim, [&] { sim->bench->sender.queue(bytes, count); });
}

SIGNET_EXPORT int64_t signet_unsent(Simulation* sim) {
    return guarded(sim, [&] { return sim->bench->sender.waiting(); });
}

// Runs for that many cycles, or until a byte arrives.
SIGNET_EXPORT int64_t signet_run(Simulation* sim, uint64_t cycles) {
    return guarded(sim, [&] {
        const auto before = sim->bench->received.size();
        while (cycles-- != 0 && sim->bench->received.size() == before) sim->bench->cycle();
    });
}

// Returns the number of bytes that it took.
SIGNET_EXPORT int64_t signet_receive(Simulation* sim, uint8_t* bytes, uint64_t room) {
    return guarded(sim, [&] {
        auto& received = sim->bench->received;
        uint64_t count = 0;
        for (; count < room && !received.empty(); received.pop_front()) {
            bytes[count++] = received.front();
        }
        return count;
    });
}

SIGNET_EXPORT int64_t signet_cycles(Simulation* sim) {
    return guarded(sim, [&] { return sim->bench->cycles; });
}

SIGNET_EXPORT int64_t signet_leds(Simulation* sim) {
    return guarded(sim, [&] { return sim->bench->top.leds_o; });
}

SIGNET_EXPORT int64_t signet_read_ram(Simulation* sim, uint8_t* ram) {
    return guarded(sim, [&] {
        std::memcpy(ram, sim->bench->ram().datap(), sim->bench->ram().totalSize());
    });
}
