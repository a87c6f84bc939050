//! Functions and expressions as trees.

use std::fmt;

pub struct Tree {
    pub label: String,
    pub branches: Vec<Tree>,
}

impl Tree {
    fn write(&self, f: &mut fmt::Formatter<'_>, indent: &str) -> fmt::Result {
        f.write_str(&self.label.replace('\n', &format!("\n{indent}")))?;
        for (at, branch) in self.branches.iter().enumerate() {
            let (stem, under) = if at + 1 < self.branches.len() { ("├─ ", "│  ") } else { ("└─ ", "   ") };
            write!(f, "\n{indent}{stem}")?;
            branch.write(f, &format!("{indent}{under}"))?;
        }
        Ok(())
    }
}

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, "")
    }
}
