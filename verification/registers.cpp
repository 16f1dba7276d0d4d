// Shows registers.py the registers of the model that this thread ran last.

#include "../registers.hpp"

extern "C" __attribute__((visibility("default"))) size_t signet_registers(
    const signet::Register** first) {
    static thread_local std::vector<signet::Register> all;
    all = signet::Registers(*Verilated::threadContextp()).all();
    *first = all.data();
    return all.size();
}
