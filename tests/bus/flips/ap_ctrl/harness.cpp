// signet_ap_ctrl, used by a caller that believes the first ap_done.

#include "campaign.hpp"

class Block : public signet::Testbench {
public:
    void reset() {
        top.m_axis_tready = 1;
        cycle();
        top.ap_rst_n = 1;
    }

    // The caller may read ap_return with ap_done, or later, since it is held.
    int verify() override {
        top.ap_start = top.s_axis_tvalid = 0;
        for (int i = 0; i < 3; ++i) cycle();
        top.op_i = kVerify;
        top.mode_i = kSwallow;
        top.context_len_i = static_cast<uint8_t>(case_.context_len);
        top.ap_start = 1;
        send();
        for (int patience = 0; patience < 100; ++patience) {
            const Seen seen = cycle();
            if (seen.ready || seen.done) top.ap_start = 0;
            if (seen.done) return cycle().status == kOk || cycle().status == kOk ? kOk : seen.status;
        }
        return 0;
    }

private:
    struct Seen {
        bool ready, done;
        uint8_t status;
    };

    Seen cycle() {
        settle(top.ap_clk);
        const Seen seen{top.ap_ready != 0, top.ap_done != 0, top.ap_return};
        edge(top.ap_clk);
        return seen;
    }
};

SIGNET_EXPORT void campaign(const Case* tried, Outcome* outcome) {
    *outcome = Block::campaign<Block>(*tried);
}
