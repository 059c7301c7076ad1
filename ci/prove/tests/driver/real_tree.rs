//! Which of the project's own claims an edit makes stale, in a copy of the repository.

use std::collections::BTreeMap;
use std::fs;
use std::num::NonZeroUsize;

use skye_prove::files;
use skye_prove::inputs::{Inputs, is_locked};
use skye_prove::project::Project;
use skye_prove::tree::Tree;

use crate::fixture::{Fixture, repository};

struct Repository {
    copy: Fixture,
    inputs: BTreeMap<String, Inputs>,
}

impl Repository {
    fn new() -> Self {
        let (copy, inputs) = (Fixture::new(), BTreeMap::new());
        files::mirror(&repository(), &copy.path("."), &["*", "!fuzz"]).unwrap();
        let mut repository = Self { copy, inputs };
        assert!(repository.stale().len() > 100);
        repository
    }

    /// The claims whose inputs have changed since the last call.
    fn stale(&mut self) -> Vec<String> {
        let project = Project::open(&self.copy.path("."), NonZeroUsize::MIN).unwrap();
        let tree = Tree::open(&project.root).unwrap();
        let mut stale = Vec::new();
        for claim in project
            .manifest
            .claims
            .iter()
            .filter(|c| is_locked(&project, c))
        {
            let inputs = Inputs::of(&project, &tree, claim).unwrap();
            if self.inputs.insert(claim.id.clone(), inputs.clone()) != Some(inputs) {
                stale.push(claim.id.clone());
            }
        }
        stale.sort();
        stale
    }

    fn rewrite(&self, glob: &str, edit: impl Fn(String) -> String) {
        let paths = files::list(&self.copy.path("."), &[glob]).unwrap();
        assert!(!paths.is_empty(), "{glob}");
        for path in paths {
            self.copy.write(&path, &edit(self.copy.read(&path)));
        }
    }

    /// Moves a file or a folder, and mends the claims that name it.
    fn rename(&self, old: &str, new: &str) {
        files::create_parent(&self.copy.path(new)).unwrap();
        fs::rename(self.copy.path(old), self.copy.path(new)).unwrap();
        self.rewrite("**/claims.toml", |text| text.replace(old, new));
    }
}

#[test]
fn comments_moves_and_the_drivers_own_code_stale_nothing() {
    let mut tree = Repository::new();
    tree.rewrite("{specs,primitives}/**/*.rs", |text| {
        let text = text
            .replace("/// ", "/// New. ")
            .replace("//! ", "//! New. ");
        format!("// New.\n{text}")
    });
    tree.rewrite("specs/Cargo.toml", |text| text + "# New.\n");
    tree.rewrite("jasmin", |text| text + "// New.\n");
    let ocaml_like = "{proofs,proverif}/**/*.{ec,eca,pv,pvl,ocv,ocvl}";
    tree.rewrite(ocaml_like, |text| format!("(* New. *)\n{text}"));
    tree.rewrite("proofs/lean/**/*.lean", |text| text + "-- New.\n");
    tree.rewrite("ci/prove/src", |text| text + "fn new() {}\n");
    assert_eq!(tree.stale(), [""; 0]);

    tree.rename("proverif/munike/", "proverif/messaging/munike/");
    tree.rename("proverif/hypersc/kci.pv", "proverif/hypersc/insider.pv");
    tree.rename("proofs/cryptoverif/", "proofs/computational/");
    tree.rename("proofs/easycrypt/protocols", "proofs/easycrypt/algebra");
    tree.rename("proofs/easycrypt/Blocks.ec", "proofs/easycrypt/a/Blocks.ec");
    tree.rename("jasmin/common/tables.jinc", "jasmin/constants.jinc");
    tree.copy
        .edit("jasmin/common/all.jinc", "tables.jinc", "../constants.jinc");
    assert_eq!(tree.stale(), [""; 0]);
}

#[test]
fn a_constant_stales_exactly_the_claims_that_import_it() {
    let mut tree = Repository::new();
    let rust = "const NEW: u8 = 1;";
    for (path, constant, claims) in [
        ("specs/src/kdf.rs", rust, "specs-are-hacspec"),
        (
            "specs/Cargo.toml",
            "[new]",
            "generated-hax specs-are-hacspec",
        ),
        ("primitives/Cargo.toml", "[new]", "specs-are-hacspec"),
        (
            "rust-wrapper/src/asm/manifest.rs",
            rust,
            "generated-assembly isa-model-matches-arm-emulator isa-model-matches-avx512 isa-model-matches-cpu",
        ),
        (
            "specs/src/butterknife.rs",
            rust,
            "generated-hax generated-spec specs-are-hacspec",
        ),
        (
            "jasmin/vaes/vector.jinc",
            "param int NEW = 1;",
            "constant-time-vaes generated-assembly generated-jasmin-model safety-vaes speculative-vaes",
        ),
        (
            "proofs/easycrypt/protocols/MuDh.ec",
            "op new = 1.",
            "hypersc-correct mudh-agreement",
        ),
        (
            "proverif/ratchet/induction.pvl",
            "const new: nat.",
            "ratchet-exports ratchet-forward-secrecy ratchet-recovery ratchet-rollback-safe ratchet-vouchers",
        ),
        (
            "proofs/cryptoverif/hypersc/proof.ocvl",
            "param N.",
            "hypersc-cca hypersc-cca-controls",
        ),
        (
            "proofs/lean/X86/Syntax.lean",
            "def new := 1",
            "isa-model-matches-arm-emulator isa-model-matches-avx512 isa-model-matches-cpu",
        ),
        (
            "extraction/lean/Spec/Skye.lean",
            "def new := 1",
            "generated-spec",
        ),
    ] {
        tree.rewrite(path, |text| text + constant);
        assert_eq!(tree.stale().join(" "), claims, "{path}");
    }

    tree.copy.write("jasmin/new/skye.jazz", "");
    assert_eq!(
        tree.stale(),
        ["generated-assembly", "generated-jasmin-model"]
    );

    tree.rewrite("extraction/easycrypt/spec/SpecDExt.ec", |text| {
        text + "op new = 1."
    });
    let stale = tree.stale();
    for (id, imports) in [
        ("dext-bound", true),
        ("dext-equiv-vaes", true),
        ("mudh-agreement", false),
    ] {
        assert_eq!(stale.contains(&id.into()), imports, "{id}");
    }
}

#[test]
fn every_module_that_the_translator_reads_is_an_input_of_its_claim() {
    let mut tree = Repository::new();
    let source = tree.copy.read("extraction/translator/src/lib.rs");
    let (_, table) = source.split_once("const MODULES").unwrap();
    let (table, _) = table.split_once("\n];").unwrap();
    let modules = Vec::from_iter(table.split('"').skip(1).step_by(4));
    assert!(modules.contains(&"skye"), "{modules:?}");
    for module in modules {
        let path = format!("specs/src/{module}.rs");
        tree.rewrite(&path, |text| text + "const NEW: u8 = 1;");
        assert!(tree.stale().contains(&"generated-spec".into()), "{path}");
    }
}
