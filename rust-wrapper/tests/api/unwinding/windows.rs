//! Single steps and backtraces on Windows, with the system's unwinder.

use super::{TRAP_FLAG, on_step};
use std::ptr::null_mut;
use windows_sys::Win32::Foundation::{EXCEPTION_BREAKPOINT, EXCEPTION_SINGLE_STEP};
use windows_sys::Win32::System::Diagnostics::Debug::{
    AddVectoredExceptionHandler, EXCEPTION_CONTINUE_EXECUTION, EXCEPTION_CONTINUE_SEARCH,
    EXCEPTION_POINTERS, RtlCaptureStackBackTrace,
};

unsafe extern "system" fn handler(exception: *mut EXCEPTION_POINTERS) -> i32 {
    // SAFETY: the system passes valid records.
    let (record, context) = unsafe {
        let pointers = &*exception;
        (&*pointers.ExceptionRecord, &mut *pointers.ContextRecord)
    };
    match record.ExceptionCode {
        // Windows reports the address of `int3` itself.
        EXCEPTION_BREAKPOINT => context.Rip += 1,
        EXCEPTION_SINGLE_STEP => {}
        _ => return EXCEPTION_CONTINUE_SEARCH,
    }
    let mut frames = [0_usize; 64];
    // SAFETY: the array has room for 64 addresses.
    let count = unsafe { RtlCaptureStackBackTrace(0, 64, frames.as_mut_ptr().cast(), null_mut()) };
    let again = on_step(context.Rip as usize, &frames[..count.into()]);
    context.EFlags = context.EFlags & !TRAP_FLAG | if again { TRAP_FLAG } else { 0 };
    EXCEPTION_CONTINUE_EXECUTION
}

pub fn catch_traps() {
    // SAFETY: the handler passes on all but traps, and no other test traps.
    assert!(!unsafe { AddVectoredExceptionHandler(1, Some(handler)) }.is_null());
}
