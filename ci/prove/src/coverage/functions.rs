//! The crate's public functions, and its tests, read from the source.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use syn::visit::{self, Visit};

use crate::files;

const SOURCE: &str = "rust-wrapper/src/";
/// Those whose items a user names through the module.
const PUBLIC_MODULES: [&str; 5] = ["hazmat", "hypersc", "kemtls", "mudh", "session"];

#[derive(Default)]
pub struct Functions {
    /// As in `Key::expand` and `hypersc::seal`. Methods of traits and of macros are not seen.
    pub public: BTreeSet<String>,
    /// The files that have a test.
    pub tested: BTreeSet<String>,
    file: String,
    path: Vec<String>,
}

impl Functions {
    pub fn read(root: &Path) -> Result<Self> {
        let mut functions = Self::default();
        for file in files::list(root, &["{rust-wrapper,specs}/**/*.rs"])? {
            let syntax = syn::parse_file(&files::read(&root.join(&file))?).context(file.clone())?;
            let module = file.trim_start_matches(SOURCE).split(['/', '.']).next();
            let module = module.filter(|module| PUBLIC_MODULES.contains(module));
            functions.path = module.map(String::from).into_iter().collect();
            functions.file = file;
            functions.visit_file(&syntax);
        }
        Ok(functions)
    }

    fn note(&mut self, visibility: &syn::Visibility, name: &syn::Ident) {
        if matches!(visibility, syn::Visibility::Public(_)) && self.file.starts_with(SOURCE) {
            let path = [&self.path[..], &[name.to_string()]].concat();
            self.public.insert(path.join("::"));
        }
    }
}

impl Visit<'_> for Functions {
    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        self.note(&item.vis, &item.sig.ident);
        if item.attrs.iter().any(|attr| attr.path().is_ident("test")) {
            self.tested.insert(self.file.clone());
        }
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        if let syn::Type::Path(name) = &*item.self_ty
            && let Some(name) = name.path.segments.last()
        {
            self.path.push(name.ident.to_string());
            visit::visit_item_impl(self, item);
            self.path.pop();
        }
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        self.note(&item.vis, &item.sig.ident);
    }
}
