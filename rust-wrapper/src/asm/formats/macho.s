# The macros of elf.s, for Mach-O.

.macro skye_code backend
	.pushsection __TEXT,__text,regular,pure_instructions
.endm

.macro skye_constants backend
	.pushsection __TEXT,__const
.endm

.macro skye_function name
	.p2align 6
	.globl \name
	.private_extern \name
.endm

.macro skye_object name
	skye_function \name
.endm

# A symbol has no size here. The `nop` keeps the label apart from the next symbol, whose name a
# profiler could lose otherwise.
.macro skye_end name
\name\().end:
	nop
.endm

.macro skye_unwind name
	.cfi_startproc
.endm

.macro skye_stack_in name, register
	.cfi_def_cfa \register, 8
.endm

.macro skye_prologue name
	.cfi_startproc
.endm

.macro skye_allocated bytes
	.cfi_adjust_cfa_offset \bytes
.endm

.macro skye_freed bytes
	.cfi_adjust_cfa_offset -\bytes
.endm

.macro skye_end_unwind
	.cfi_endproc
.endm

.macro skye_address register, name
	adrp \register, \name@PAGE
	add \register, \register, \name@PAGEOFF
.endm

.macro skye_landed
.endm

.macro skye_epilogue
.endm

.macro skye_end_epilogue bytes
	.cfi_adjust_cfa_offset -\bytes
.endm
