/* A bare program for an emulator. The link defines FLASH_START and RAM_START. */
SECTIONS {
  .text FLASH_START : { KEEP(*(.vectors)) *(.text*) *(.rodata*) *(.data.rel.ro*) }
  /* Built as position-independent code, the library has constants here. */
  .templates : { *libcurve9767.a:(.data) }
  .got : { got_start = .; *(.got.plt) *(.got) }
  /* An emulator's RAM starts as zeros, and nothing copies initial values to it. */
  .bss RAM_START (NOLOAD) : { *(.bss*) *(COMMON) }
  .data : { *(.data*) }
  ASSERT(SIZEOF(.data) == 0, "a writable global has an initial value")
  /DISCARD/ : { *(.ARM.exidx*) }
  stack_top = RAM_START + 0x40000;
}
