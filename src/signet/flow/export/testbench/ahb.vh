  task access(input write, input [11:0] address, input [31:0] data);
    begin
      {s_ahb_hsel, s_ahb_hready, s_ahb_htrans, s_ahb_hsize} = {2'b11, 2'b10, 3'b010};
      {s_ahb_hwrite, s_ahb_haddr} = {write, address};
      cycle;
      {s_ahb_htrans, s_ahb_hwdata, s_ahb_hready} = {2'b00, data, s_ahb_hreadyout};
      while (s_ahb_hreadyout !== 1) cycle;
      {read_data, s_ahb_hready} = {s_ahb_hrdata, 1'b1};
      cycle;
    end
  endtask
