  task run;
    reg moves;
    begin
      {cmd_op_i, cmd_alg_i, cmd_mode_i, cmd_context_len_i} = {op, alg, mode, context_len};
      {cmd_valid_i, out_ready_i} = 2'b11;
      #1 while (cmd_ready_o !== 1) cycle;
      cycle;
      {cmd_valid_i, in_valid_i} = 2'b01;
      while (done_o !== 1) begin
        in_data_i = input_from(sent);
        in_last_i = in_length - sent <= 8;
        in_bytes_i = in_last_i ? in_length - sent : 8;
        #1 moves = in_valid_i && in_ready_o;
        if (out_valid_o) take_output(out_data_o, out_last_o ? out_bytes_o : 8);
        cycle;
        if (moves) {sent, in_valid_i} = {sent + 32'd8, !in_last_i};
      end
      {status, in_valid_i} = {status_o, 1'b0};
    end
  endtask
