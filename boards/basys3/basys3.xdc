# Pins of the Basys 3, revision B, as in Digilent's master constraints file.
set_property PACKAGE_PIN W5 [get_ports clk_i]
set_property PACKAGE_PIN U18 [get_ports reset_i]
set_property PACKAGE_PIN B18 [get_ports rx_i]
set_property PACKAGE_PIN A18 [get_ports tx_o]
set_property PACKAGE_PIN V17 [get_ports {switches_i[0]}]
set_property PACKAGE_PIN V16 [get_ports {switches_i[1]}]
set_property PACKAGE_PIN W16 [get_ports {switches_i[2]}]
set_property PACKAGE_PIN W17 [get_ports {switches_i[3]}]
set_property PACKAGE_PIN U16 [get_ports {leds_o[0]}]
set_property PACKAGE_PIN E19 [get_ports {leds_o[1]}]
set_property PACKAGE_PIN U19 [get_ports {leds_o[2]}]
set_property PACKAGE_PIN V19 [get_ports {leds_o[3]}]

# Each port is named, because open tools take no wildcards.
set_property IOSTANDARD LVCMOS33 [get_ports clk_i]
set_property IOSTANDARD LVCMOS33 [get_ports reset_i]
set_property IOSTANDARD LVCMOS33 [get_ports rx_i]
set_property IOSTANDARD LVCMOS33 [get_ports tx_o]
set_property IOSTANDARD LVCMOS33 [get_ports {switches_i[0]}]
set_property IOSTANDARD LVCMOS33 [get_ports {switches_i[1]}]
set_property IOSTANDARD LVCMOS33 [get_ports {switches_i[2]}]
set_property IOSTANDARD LVCMOS33 [get_ports {switches_i[3]}]
set_property IOSTANDARD LVCMOS33 [get_ports {leds_o[0]}]
set_property IOSTANDARD LVCMOS33 [get_ports {leds_o[1]}]
set_property IOSTANDARD LVCMOS33 [get_ports {leds_o[2]}]
set_property IOSTANDARD LVCMOS33 [get_ports {leds_o[3]}]

set_property CONFIG_VOLTAGE 3.3 [current_design]
set_property CFGBVS VCCO [current_design]

# With a PLL, Vivado derives the SoC's clock from this one.
create_clock -name clk -period 10.0 [get_ports clk_i]

# Every other pin is asynchronous, and each input has a synchronizer.
set_false_path -from [get_ports {reset_i rx_i switches_i[0] switches_i[1] switches_i[2] switches_i[3]}]
set_false_path -to [get_ports {tx_o leds_o[0] leds_o[1] leds_o[2] leds_o[3]}]
