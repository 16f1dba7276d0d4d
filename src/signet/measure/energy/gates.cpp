// Simulates a netlist of truth tables, flip-flops and memories with no delays, and counts what
// switches. gates.py owns every array.

#include <cstdint>
#include <cstring>

namespace {

// These types are mirrored in gates.py.
struct Gate {
    uint64_t table;
    uint32_t inputs[6];
};

struct Memory {
    uint8_t* bits;         // a byte each
    const uint32_t* nets;  // read and write enable, read and write address, data out and in
    uint32_t depth, width, address_bits;
    uint32_t before;  // the gate before which a direct read is made; ~0 for a registered one
};

struct Netlist {
    uint8_t* values;  // by net: first those that gates drive, in their order, then the flip-flops'
    uint32_t* toggles;
    const Gate* gates;
    const uint32_t* next_states;
    uint8_t* sampled;  // a copy of the values, as they were at the clock's edge
    const Memory* memories;
    uint32_t nets, gate_count, flip_flops, memory_count;
    uint64_t bits_accessed;
};

uint32_t address(const uint8_t* values, const uint32_t* nets, uint32_t bits) {
    uint32_t value = 0;
    for (uint32_t i = 0; i < bits; ++i) value |= uint32_t{values[nets[i]]} << i;
    return value;
}

// Returns whether the word differs from the last.
bool read(const Netlist& netlist, const Memory& memory, const uint8_t* values) {
    const uint32_t word = address(values, memory.nets + 2, memory.address_bits);
    const uint32_t* out = memory.nets + 2 + 2 * memory.address_bits;
    bool differs = false;
    for (uint32_t i = 0; i < memory.width && word < memory.depth; ++i) {
        differs |= netlist.values[out[i]] != memory.bits[word * memory.width + i];
        netlist.values[out[i]] = memory.bits[word * memory.width + i];
    }
    return differs;
}

void write(const Memory& memory, const uint8_t* values) {
    const uint32_t word = address(values, memory.nets + 2 + memory.address_bits, memory.address_bits);
    const uint32_t* in = memory.nets + 2 + 2 * memory.address_bits + memory.width;
    for (uint32_t i = 0; i < memory.width && word < memory.depth; ++i) {
        memory.bits[word * memory.width + i] = values[in[i]];
    }
}

void evaluate(const Netlist& netlist, uint32_t first, uint32_t end) {
    uint8_t* __restrict const values = netlist.values;
    uint32_t* __restrict const toggles = netlist.toggles;
    for (uint32_t i = first; i < end; ++i) {
        const Gate& gate = netlist.gates[i];
        const uint8_t value = gate.table >> address(values, gate.inputs, 6) & 1;
        toggles[i] += value ^ values[i];
        values[i] = value;
    }
}

}  // namespace

extern "C" void settle(Netlist* netlist) {
    uint32_t done = 0;
    for (uint32_t i = 0; i < netlist->memory_count; ++i) {
        const Memory& memory = netlist->memories[i];
        if (memory.before > netlist->gate_count) continue;
        evaluate(*netlist, done, memory.before);
        done = memory.before;
        if (read(*netlist, memory, netlist->values)) netlist->bits_accessed += memory.width;
    }
    evaluate(*netlist, done, netlist->gate_count);
}

extern "C" void tick(Netlist* netlist) {
    const uint8_t* const sampled = netlist->sampled;
    std::memcpy(netlist->sampled, netlist->values, netlist->nets);
    for (uint32_t i = 0; i < netlist->flip_flops; ++i) {
        netlist->values[netlist->gate_count + i] = sampled[netlist->next_states[i]];
    }
    for (uint32_t i = 0; i < netlist->memory_count; ++i) {
        const Memory& memory = netlist->memories[i];
        const bool reads = memory.before > netlist->gate_count && sampled[memory.nets[0]];
        const bool writes = sampled[memory.nets[1]];
        if (reads) read(*netlist, memory, sampled);
        if (writes) write(memory, sampled);
        netlist->bits_accessed += (reads + writes) * memory.width;
    }
}
