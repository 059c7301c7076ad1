//! On older CPUs the dependencies choose other code, which takes other amounts of stack.

use crate::support::rerun::{PLAIN_CPU, assert_passes_on, assert_passes_on_other_cpus};

#[test]
fn a_conversation_has_the_same_bytes_on_each() {
    assert_passes_on_other_cpus("formats::version_1_is_still_what_its_calls_send");
    assert_passes_on_other_cpus("formats::version_2_is_what_is_written_and_opens");
}

#[test]
#[cfg_attr(debug_assertions, ignore = "unoptimised code copies secrets freely")]
fn no_secret_is_left_without_avx2_and_aes() {
    assert_passes_on(
        PLAIN_CPU,
        "residue::no_step_of_a_conversation_leaves_a_secret",
    );
}
