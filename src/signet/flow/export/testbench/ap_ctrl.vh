  task run;
    reg moves;
    integer i;
    begin
      {op_i, alg_i, mode_i, context_len_i} = {op, alg, mode, context_len};
      {ap_start, m_axis_tready} = 2'b11;
      #1 while (ap_ready !== 1) cycle;
      cycle;
      {ap_start, s_axis_tvalid} = 2'b01;
      while (ap_done !== 1) begin
        s_axis_tdata = input_from(sent);
        s_axis_tlast = in_length - sent <= 8;
        s_axis_tkeep = s_axis_tlast ? ~(8'hff << in_length - sent) : 8'hff;
        #1 moves = s_axis_tvalid && s_axis_tready;
        for (i = 0; i < 8; i = i + 1)
          if (m_axis_tvalid && m_axis_tkeep[i]) take_output(m_axis_tdata >> 8 * i, 1);
        cycle;
        if (moves) {sent, s_axis_tvalid} = {sent + 32'd8, !s_axis_tlast};
      end
      {status, s_axis_tvalid} = {ap_return, 1'b0};
    end
  endtask
