// signet_axi, used by the C driver.

#define SIGNET_CUSTOM_IO
#include "campaign.hpp"
#include "signet.c"

class Peripheral : public signet::Testbench {
public:
    void reset() {
        top.s_axil_bready = top.s_axil_rready = top.m_axis_tready = 1;
        top.s_axil_wstrb = 0xf;
        cycle();
        top.rst_ni = 1;
        for (int i = 0; i < 60; ++i) cycle();
        if (signet_init(&fresh_, reinterpret_cast<uintptr_t>(this)) != SIGNET_OK) abort();
        fresh_.max_polls = 40;
    }

    // As the manual has it, through the window or by DMA.
    int verify() override {
        const signet_result_t result = drive();
        return result == SIGNET_OK ? kOk : -result;
    }

    // A master that holds each VALID until its READY, and believes the first response.
    uint32_t access(bool write, uint32_t offset, uint32_t value) {
        top.s_axil_awaddr = top.s_axil_araddr = offset & 0xfff;
        top.s_axil_wdata = value;
        top.s_axil_awvalid = top.s_axil_wvalid = write;
        top.s_axil_arvalid = !write;
        bool taken = false, answered = false;
        uint32_t data = 0;
        for (int patience = 0; patience < 8 && !(taken && answered); ++patience) {
            settle(top.clk_i);
            if (!answered) data = top.s_axil_rdata;
            taken |= write ? top.s_axil_awready : top.s_axil_arready;
            answered |= write ? top.s_axil_bvalid : top.s_axil_rvalid;
            edge(top.clk_i);
            if (taken) top.s_axil_awvalid = top.s_axil_wvalid = top.s_axil_arvalid = 0;
        }
        return data;
    }

private:
    signet_result_t drive() {
        signet_t dev = fresh_;
        const uint64_t beats[] = {packet(), ~uint64_t{0}};
        const uint32_t command = SIGNET_COMMAND_OF(kVerify, 0, kSwallow, case_.context_len);
        top.s_axis_tvalid = 0;
        SIGNET_TRY(signet_start(&dev, command | (case_.streamed ? SIGNET_COMMAND_STREAM_IN : 0)));
        if (case_.streamed) {
            send();
        } else {
            const auto* bytes = reinterpret_cast<const uint8_t*>(beats);
            SIGNET_TRY(signet_write(&dev, bytes, sizeof *beats + case_.appended));
            SIGNET_TRY(signet_end_input(&dev));
        }
        return signet_finish(&dev);
    }

    void cycle() {
        settle(top.clk_i);
        edge(top.clk_i);
    }

    signet_t fresh_;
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
