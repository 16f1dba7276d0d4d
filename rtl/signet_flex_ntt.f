ntt/signet_flex_ntt_pkg.sv
common/signet_delay.sv
common/signet_ram.sv
ntt/signet_flex_butterfly.sv
ntt/signet_flex_multiplier.sv
ntt/signet_flex_ntt.sv
ntt/signet_flex_schedule.sv
ntt/signet_flex_twiddles.sv
