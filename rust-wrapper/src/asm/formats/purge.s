# Link-time optimisation joins the assembly of all crates, and another version of ours defines these again.

.purgem skye_code
.purgem skye_constants
.purgem skye_function
.purgem skye_object
.purgem skye_end
.purgem skye_unwind
.purgem skye_stack_in
.purgem skye_prologue
.purgem skye_allocated
.purgem skye_freed
.purgem skye_end_unwind
.purgem skye_address
.purgem skye_landed
.purgem skye_epilogue
.purgem skye_end_epilogue
