// Reset. Clearing the variables and the stack also erases any key from before it.
    .section .text.start
    .globl _start
_start:
    csrw mie, zero
    la t0, _start  // An exception restarts the program.
    csrw mtvec, t0
    la a0, __bss_start
    la a1, __bss_end
    call clear
    la a0, __stack_bottom
    la a1, __stack_top
    call clear
    mv sp, a1
    call main
1:  j 1b

1:  sw zero, 0(a0)
    addi a0, a0, 4
clear:
    bltu a0, a1, 1b
    ret
