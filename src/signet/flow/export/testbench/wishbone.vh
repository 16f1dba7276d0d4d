  task access(input write, input [11:0] address, input [31:0] data);
    begin
      {wb_cyc_i, wb_stb_i, wb_we_i, wb_sel_i} = {2'b11, write, 4'hf};
      {wb_adr_i, wb_dat_i} = {address[11:2], data};
      #1 while ((wb_ack_o || wb_err_o) !== 1) cycle;
      read_data = wb_dat_o;
      cycle;
      {wb_cyc_i, wb_stb_i} = 0;
    end
  endtask
