//! The command, on the real specifications.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn translator(dir: &Path, args: &[&Path]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_skye-translator"));
    command.current_dir(dir).args(args).output().unwrap()
}

fn files_in(dir: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(dir).unwrap().map(Result::unwrap)
}

#[test]
fn the_committed_translation_is_current() {
    let out = tempfile::tempdir().unwrap();
    assert!(translator(ROOT.as_ref(), &[out.path()]).status.success());
    for dir in ["easycrypt/spec", "lean/Spec", "lean/Spec/Shipped"] {
        let committed = Path::new(ROOT).join("extraction").join(dir);
        let fresh: Vec<_> = files_in(&out.path().join(dir)).collect();
        assert!(fresh.len() > 1);
        for file in fresh {
            let old = committed.join(file.file_name());
            let same = fs::read(&old).ok() == fs::read(file.path()).ok();
            assert!(same, "{} is stale: run `make generate`", old.display());
        }
    }
}

#[test]
fn a_refusal_in_the_last_module_writes_nothing() {
    let root = tempfile::tempdir().unwrap();
    for dir in ["specs/src", "specs/src/papers"] {
        let copy = root.path().join(dir);
        fs::create_dir_all(&copy).unwrap();
        for file in files_in(&Path::new(ROOT).join(dir)).filter(|file| file.path().is_file()) {
            fs::copy(file.path(), copy.join(file.file_name())).unwrap();
        }
    }
    fs::write(
        root.path().join("specs/src/general_kdf.rs"),
        "\nstruct Chain;\n",
    )
    .unwrap();

    let result = translator(root.path(), &["out".as_ref()]);
    assert_eq!(result.status.code(), Some(1));
    assert!(result.stderr.starts_with(b"specs/src/general_kdf.rs:2: "));
    assert!(!root.path().join("out").exists());
}

#[test]
fn misuse_is_explained() {
    let empty = tempfile::tempdir().unwrap();
    for args in [&[][..], &["--help".as_ref()]] {
        let result = translator(empty.path(), args);
        assert_eq!(result.status.code(), Some(2));
        assert!(result.stderr.starts_with(b"usage"));
    }
    let result = translator(empty.path(), &["out".as_ref()]);
    assert_eq!(result.status.code(), Some(1));
    assert!(result.stderr.starts_with(b"specs/src/block.rs: "));
}
