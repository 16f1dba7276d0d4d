  task access(input write, input [11:0] address, input [31:0] data);
    begin
      {s_axil_awaddr, s_axil_araddr, s_axil_wdata, s_axil_wstrb} = {address, address, data, 4'hf};
      {s_axil_awvalid, s_axil_wvalid, s_axil_arvalid} = {write, write, !write};
      {s_axil_bready, s_axil_rready} = 2'b11;
      #1 while ((write ? s_axil_awready : s_axil_arready) !== 1) cycle;
      cycle;
      {s_axil_awvalid, s_axil_wvalid, s_axil_arvalid} = 0;
      while ((write ? s_axil_bvalid : s_axil_rvalid) !== 1) cycle;
      read_data = s_axil_rdata;
      cycle;
    end
  endtask
