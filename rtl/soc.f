soc/signet_soc_pkg.sv
soc/signet_axil_bridge.sv
soc/signet_baud.sv
soc/signet_main_memory.sv
soc/signet_soc.sv
soc/signet_system.sv
soc/signet_uart_rx.sv
soc/signet_uart_tx.sv
