// Every register and memory of a model that registers.py built.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "verilated.h"
#include "verilated_syms.h"

namespace signet {

// Mirrored in registers.py.
struct Register {
    const char* scope;
    const char* name;
    uint8_t* data;
    uint32_t width, words, word_bytes;

    size_t bytes() const { return size_t{words} * word_bytes; }
    bool bit(uint32_t index) const { return byte_of(index) >> index % width % 8 & 1; }
    void flip(uint32_t index) const {
        byte_of(index) ^= static_cast<uint8_t>(1 << index % width % 8);
    }

private:
    uint8_t& byte_of(uint32_t index) const {
        return data[index / width * word_bytes + index % width / 8];
    }
};

// The model's next eval() brings its logic in line with whatever was written here.
class Registers {
public:
    using State = std::vector<uint8_t>;

    explicit Registers(VerilatedContext& context) {
        for (const auto& [path, scope] : *context.scopeNameMap()) {
            if (!scope->varsp()) continue;
            for (const auto& [name, variable] : *scope->varsp()) {
                const auto words = static_cast<uint32_t>(variable.totalSize() / variable.entSize());
                all_.push_back({path, name, static_cast<uint8_t*>(variable.datap()),
                                variable.entBits(), words, variable.entSize()});
            }
        }
    }

    const std::vector<Register>& all() const { return all_; }

    State save() const {
        State state;
        for (const Register& each : all_) {
            state.insert(state.end(), each.data, each.data + each.bytes());
        }
        return state;
    }

    void restore(const State& state) const {
        const uint8_t* next = state.data();
        for (const Register& each : all_) {
            std::memcpy(each.data, next, each.bytes());
            next += each.bytes();
        }
    }

    bool equal(const State& state) const {
        const uint8_t* next = state.data();
        for (const Register& each : all_) {
            if (std::memcmp(each.data, next, each.bytes()) != 0) return false;
            next += each.bytes();
        }
        return true;
    }

private:
    std::vector<Register> all_;
};

}  // namespace signet
