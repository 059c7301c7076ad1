//! The body of a `letfun`, and its layout.

/// The length beyond which a line is broken after a comma.
const WIDTH: usize = 110;

#[derive(Clone, PartialEq)]
pub enum Tree {
    /// An `Err` or a panic. In ProVerif it is the missing `else`.
    Fails,
    Gives(String),
    /// A name for a term.
    Let(String, String, Box<Tree>),
    /// Tests that exclude each other, as `if … then` or `let … in`. An empty one is a final `else`.
    Cases(Vec<(String, Tree)>),
}

/// The trees of some flaws, by name.
type Flawed<'a> = Vec<(&'a str, &'a Tree)>;

impl Tree {
    /// Leaves out a name that nothing uses. If its term could fail, that only adds runs.
    pub fn with_let(self, (name, term): (String, String)) -> Self {
        match self.mentions(&name) {
            true => Self::Let(name, term, self.into()),
            false => self,
        }
    }

    /// Leaves out the cases that fail.
    pub fn cases(mut cases: Vec<(String, Self)>) -> Result<Self, String> {
        cases.retain(|(_, tree)| *tree != Self::Fails);
        match cases.first() {
            None => Ok(Self::Fails),
            Some((test, _)) if test.is_empty() => Err("it succeeds only if a call fails".into()),
            Some(_) => Ok(Self::Cases(cases)),
        }
    }

    fn mentions(&self, name: &str) -> bool {
        let separates = |c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '\'';
        let has = |text: &str| text.split(separates).any(|word| word == name);
        match self {
            Self::Fails => false,
            Self::Gives(term) => has(term),
            Self::Let(_, term, rest) => has(term) || rest.mentions(name),
            Self::Cases(cases) => cases.iter().any(|(on, to)| has(on) || to.mentions(name)),
        }
    }

    /// This tree, with a test of `v` wherever a flaw's tree parts from it.
    pub fn merge(&self, flawed: Flawed) -> Self {
        let alike = |(_, tree): &(&str, &Self)| self.starts_like(tree);
        let (alike, parting): (Flawed, Flawed) = flawed.into_iter().partition(alike);
        let mut common = self.clone();
        let merged = self.branches().into_iter().enumerate().map(|(at, branch)| {
            let others = alike
                .iter()
                .map(|(flaw, tree)| (*flaw, tree.branches()[at]));
            branch.merge(others.collect())
        });
        match &mut common {
            Self::Fails | Self::Gives(_) => {}
            Self::Let(_, _, rest) => merged.for_each(|tree| **rest = tree),
            Self::Cases(cases) => cases.iter_mut().zip(merged).for_each(|(c, to)| c.1 = to),
        }
        if parting.is_empty() {
            return common;
        }
        let case = |(flaw, tree): (&str, &Self)| (format!("if v = {flaw} then"), tree.clone());
        let cases = parting.into_iter().map(case);
        Self::Cases(cases.chain([(String::new(), common)]).collect())
    }

    fn starts_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Let(a, x, _), Self::Let(b, y, _)) => (a, x) == (b, y),
            (Self::Cases(a), Self::Cases(b)) => a.iter().map(|c| &c.0).eq(b.iter().map(|c| &c.0)),
            _ => self == other,
        }
    }

    fn branches(&self) -> Vec<&Self> {
        match self {
            Self::Fails | Self::Gives(_) => Vec::new(),
            Self::Let(_, _, rest) => vec![rest],
            Self::Cases(cases) => cases.iter().map(|(_, tree)| tree).collect(),
        }
    }

    pub fn letfun(&self, head: &str) -> String {
        let mut text = String::new();
        line(0, &format!("letfun {head} ="), &mut text);
        self.write(1, &mut text);
        text + ".\n"
    }

    /// The last case is not indented, so that a row of checks reads from top to bottom.
    fn write(&self, depth: usize, out: &mut String) {
        match self {
            Self::Fails => {
                unreachable!("failing cases are left out, and failing functions refused")
            }
            Self::Gives(term) => line(depth, term, out),
            Self::Let(name, term, rest) => {
                line(depth, &format!("let {name} = {term} in"), out);
                rest.write(depth, out);
            }
            Self::Cases(cases) => {
                for (at, (test, tree)) in cases.iter().enumerate() {
                    let head = format!("{}{test}", if at == 0 { "" } else { ") else " });
                    if at + 1 == cases.len() {
                        line(depth, head.trim_end(), out);
                        tree.write(depth, out);
                    } else {
                        line(depth, &format!("{head} ("), out);
                        tree.write(depth + 1, out);
                    }
                }
            }
        }
    }
}

/// Starts a new line of `out`.
fn line(depth: usize, text: &str, out: &mut String) {
    let mut row = "  ".repeat(depth);
    for piece in text.split_inclusive(", ") {
        if row.len() + piece.len() > WIDTH && !row.trim().is_empty() {
            *out += &format!("\n{}", row.trim_end());
            row = "  ".repeat(depth + 2);
        }
        row += piece;
    }
    *out += &format!("\n{row}");
}

/// `f(a, b)`, or `f` if there are no arguments.
pub fn apply(function: &str, arguments: &[String]) -> String {
    match arguments {
        [] => function.to_owned(),
        _ => format!("{function}({})", arguments.join(", ")),
    }
}
