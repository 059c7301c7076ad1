import X86.Semantics
