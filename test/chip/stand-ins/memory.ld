/* The firmware in the RAM of QEMU's `virt` machine. */
ENTRY(rigStart)

SECTIONS
{
	. = 0x80000000;
	.text : { KEEP(*(.text.start)) *(.text .text.* .literal.* .iram1 .iram1.*) }
	.rodata : {
		*(.rodata .rodata.* .srodata .srodata.* .flash.* .irom*)
		. = ALIGN(4);
		rigConstructors = .;
		KEEP(*(SORT(.init_array.*) .init_array))
		rigConstructorsEnd = .;
		rigSystemInits = .;
		KEEP(*(SORT_BY_INIT_PRIORITY(.esp_system_init_fn.*)))
		rigSystemInitsEnd = .;
	}
	. = ALIGN(4096);
	rigFlashEnd = .;

	/* The stand-ins' own variables, apart from the firmware's, which come out of the chip's heap. */
	.rig : { *.stand-in.o(.data .data.* .sdata .sdata.* .sbss .sbss.* .bss .bss.*) }
	.data : {
		rigStaticData = .;
		rigRtcMemory = .;
		*(.rtc_noinit .rtc_noinit.*)
		rigRtcMemoryEnd = .;
		*(.data .data.* .dram1 .dram1.*)
		__global_pointer$ = . + 0x800;
		*(.sdata .sdata.*)
	}
	.tdata : ALIGN(16) { rigThreadData = .; *(.tdata .tdata.*) }
	.tbss : { *(.tbss .tbss.*) }
	.bss : { . += SIZEOF(.tbss); *(.sbss .sbss.* .bss .bss.* COMMON) rigStaticDataEnd = .; }

	. = ALIGN(4096) + 8192;
	rigStackTop = .;
	rigHeap = .;

	ASSERT(rigRtcMemoryEnd - rigRtcMemory <= 64, "the firmware keeps more in RTC memory than kRtcBytes in rig.h")

	/DISCARD/ : { *(.eh_frame .eh_frame_hdr .fini_array .fini_array.*) }
}
