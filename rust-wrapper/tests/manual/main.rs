//! Links to and from the manual lead somewhere: in the repository and in rustdoc.
//!
//! These tests run git and cargo. The manual's programs are doctests of the crate.

mod page;

use page::Page;
use regex::Regex;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A set of files, by their paths from a root.
struct Tree {
    root: PathBuf,
    files: BTreeSet<String>,
}

impl Tree {
    fn listed_by(root: &Path, program: &str, arguments: &str) -> Self {
        let mut command = Command::new(program);
        let command = command.args(arguments.split(' ')).current_dir(root);
        let output = command.output().unwrap();
        assert!(output.status.success(), "{command:?}: {output:?}");
        let files = String::from_utf8(output.stdout).unwrap();
        let files = files.lines().filter(|file| root.join(file).is_file());
        Self {
            root: root.into(),
            files: files.map(String::from).collect(),
        }
    }

    fn repository() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        Self::listed_by(root, "git", "ls-files --cached --others --exclude-standard")
    }

    fn package() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        Self::listed_by(root, env!("CARGO"), "package --list --allow-dirty")
    }

    fn read(&self, file: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.root.join(file)).unwrap()).into()
    }

    fn ending(&self, suffix: &'static str) -> impl Iterator<Item = &String> {
        self.files.iter().filter(move |file| file.ends_with(suffix))
    }

    /// Whether `path` is a file, or a folder with one.
    fn has(&self, path: &str) -> bool {
        let mut files = self.files.iter();
        files.any(|file| Path::new(file).starts_with(path))
    }

    /// Whether `link`, on the page `from`, leads to a file and to a heading of it.
    fn resolves(&self, from: &str, link: &str) -> bool {
        let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
        let mut target: Vec<_> = from.split('/').collect();
        if !path.is_empty() {
            target.pop();
        }
        for part in path.split_terminator('/') {
            if part != ".." {
                target.push(part);
            } else if target.pop().is_none() {
                return false;
            }
        }
        let target = target.join("/");
        let has_anchor = || {
            Page::parse(&self.read(&target))
                .anchors
                .contains(&anchor.into())
        };
        self.has(&target) && (anchor.is_empty() || has_anchor())
    }

    /// What `find` reports of each file with that suffix, given its path and its text.
    fn faults(
        &self,
        suffix: &'static str,
        find: impl Fn(&str, &str) -> Vec<String>,
    ) -> Vec<String> {
        let mut faults = Vec::new();
        for file in self.ending(suffix) {
            let found = find(file, &self.read(file));
            faults.extend(found.iter().map(|fault| format!("{file}: {fault}")));
        }
        faults
    }

    fn dead_links(&self) -> Vec<String> {
        self.faults(".md", |file, text| {
            let links = Page::parse(text).links.into_iter();
            links.filter(|link| !self.resolves(file, link)).collect()
        })
    }
}

fn matches(pattern: &Regex, text: &str) -> Vec<String> {
    pattern.find_iter(text).map(|m| m.as_str().into()).collect()
}

#[track_caller]
fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn links_work_in_the_repository() {
    assert_none(&Tree::repository().dead_links());
}

/// They are copies, since a checkout on Windows has no symbolic links.
#[test]
fn each_package_has_the_licences() {
    let tree = Tree::repository();
    for package in ["primitives", "rust-wrapper", "specs"] {
        for file in ["LICENSE-APACHE", "LICENSE-MIT"] {
            assert_eq!(tree.read(&format!("{package}/{file}")), tree.read(file));
        }
    }
}

#[test]
fn the_readme_links_to_every_page() {
    let tree = Tree::repository();
    let links = Page::parse(&tree.read("README.md")).links;
    let pages = tree.ending(".md").filter(|file| file.starts_with("docs/"));
    let unlisted = pages.filter(|page| !links.contains(page));
    assert_none(&Vec::from_iter(unlisted.cloned()));
}

/// Only paths from the root count. One with a capitalised placeholder or a glob is passed over.
#[test]
fn the_files_that_pages_name_exist() {
    let tree = Tree::repository();
    let path = Regex::new(r"^([a-z-]+)/[\w./-]*$").unwrap();
    let built = |path: &str| {
        let mut git = Command::new("git");
        let git = git.args(["check-ignore", "--quiet", path]);
        git.current_dir(&tree.root).status().unwrap().success()
    };
    let missing = |code: &String| {
        let ours = path.captures(code).is_some_and(|path| tree.has(&path[1]));
        ours && !code.contains("NAME") && !tree.has(code) && !built(code)
    };
    let find = |_: &str, text: &str| Page::parse(text).code.into_iter().filter(missing).collect();
    assert_none(&tree.faults(".md", find));
}

#[test]
fn the_pages_that_code_names_exist() {
    let tree = Tree::repository();
    let page = Regex::new(r"\bdocs/[\w/-]+\.md(#[\w-]+)?").unwrap();
    assert_none(&tree.faults("", |_, text| {
        let pages = matches(&page, text).into_iter();
        pages
            .filter(|page| !tree.resolves("README.md", page))
            .collect()
    }));
}

/// Rustdoc checks links to items. It passes a link to a file, which its pages cannot reach.
#[test]
fn rustdoc_links_to_no_file() {
    let package = Tree::package();
    let link = Regex::new(r"(?m)^\s*//[/!].*\](\(|: )[^:)\s]*[./].*").unwrap();
    assert_none(&package.faults(".rs", |_, text| matches(&link, text)));
}

#[test]
fn each_kind_of_dead_link_is_found() {
    let live =
        "# Ann's `a_b`, v1.0\n[a](#anns-a_b-v10) [b](../in/page.md) [c](https://a.example) [d]";
    let dead = [
        "#anns",
        "other.md",
        "../../in/page.md",
        "/in/page.md",
        "pag",
    ];
    let links = dead.map(|link| format!("![a]({link}) ")).concat();
    let root = tempfile::tempdir().unwrap();
    fs::create_dir(root.path().join("in")).unwrap();
    let text = format!("{live}\n\n{links}[a][label] `[a](code)`");
    fs::write(root.path().join("in/page.md"), text).unwrap();
    let tree = Tree {
        root: root.path().into(),
        files: ["in/page.md".into()].into(),
    };
    let dead = dead.iter().chain(&["[label]"]);
    let dead = Vec::from_iter(dead.map(|link| format!("in/page.md: {link}")));
    assert_eq!(tree.dead_links(), dead);
}
