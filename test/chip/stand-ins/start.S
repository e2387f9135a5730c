/* What C cannot say: the entry, the trap vector, a semihosting call and a switch of tasks. */
#define kPmpTopOfRange 0x08
#define kPmpLocked 0x80
#define kPmpRead 0x01
#define kPmpExecute 0x04
#define kInterruptsEnable 0x08
#define kTrapFrameBytes 112

	.section .text.start, "ax"
	.global rigStart
rigStart:
	.option push
	.option norelax
	la gp, __global_pointer$
	.option pop
	la sp, rigStackTop
	la tp, rigThreadData
	la t0, trapVector
	csrw mtvec, t0
	/* Code and constants are in flash on the chip, where a store is a fault. */
	la t0, rigFlashEnd
	srli t0, t0, 2
	csrw pmpaddr1, t0
	la t0, rigStart
	srli t0, t0, 2
	csrw pmpaddr0, t0
	li t0, (kPmpLocked | kPmpTopOfRange | kPmpRead | kPmpExecute) << 8
	csrw pmpcfg0, t0
	csrs mstatus, kInterruptsEnable
	j boot

	/* Stores or loads each of `names`, in turn from `base`. */
	.macro registers operation, base, names:vararg
	.set offset, 0
	.irp register, \names
	\operation \register, offset(\base)
	.set offset, offset + 4
	.endr
	.endm

#define kCalleeSaved s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
#define kCallerSaved ra, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7

	/* On the boot stack, which is free by now, so that no task's peak is touched. */
	.text
	.balign 4
trapVector:
	csrw mscratch, sp
	la sp, rigStackTop - kTrapFrameBytes
	registers sw, sp, kCalleeSaved, kCallerSaved
	csrr a0, mcause
	csrr a1, mepc
	csrr a2, mtval
	mv a3, sp
	call trap
	registers lw, sp, kCalleeSaved, kCallerSaved
	csrr sp, mscratch
	mret

	/* QEMU knows the call by these three instructions, uncompressed and in one page. */
	.balign 16
	.global semihost
semihost:
	.option push
	.option norvc
	slli zero, zero, 0x1f
	ebreak
	srai zero, zero, 7
	.option pop
	ret

	.global switchRegisters
switchRegisters:
	registers sw, a0, ra, sp, kCalleeSaved
	registers lw, a1, ra, sp, kCalleeSaved
	ret
