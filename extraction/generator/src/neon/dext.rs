//! DExt with Skye's refusals, as in `jasmin/common/dext.jinc`, in general registers.
//!
//! The samples are at `x1`. `x3` is the status, and `x4` and `x5` are the key's high and low half.

use crate::text::Text;

const ACCEPTED: u8 = 0;
const SAMPLE_COUNT: u8 = 1;
const ZERO_SAMPLE: u8 = 2;
const REPEATED_SAMPLE: u8 = 3;

/// The XOR of the words at `offset` in these samples.
fn word(text: &mut Text, dst: usize, samples: &[usize], offset: usize) {
    for (index, sample) in samples.iter().enumerate() {
        let register = if index == 0 { dst } else { 11 };
        op!(text, "ldur x{register}, [x1, #{}]", 32 * sample + offset);
        if index > 0 {
            op!(text, "eor x{dst}, x{dst}, x11");
        }
    }
}

/// Makes `x6` the status if the XOR of these samples is zero.
fn refuse_if_zero(text: &mut Text, samples: &[usize]) {
    word(text, 9, samples, 0);
    for offset in [8, 16, 24] {
        word(text, 10, samples, offset);
        op!(text, "orr x9, x9, x10");
    }
    op!(text, "cmp x9, #0");
    op!(text, "csel x3, x6, x3, eq");
}

/// Zero samples are looked for last, so that their cause wins.
fn check_samples(text: &mut Text, count: usize) {
    op!(text, "movz x3, #{ACCEPTED}");
    op!(text, "movz x6, #{REPEATED_SAMPLE}");
    for i in 0..count {
        (0..i).for_each(|j| refuse_if_zero(text, &[j, i]));
    }
    op!(text, "movz x6, #{ZERO_SAMPLE}");
    (0..count).for_each(|i| refuse_if_zero(text, &[i]));
}

/// `lsb_64(D_(i + 1) ^ D_(i + 2))`
fn difference(text: &mut Text, dst: usize, i: usize) {
    word(text, dst, &[i, i + 1], 1);
}

pub fn dext(text: &mut Text) {
    let [three, four, finish] = text.labels();
    for (count, label) in [(3, three), (4, four)] {
        op!(text, "cmp x2, #{count}");
        text.jump("b.eq", label);
    }
    op!(text, "movz x3, #{SAMPLE_COUNT}");
    op!(text, "movz x4, #0");
    op!(text, "movz x5, #0");
    text.jump("b", finish);

    text.place(three);
    check_samples(text, 3);
    difference(text, 4, 0);
    difference(text, 5, 1);
    text.jump("b", finish);

    // Of the middle 43 bits, 21 go into the high half and 22 into the low.
    text.place(four);
    check_samples(text, 4);
    difference(text, 4, 0);
    difference(text, 9, 1);
    difference(text, 5, 2);
    op!(text, "lsl x4, x4, #21");
    op!(text, "lsl x10, x9, #21");
    op!(text, "lsr x10, x10, #43");
    op!(text, "orr x4, x4, x10");
    op!(text, "lsl x9, x9, #42");
    op!(text, "lsl x5, x5, #22");
    op!(text, "lsr x5, x5, #22");
    op!(text, "orr x5, x5, x9");

    text.place(finish);
    op!(text, "movz x6, #0");
    op!(text, "cmp x3, #{ACCEPTED}");
    for (half, offset) in [(4, 0), (5, 8)] {
        op!(text, "csel x{half}, x{half}, x6, eq");
        op!(text, "rev x{half}, x{half}");
        op!(text, "stur x{half}, [x0, #{offset}]");
    }
    op!(text, "add x0, x3, #0");
}
