// The far ends of the engine's two streams: a source of input beats and a sink of output beats.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <random>
#include <stdexcept>
#include <vector>

#include "Vengine.h"

namespace signet {

constexpr unsigned kBeatBytes = 8;

// A rule of docs/ports.md that the engine broke.
inline void require(bool holds, const char* fault) {
    if (!holds) throw std::runtime_error(fault);
}

// Mirrored by Noise in binding.py.
struct NoiseSettings {
    uint64_t seed;
    double input_stalls;  // the chance that a beat is held up
    double output_stalls;
    uint32_t longest_stall;
    bool garbage;  // drive random values wherever the engine must not look
};

class Noise {
public:
    Noise() = default;
    explicit Noise(const NoiseSettings& settings) : settings_(settings), random_(settings.seed) {}

    uint64_t garbage() { return settings_.garbage ? random_() : 0; }
    uint32_t input_stall(bool last) { return stall(settings_.input_stalls, last); }
    uint32_t output_stall(bool last) { return stall(settings_.output_stalls, last); }
    bool ready_while_idle() { return !happens(settings_.output_stalls); }

private:
    double fraction() { return static_cast<double>(random_() >> 11) * 0x1p-53; }
    bool happens(double chance) { return chance > 0 && fraction() < chance; }

    // Most stalls are short, and a few are long enough to fill or drain every queue.
    // A packet's last beat always stalls, since that is where handshakes tend to go wrong.
    uint32_t stall(double chance, bool last) {
        if (!happens(chance) && !(last && chance > 0)) return 0;
        const uint32_t longest = last || random_() % 32 == 0 ? settings_.longest_stall : 3;
        return 1 + static_cast<uint32_t>(random_() % longest);
    }

    NoiseSettings settings_{};
    std::mt19937_64 random_;
};

class Source {
public:
    // `last_bytes` is in_bytes_i of the final beat if that ends the packet, or else negative.
    void push(const uint8_t* bytes, size_t beats, int last_bytes) {
        for (size_t beat = 0; beat < beats; ++beat) {
            uint64_t data = 0;
            for (unsigned i = 0; i < kBeatBytes; ++i) data |= uint64_t{*bytes++} << (8 * i);
            beats_.push_back(data);
        }
        last_bytes_ = last_bytes;
    }

    bool starved() const { return beats_.empty() && last_bytes_ < 0; }
    bool finished() const { return beats_.empty() && last_bytes_ >= 0; }
    bool untouched() const { return !touched_; }
    void drop() { dropped_ = true; }

    void drive(Vengine& engine, Noise& noise) {
        if (offering_ && !dropped_) return;
        const bool pending = !beats_.empty() && !dropped_;
        const bool last = beats_.size() == 1 && last_bytes_ >= 0;
        if (pending && !stall_drawn_) {
            stall_ = noise.input_stall(last);
            stall_drawn_ = true;
        }
        offering_ = pending && stall_ == 0;
        if (stall_ > 0) --stall_;

        engine.in_valid_i = offering_;
        engine.in_data_i = noise.garbage();
        engine.in_last_i = noise.garbage() & 1;
        engine.in_bytes_i = noise.garbage() & 0xf;
        if (!offering_) return;
        const uint64_t ignored = last ? bytes_from(last_bytes_) : 0;
        engine.in_data_i = (beats_.front() & ~ignored) | (engine.in_data_i & ignored);
        engine.in_last_i = last;
        if (last) engine.in_bytes_i = static_cast<uint8_t>(last_bytes_);
    }

    // Returns whether a beat moves on the coming edge.
    bool sample(const Vengine& engine) {
        if (!offering_ || !engine.in_ready_o) return false;
        beats_.pop_front();
        offering_ = stall_drawn_ = false;
        touched_ = true;
        return true;
    }

    static uint64_t bytes_from(unsigned first) {
        return first >= kBeatBytes ? 0 : ~uint64_t{0} << (8 * first);
    }

private:
    std::deque<uint64_t> beats_;
    int last_bytes_ = -1;
    uint32_t stall_ = 0;
    bool stall_drawn_ = false;
    bool offering_ = false;
    bool touched_ = false;
    bool dropped_ = false;
};

class Sink {
public:
    const std::vector<uint8_t>& bytes() const { return bytes_; }
    bool finished() const { return finished_; }
    bool untouched() const { return bytes_.empty() && !held_; }

    // After an abort, zeroize or reset the engine may withdraw a beat.
    void allow_cut() { may_cut_ = true; }

    void drive(Vengine& engine, Noise& noise) {
        if (!engine.out_valid_o) {
            engine.out_ready_i = noise.ready_while_idle();
            return;
        }
        if (!held_) stall_ = noise.output_stall(engine.out_last_o);
        engine.out_ready_i = stall_ == 0;
        if (stall_ > 0) --stall_;
    }

    // Returns whether a beat moves on the coming edge.
    bool sample(const Vengine& engine) {
        if (!engine.out_valid_o) {
            require(!held_ || may_cut_, "out_valid_o fell before its beat was taken");
            held_ = false;
            return false;
        }
        const Beat beat{engine.out_data_o, engine.out_bytes_o, engine.out_last_o != 0};
        require(!held_ || beat == held_beat_, "an output beat changed before it was taken");
        require(!finished_, "an output beat followed out_last_o");
        require(beat.bytes == kBeatBytes || (beat.last && beat.bytes - 1 < kBeatBytes),
                "out_bytes_o is out of range");
        require((beat.data & Source::bytes_from(beat.bytes)) == 0,
                "output bytes that do not count are not zero");
        held_ = !engine.out_ready_i;
        held_beat_ = beat;
        if (held_) return false;
        for (unsigned i = 0; i < beat.bytes; ++i) {
            bytes_.push_back(static_cast<uint8_t>(beat.data >> (8 * i)));
        }
        finished_ = beat.last;
        return true;
    }

private:
    struct Beat {
        uint64_t data;
        unsigned bytes;
        bool last;
        bool operator==(const Beat& other) const {
            return data == other.data && bytes == other.bytes && last == other.last;
        }
    };

    std::vector<uint8_t> bytes_;
    Beat held_beat_{};
    uint32_t stall_ = 0;
    bool held_ = false;
    bool finished_ = false;
    bool may_cut_ = false;
};

}  // namespace signet
