# Loads signet_basys3.bit into a board on the USB cable, where it stays until the power goes:
#
#     vivado -mode batch -source program.tcl
#
# Not yet run in Vivado.
cd [file dirname [file normalize [info script]]]

open_hw_manager
connect_hw_server
open_hw_target
set fpga [lindex [get_hw_devices xc7a35t*] 0]
set_property PROGRAM.FILE signet_basys3.bit $fpga
program_hw_devices $fpga
close_hw_manager
