/* A program that runs from RAM at ORIGIN_ADDRESS, with its stack at the top of RAM_BYTES. */
ENTRY(_start)
SECTIONS {
    . = ORIGIN_ADDRESS;
    .text : { KEEP(*(.text.start)) *(.text .text.*) }
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
    .data : { *(.data .data.* .sdata .sdata.*) }
    .bss (NOLOAD) : ALIGN(4) {
        __bss_start = .;
        *(.bss .bss.* .sbss .sbss.*)
        . = ALIGN(4);
        __bss_end = .;
    }
    __stack_top = RAM_BYTES;
    __stack_bottom = __stack_top - STACK_BYTES;
    /DISCARD/ : { *(.eh_frame*) }
}
ASSERT(SIZEOF(.data) == 0, "a reset does not reload RAM, so variables must start as zero")
ASSERT(__bss_end <= __stack_bottom, "the program does not fit in RAM")
