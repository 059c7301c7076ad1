//! What a path in a file stands for.

use super::ir::Name;
use super::{ProtocolFile, Result};
use std::collections::HashMap;
use std::path::PathBuf;
use syn::UseTree;

/// What Rust has in scope everywhere. To import or define one of these would change its meaning.
const PRELUDE: &str = "bool u8 u64 usize Option Some None Result Ok Err";

/// The crates whose items prelude/library.txt may declare.
const CRATES: [&str; 4] = ["alloc", "core", "skye_primitives", "zeroize"];

pub enum Target {
    /// An item of a protocol, with a variant's name if one follows.
    Own(Name, Option<String>),
    /// The last two segments of a path into the library.
    Library(Name),
}

pub struct File {
    pub path: PathBuf,
    protocol: String,
    /// The whole path of each name in scope.
    scope: HashMap<String, Vec<String>>,
    /// After `use super::*`, any other name is an item of the protocol.
    sees_protocol: bool,
}

impl File {
    pub fn new(source: &ProtocolFile) -> Self {
        let built_in = |name: &str| (name.to_owned(), vec!["core".to_owned(), name.to_owned()]);
        Self {
            path: source.path.clone(),
            protocol: source.protocol.clone(),
            scope: PRELUDE.split(' ').map(built_in).collect(),
            sees_protocol: false,
        }
    }

    fn add(&mut self, at: &syn::Ident, path: Vec<String>) -> Result<()> {
        let name = path.last().cloned().unwrap_or_default();
        match self.scope.insert(name.clone(), path) {
            None if !name.starts_with("r#") => Ok(()),
            _ => self.refuse(at, format!("a second meaning for `{name}`")),
        }
    }

    pub fn define(&mut self, ident: &syn::Ident) -> Result<Name> {
        self.add(ident, vec!["super".to_owned(), ident.to_string()])?;
        Ok(Name::new(&self.protocol, &ident.to_string()))
    }

    pub fn import(&mut self, mut path: Vec<String>, tree: &UseTree) -> Result<()> {
        match tree {
            UseTree::Path(more) => {
                path.push(more.ident.to_string());
                self.import(path, &more.tree)
            }
            UseTree::Name(leaf) => {
                path.extend((leaf.ident != "self").then(|| leaf.ident.to_string()));
                self.add(&leaf.ident, path)
            }
            UseTree::Group(group) => {
                (group.items.iter()).try_for_each(|tree| self.import(path.clone(), tree))
            }
            UseTree::Glob(_) if path == ["super"] => {
                self.sees_protocol = true;
                Ok(())
            }
            _ => self.refuse(tree, "a `use` with `as`, or with `*` apart from `super::*`"),
        }
    }

    /// Only its last segment may have generic arguments, which are the caller's to read.
    pub fn resolve(&self, path: &syn::Path) -> Result<Target> {
        let mut segments = path.segments.iter().map(|part| part.ident.to_string());
        let first = segments.next().and_then(|first| {
            let known = self.scope.get(&first).cloned();
            known.or_else(|| self.sees_protocol.then(|| vec!["super".to_owned(), first]))
        });
        let plain = (path.segments.iter().rev().skip(1)).all(|part| part.arguments.is_none());
        let whole: Vec<_> = first.iter().flatten().cloned().chain(segments).collect();
        let own = |protocol, item: &String, variant: &[String]| {
            Target::Own(Name::new(protocol, item), variant.first().cloned())
        };
        Ok(match &whole[..] {
            _ if first.is_none() || !plain || path.leading_colon.is_some() => {
                return self.refuse(path, "a path that starts with no name in scope");
            }
            [root, item, rest @ ..] if root == "super" && rest.len() < 2 => {
                own(&self.protocol, item, rest)
            }
            [root, protocol, item, rest @ ..] if root == "crate" && rest.len() < 2 => {
                own(protocol, item, rest)
            }
            [.., space, item] if CRATES.contains(&&*whole[0]) => {
                Target::Library(Name::new(space, item))
            }
            _ => return self.refuse(path, "this path"),
        })
    }
}
