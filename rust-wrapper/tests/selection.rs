//! Choosing a back end. The choice is process-wide and forbidding is final, so this is one test in a
//! process of its own.

use skye_crypto::{Backend, Context, Error, Key};

/// What the standard library's own detection says. That is right for any real CPU.
fn expected(backend: Backend) -> bool {
    #[cfg(all(
        target_arch = "x86_64",
        any(target_os = "linux", target_os = "macos", windows),
        not(skye_no_asm)
    ))]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("aes") {
        let vaes = is_x86_feature_detected!("vaes");
        match backend {
            Backend::Aesni => return true,
            Backend::Vaes => return vaes,
            Backend::Avx512 => return vaes && is_x86_feature_detected!("avx512bw"),
            _ => {}
        }
    }
    #[cfg(all(
        target_arch = "aarch64",
        any(target_os = "linux", target_os = "macos", windows),
        not(skye_no_asm)
    ))]
    if backend == Backend::Neon {
        return std::arch::is_aarch64_feature_detected!("aes");
    }
    backend == Backend::Portable
}

#[test]
fn choose_force_and_forbid() {
    let (key, context) = (Key::from_bytes(&[1; 16]), Context::from_bytes(&[2; 32]));
    let stream = skye_specs::fexp::fexp([1; 16], [2; 32], 2000 * Backend::ALL.len());
    let mut out = [0; 2000];
    key.expand(&context, &mut out);
    assert_eq!(
        out,
        stream[..2000],
        "the first call, which makes the choice"
    );
    let fastest = *Backend::ALL
        .iter()
        .find(|&&backend| expected(backend))
        .unwrap();
    assert_eq!(Backend::active(), fastest);

    // One reader carries on from back end to back end.
    let mut reader = key.reader(&context);
    for (&backend, piece) in Backend::ALL.iter().zip(stream.chunks(2000)) {
        assert_eq!(backend.is_available(), expected(backend));
        let before = Backend::active();
        let after = if expected(backend) {
            (Ok(()), backend)
        } else {
            eprintln!("this machine cannot run {backend}, so no test covers it here");
            (Err(Error::BackendUnavailable(backend)), before)
        };
        assert_eq!((backend.force(), Backend::active()), after);
        reader.fill(&mut out).unwrap();
        assert_eq!(out, piece);
    }

    assert_eq!(Backend::active(), Backend::Portable);
    if fastest.is_proved() {
        assert_eq!(
            (Backend::require_proved(), Backend::active()),
            (Ok(()), fastest)
        );
        let mut proved = Backend::ALL.iter().filter(|backend| backend.is_proved());
        let slowest = *proved.rfind(|&&backend| expected(backend)).unwrap();
        slowest.force().unwrap();
        assert_eq!(
            Backend::Portable.force(),
            Err(Error::BackendForbidden(Backend::Portable))
        );
        assert_eq!(
            (Backend::require_proved(), Backend::active()),
            (Ok(()), slowest)
        );
    } else {
        assert_eq!(Backend::require_proved(), Err(Error::NoProvedBackend));
        assert_eq!(Backend::Portable.force(), Ok(()));
    }
}
