  task access(input write, input [11:0] address, input [31:0] data);
    begin
      {s_apb_psel, s_apb_pwrite, s_apb_pstrb} = {1'b1, write, {4{write}}};
      {s_apb_paddr, s_apb_pwdata} = {address, data};
      cycle;
      s_apb_penable = 1;
      #1 while (s_apb_pready !== 1) cycle;
      read_data = s_apb_prdata;
      cycle;
      {s_apb_psel, s_apb_penable} = 0;
    end
  endtask
