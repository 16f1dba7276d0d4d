// The peripheral on one of its buses, used by the C driver.

#define SIGNET_CUSTOM_IO
#include "campaign.hpp"
#include "signet.c"

class Peripheral : public signet::Testbench {
public:
    void reset() {
        top.m_axis_tready = 1;
        cycle();
        top.rst_ni = 1;
        for (int i = 0; i < 60; ++i) cycle();
        if (signet_init(&fresh_, reinterpret_cast<uintptr_t>(this)) != SIGNET_OK) abort();
        fresh_.max_polls = 40;
    }

    // As the manual has it, through the window or by DMA.
    int verify() override {
        hung_ = false;
        const signet_result_t result = drive();
        return hung_ ? -SIGNET_ERR_TIMEOUT : result == SIGNET_OK ? kOk : -result;
    }

#include "masters.hpp"

private:
    static constexpr int kPatience = 8;
    // The stream's packet comes after END_INPUT, which has to wait for it.
    static constexpr int kLateCycles = 12;

    signet_result_t drive() {
        signet_t dev = fresh_;
        const uint64_t beats[] = {packet(), ~uint64_t{0}};
        const uint32_t command = SIGNET_COMMAND_OF(kVerify, 0, kSwallow, case_.context_len);
        SIGNET_TRY(signet_start(&dev, command | (case_.streamed ? SIGNET_COMMAND_STREAM_IN : 0)));
        if (case_.streamed) {
            send();
        } else {
            const auto* bytes = reinterpret_cast<const uint8_t*>(beats);
            const int by_window = case_.by_stream ? 0 : case_.appended;
            SIGNET_TRY(signet_write(&dev, bytes, sizeof *beats + static_cast<size_t>(by_window)));
            if (case_.by_stream) {
                SIGNET_TRY(signet_append_stream(&dev));
                send(case_.appended, kLateCycles);
            }
            SIGNET_TRY(signet_end_input(&dev));
        }
        return signet_finish(&dev);
    }

    void cycle() {
        settle(top.clk_i);
        edge(top.clk_i);
    }

    signet_t fresh_;
    bool hung_ = false;
};

uint32_t signet_io_read(uintptr_t base, uint32_t offset) {
    return reinterpret_cast<Peripheral*>(base)->access(false, offset, 0);
}

void signet_io_write(uintptr_t base, uint32_t offset, uint32_t value) {
    reinterpret_cast<Peripheral*>(base)->access(true, offset, value);
}

SIGNET_EXPORT void campaign(const Case* tried, Outcome* outcome) {
    *outcome = Peripheral::campaign<Peripheral>(*tried);
}
