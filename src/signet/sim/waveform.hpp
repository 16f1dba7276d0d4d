// A waveform file, in the format that the model was built for.
#pragma once

#include <cstdint>
#include <stdexcept>

#include "Vengine.h"

#if VM_TRACE_FST
#include "verilated_fst_c.h"
#elif VM_TRACE_VCD
#include "verilated_vcd_c.h"
#endif

namespace signet {

#if VM_TRACE

class Waveform {
public:
    Waveform(Vengine& engine, const char* path) {
        engine.trace(&file_, kAllLevels);
        file_.open(path);
        if (!file_.isOpen()) throw std::runtime_error("cannot open the waveform file");
    }
    ~Waveform() { file_.close(); }
    void dump(uint64_t time) { file_.dump(time); }

private:
    static constexpr int kAllLevels = 99;
#if VM_TRACE_FST
    VerilatedFstC file_;
#else
    VerilatedVcdC file_;
#endif
};

#else

class Waveform {
public:
    Waveform(Vengine&, const char*) { throw std::runtime_error("this build has no waveforms"); }
    void dump(uint64_t) {}
};

#endif

}  // namespace signet
