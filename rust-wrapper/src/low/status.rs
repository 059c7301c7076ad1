//! What `dext` returns, as in `jasmin/common/dext.jinc`.

pub(crate) const ACCEPTED: u64 = 0;
pub(crate) const SAMPLE_COUNT: u64 = 1;
pub(crate) const ZERO_SAMPLE: u64 = 2;
pub(crate) const REPEATED_SAMPLE: u64 = 3;
