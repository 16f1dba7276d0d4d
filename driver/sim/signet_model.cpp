#include "signet_model.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <memory>
#include <random>

#include "Vsignet_axi.h"
#include "signet_io.h"
#include "verilated.h"

namespace {

struct Beat {
    uint64_t data = 0;
    uint8_t keep = 0;
    bool last = false;
};

struct Model {
    // Far more than any stalls of ours make an access take.
    static constexpr int kAccessCycles = 10000;

    VerilatedContext context;
    std::unique_ptr<Vsignet_axi> top;
    std::minstd_rand random;
    uint32_t stall_percent;
    uint64_t zeroize_at = UINT64_MAX;
    std::deque<Beat> to_send;
    std::deque<uint8_t> received;
    signet_model_counts_t counts{};

    Model(uint32_t seed, uint32_t stalls) : random(seed), stall_percent(stalls) {
        context.threads(1);
        context.randReset(2);
        context.randSeed(static_cast<int>(seed % INT32_MAX) + 1);
        top = std::make_unique<Vsignet_axi>(&context);
        reset();
    }

    bool willing() { return random() % 100 >= stall_percent; }

    void edge() {
        top->clk_i = 0;
        top->eval();
        top->clk_i = 1;
        top->eval();
        counts.cycles++;
    }

    void reset() {
        top->s_axil_awvalid = top->s_axil_wvalid = top->s_axil_arvalid = 0;
        top->s_axil_bready = top->s_axil_rready = 0;
        top->s_axis_tvalid = top->m_axis_tready = 0;
        top->key_valid_i = top->key_lock_i = top->zeroize_i = top->entropy_valid_i = 0;
        top->rst_ni = 0;
        edge();
        top->rst_ni = 1;
        to_send.clear();
    }

    // No output depends on an input of the same cycle, so all can be read before the edge.
    void tick() {
        if (!top->s_axis_tvalid && !to_send.empty() && willing()) {
            top->s_axis_tvalid = 1;
            top->s_axis_tdata = to_send.front().data;
            top->s_axis_tkeep = to_send.front().keep;
            top->s_axis_tlast = to_send.front().last;
            to_send.pop_front();
        }
        top->m_axis_tready = willing();
        if (top->m_axis_tvalid && top->m_axis_tready) {
            for (int i = 0; i < 8; i++)
                if (top->m_axis_tkeep >> i & 1)
                    received.push_back(static_cast<uint8_t>(top->m_axis_tdata >> 8 * i));
            counts.packets_received += top->m_axis_tlast;
        }
        top->zeroize_i = counts.cycles == zeroize_at;
        const bool sent = top->s_axis_tvalid && top->s_axis_tready;
        edge();
        if (sent) top->s_axis_tvalid = 0;
    }

    // One side of a handshake: stalls, raises `ours`, and returns before the edge that ends it.
    void meet(CData& ours, const CData& theirs) {
        while (!willing()) tick();
        ours = 1;
        for (int cycles = 0; !theirs; cycles++) {
            if (cycles == kAccessCycles) {
                std::fputs("signet_axi does not answer\n", stderr);
                std::abort();
            }
            tick();
        }
    }

    void part(CData& ours) {
        tick();
        ours = 0;
    }
};

std::unique_ptr<Model> model;

}  // namespace

uint32_t signet_io_read(uintptr_t, uint32_t offset) {
    Vsignet_axi& top = *model->top;
    top.s_axil_araddr = offset & 0xfff;
    model->meet(top.s_axil_arvalid, top.s_axil_arready);
    model->part(top.s_axil_arvalid);
    model->meet(top.s_axil_rready, top.s_axil_rvalid);
    const uint32_t value = top.s_axil_rdata;
    model->counts.reads++;
    model->counts.refusals += top.s_axil_rresp != 0;
    model->part(top.s_axil_rready);
    return value;
}

void signet_io_write(uintptr_t, uint32_t offset, uint32_t value) {
    Vsignet_axi& top = *model->top;
    top.s_axil_awaddr = offset & 0xfff;
    top.s_axil_awvalid = 1;
    top.s_axil_wdata = value;
    top.s_axil_wstrb = 0xf;
    model->meet(top.s_axil_wvalid, top.s_axil_wready);
    model->part(top.s_axil_wvalid);
    top.s_axil_awvalid = 0;
    model->meet(top.s_axil_bready, top.s_axil_bvalid);
    model->counts.writes++;
    model->counts.refusals += top.s_axil_bresp != 0;
    model->part(top.s_axil_bready);
}

void signet_model_power_up(uint32_t seed, uint32_t stall_percent) {
    model.reset();
    model = std::make_unique<Model>(seed, std::min(stall_percent, 99u));
}

void signet_model_reset() { model->reset(); }

int signet_model_await_irq(uint32_t max_cycles) {
    for (; !model->top->irq_o && max_cycles; max_cycles--) model->tick();
    return model->top->irq_o;
}

void signet_model_zeroize_after(uint32_t cycles) {
    model->zeroize_at = model->counts.cycles + cycles;
}

void signet_model_store_key(const uint8_t seed[32], uint32_t alg, int lock) {
    signet_model_store_share(0, seed, alg, lock);
}

void signet_model_store_share(int share, const uint8_t seed[32], uint32_t alg, int lock) {
    Vsignet_axi& top = *model->top;
    top.key_share_i = share != 0;
    top.key_alg_i = alg & 0xf;
    for (uint8_t index = 0; index < 8; index++) {
        top.key_index_i = index;
        top.key_data_i = 0;
        for (int i = 0; i < 4; i++) top.key_data_i |= uint32_t{seed[4 * index + i]} << 8 * i;
        model->meet(top.key_valid_i, top.key_ready_o);
        model->part(top.key_valid_i);
    }
    top.key_lock_i = lock != 0;
    model->part(top.key_lock_i);
}

void signet_model_send(const uint8_t* packet, size_t len) {
    size_t sent = 0;
    do {
        Beat beat;
        for (int i = 0; i < 8 && sent < len; i++) {
            beat.data |= uint64_t{packet[sent++]} << 8 * i;
            beat.keep |= static_cast<uint8_t>(1 << i);
        }
        beat.last = sent == len;
        model->to_send.push_back(beat);
    } while (sent < len);
}

size_t signet_model_receive(uint8_t* bytes, size_t capacity) {
    size_t len = 0;
    for (; len < capacity && !model->received.empty(); model->received.pop_front())
        bytes[len++] = model->received.front();
    return len;
}

signet_model_counts_t signet_model_counts() { return model->counts; }
