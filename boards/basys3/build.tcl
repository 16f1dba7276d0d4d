# Builds signet_basys3.bit, in the folder that `signet soc export` wrote:
#
#     vivado -mode batch -source build.tcl
#
# Not yet run in Vivado.
cd [file dirname [file normalize [info script]]]

set list [open signet_basys3.f]
foreach source [read $list] {
    if {[file extension $source] eq ".sv"} {
        read_verilog -sv $source
    } else {
        read_verilog $source
    }
}
close $list
read_xdc basys3.xdc

# Vivado would only warn of a memory file that it cannot open, and build a SoC without firmware.
set_msg_config -id {Synth 8-4445} -new_severity ERROR
if {![file readable server.hex]} {
    error "server.hex is missing: run this in a folder from `signet soc export`"
}

synth_design -top signet_basys3 -part xc7a35tcpg236-1
opt_design
place_design
phys_opt_design
route_design
report_utilization -file utilization.txt
report_timing_summary -file timing.txt

foreach check {-setup -hold} {
    set slack [get_property SLACK [get_timing_paths $check]]
    if {$slack < 0} {
        error "The design misses its timing by [expr {-$slack}] ns: see timing.txt"
    }
}
write_bitstream -force signet_basys3.bit
