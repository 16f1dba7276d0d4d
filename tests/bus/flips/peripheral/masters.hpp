// One access on each bus, by a master that ignores errors. A macro chooses the bus.
// It is a part of the class Peripheral.

#if defined(BUS_axi)

// It holds each VALID until its READY, and believes the first response.
uint32_t access(bool write, uint32_t offset, uint32_t value) {
    top.s_axil_bready = top.s_axil_rready = 1;
    top.s_axil_awaddr = top.s_axil_araddr = offset & 0xfff;
    top.s_axil_wdata = value;
    top.s_axil_wstrb = 0xf;
    top.s_axil_awvalid = top.s_axil_wvalid = write;
    top.s_axil_arvalid = !write;
    bool taken = false, answered = false;
    uint32_t data = 0;
    for (int patience = 0; patience < kPatience && !(taken && answered); ++patience) {
        settle(top.clk_i);
        if (!answered) data = top.s_axil_rdata;
        taken |= write ? top.s_axil_awready : top.s_axil_arready;
        answered |= write ? top.s_axil_bvalid : top.s_axil_rvalid;
        edge(top.clk_i);
        if (taken) top.s_axil_awvalid = top.s_axil_wvalid = top.s_axil_arvalid = 0;
    }
    return data;
}

#else

// Runs up to the edge that ends the access, and returns the data of that cycle.
template <typename Answered>
uint32_t await(Answered answered, const IData& bus) {
    uint32_t data = 0;
    bool ended = false;
    for (int patience = 0; patience < kPatience && !ended; ++patience) {
        settle(top.clk_i);
        ended = answered();
        data = bus;
        edge(top.clk_i);
    }
    hung_ |= !ended;
    return data;
}

#endif

#if defined(BUS_wishbone)

uint32_t access(bool write, uint32_t offset, uint32_t value) {
    top.wb_cyc_i = top.wb_stb_i = 1;
    top.wb_we_i = write;
    top.wb_sel_i = 0xf;
    top.wb_adr_i = offset >> 2 & 0x3ff;
    top.wb_dat_i = value;
    const uint32_t data = await([&] { return top.wb_ack_o || top.wb_err_o; }, top.wb_dat_o);
    top.wb_cyc_i = top.wb_stb_i = 0;
    return data;
}

#elif defined(BUS_apb)

uint32_t access(bool write, uint32_t offset, uint32_t value) {
    top.s_apb_psel = 1;
    top.s_apb_pwrite = write;
    top.s_apb_pstrb = 0xf;
    top.s_apb_paddr = offset & 0xfff;
    top.s_apb_pwdata = value;
    cycle();
    top.s_apb_penable = 1;
    const uint32_t data = await([&] { return top.s_apb_pready != 0; }, top.s_apb_prdata);
    top.s_apb_psel = top.s_apb_penable = 0;
    return data;
}

#elif defined(BUS_ahb)

// While no data phase of this slave's runs, HREADY is another's.
uint32_t access(bool write, uint32_t offset, uint32_t value) {
    top.s_ahb_hsel = top.s_ahb_hready = 1;
    top.s_ahb_htrans = top.s_ahb_hsize = 2;
    top.s_ahb_hwrite = write;
    top.s_ahb_haddr = offset & 0xfff;
    cycle();
    top.s_ahb_htrans = 0;
    top.s_ahb_hwdata = value;
    return await([&] { return top.s_ahb_hreadyout != 0; }, top.s_ahb_hrdata);
}

#endif
