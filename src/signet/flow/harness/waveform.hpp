// A waveform file, in the format that the model was built for.
//
// A failed write is reported by close(): Verilator's writers cannot be unwound from within.
#pragma once

#include <cerrno>
#include <cstdint>
#include <fstream>
#include <stdexcept>
#include <string>

#include "Vengine.h"

#if VM_TRACE_FST
#include "verilated_fst_c.h"
#elif VM_TRACE_VCD
#include "verilated_vcd_c.h"
#endif

namespace signet {

#if VM_TRACE_FST

class Writer : public VerilatedFstC {
public:
    void sample(uint64_t time) {
        noting_errors([&] { dump(time); });
    }

    // Returns 0 or an error number. The writer ignores errors, but stops at the first, and it
    // writes the header last.
    int finish(const std::string& path) {
        noting_errors([&] { close(); });
        std::string header(kHeaderStart, '\0');
        std::ifstream(path, std::ios::binary).read(header.data(), kHeaderStart);
        if (header != std::string(kHeaderStart, '\0')) return 0;
        return error_ != 0 ? error_ : EIO;
    }

private:
    static constexpr int kHeaderStart = 9;  // the block's type and length

    template <typename Action>
    void noting_errors(Action action) {
        errno = 0;
        action();
        if (errno != 0) error_ = errno;
    }

    int error_ = 0;
};

#elif VM_TRACE_VCD

// Keeps the first error to itself, and drops whatever follows it.
struct ForgivingFile : VerilatedVcdFile {
    ssize_t write(const char* bytes, ssize_t size) override {
        if (error != 0) return size;
        const ssize_t written = VerilatedVcdFile::write(bytes, size);
        if (written >= 0 || errno == EINTR || errno == EAGAIN) return written;
        error = errno;
        return size;
    }

    int error = 0;
};

// The file is a base, so that it outlives the writer.
class Writer : private ForgivingFile, public VerilatedVcdC {
public:
    Writer() : VerilatedVcdC(this) {}
    using VerilatedVcdC::open;

    void sample(uint64_t time) {
        if (error == 0) dump(time);
    }

    // Returns 0 or an error number.
    int finish(const std::string&) {
        VerilatedVcdC::close();
        return error;
    }
};

#endif

#if VM_TRACE

class Waveform {
public:
    Waveform(Vengine& engine, const char* path) : path_(path) {
        engine.trace(&writer_, kAllLevels);
        writer_.open(path);
        if (!writer_.isOpen()) throw std::runtime_error("cannot open the waveform file");
    }
    ~Waveform() {
        if (writer_.isOpen()) close();
    }
    void dump(uint64_t time) { writer_.sample(time); }

    // Returns 0, or the error number of a write that failed.
    int close() { return writer_.finish(path_); }

private:
    static constexpr int kAllLevels = 99;
    const std::string path_;
    Writer writer_;
};

#else

class Waveform {
public:
    Waveform(Vengine&, const char*) { throw std::runtime_error("this build has no waveforms"); }
    void dump(uint64_t) {}
    int close() { return 0; }
};

#endif

}  // namespace signet
