# The macros that the generated assembly uses for all that depends on the object format, here for ELF.
# `skye_stack_in` and `skye_freed` are for x86-64 alone.

# Opens a back end's section of code. `.popsection` closes it.
.macro skye_code backend
	.pushsection .text.\backend,"ax",%progbits
.endm

# The same for its read-only data.
.macro skye_constants backend
	.pushsection .rodata.\backend,"a",%progbits
.endm

# Stands before a function's label. The symbol starts a cache line, and no other binary sees it.
.macro skye_function name
	.p2align 6
	.globl \name
	.hidden \name
	.type \name, %function
.endm

# The same for data.
.macro skye_object name
	.p2align 6
	.globl \name
	.hidden \name
	.type \name, %object
.endm

# Follows a symbol's last byte, and tells the decoder where that is.
.macro skye_end name
	.size \name, . - \name
.endm

# Starts a function's unwind information, right after its label.
.macro skye_unwind name
	.cfi_startproc
.endm

# From here on, `register` points at the return address.
.macro skye_stack_in name, register
	.cfi_def_cfa \register, 8
.endm

# In place of `skye_unwind`, for a function whose frame has a fixed size.
.macro skye_prologue name
	.cfi_startproc
.endm

# Follows the instruction that makes that frame, and ends the prologue.
.macro skye_allocated bytes
	.cfi_adjust_cfa_offset \bytes
.endm

# Follows the instruction that gives it up, just before `ret`.
.macro skye_freed bytes
	.cfi_adjust_cfa_offset -\bytes
.endm

.macro skye_end_unwind
	.cfi_endproc
.endm

# The rest are for AArch64.

.macro skye_address register, name
	adrp \register, \name
	add \register, \register, :lo12:\name
.endm

# Follows a landing pad in the prologue.
.macro skye_landed
.endm

# These two stand around the instruction that gives up the frame.
.macro skye_epilogue
.endm

.macro skye_end_epilogue bytes
	.cfi_adjust_cfa_offset -\bytes
.endm
