// The source on the engine's entropy port. It offers a word in every cycle.
#pragma once

#include <unistd.h>

#include <array>
#include <cstdint>
#include <stdexcept>

namespace signet {

class Entropy {
public:
    // Mirrored in binding.py.
    enum Kind : int32_t { kSystem, kNone, kStuck };

    void choose(Kind kind) { kind_ = kind; }

    template <typename Model>
    void drive(Model& model) {
        model.entropy_valid_i = kind_ != kNone;
        if (kind_ != kSystem) return;
        if (left_ == 0) {
            if (getentropy(words_.data(), sizeof words_) != 0) {
                throw std::runtime_error("the operating system gives no entropy");
            }
            left_ = words_.size();
        }
        model.entropy_i = words_[--left_];
    }

private:
    Kind kind_ = kSystem;
    std::array<uint32_t, 64> words_{};
    size_t left_ = 0;
};

}  // namespace signet
