# The macros of elf.s, for COFF.

.macro skye_code backend
	.pushsection .text$\backend,"xr"
.endm

.macro skye_constants backend
	.pushsection .rdata$\backend,"dr"
.endm

# Class 2 is external, and type 32 a function. A DLL exports only the symbols that rustc lists.
.macro skye_function name
	skye_object \name
	.def \name
	.scl 2
	.type 32
	.endef
.endm

.macro skye_object name
	.p2align 6
	.globl \name
.endm

# As in macho.s.
.macro skye_end name
\name\().end:
	nop
.endm

.macro skye_unwind name
	.seh_proc \name
	.seh_endprologue
.endm

# An entry of the function table has one frame register, so each stretch gets an entry of its own.
# The register may be a volatile one, since the exports call nothing.
.macro skye_stack_in name, register
	.seh_endproc
	.seh_proc \name
	.ifnc \register,%rsp
	.seh_setframe \register, 0
	.endif
	.seh_endprologue
.endm

.macro skye_prologue name
	.seh_proc \name
.endm

.macro skye_allocated bytes
	.seh_stackalloc \bytes
	.seh_endprologue
.endm

# On x86-64 the unwinder knows an epilogue by its instructions.
.macro skye_freed bytes
.endm

.macro skye_end_unwind
	.seh_endproc
.endm

.macro skye_address register, name
	adrp \register, \name
	add \register, \register, :lo12:\name
.endm

# On AArch64 each instruction of a prologue or an epilogue has one unwind code.
.macro skye_landed
	.seh_nop
.endm

.macro skye_epilogue
	.seh_startepilogue
.endm

.macro skye_end_epilogue bytes
	.seh_stackalloc \bytes
	.seh_endepilogue
.endm
