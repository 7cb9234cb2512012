//! A table of results, which prints in aligned columns.

use std::{fmt, iter};

pub(crate) struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    /// Each column has a name, and says whether it is shown.
    pub fn new<const N: usize>(
        columns: [(&str, bool); N],
        rows: impl Iterator<Item = [String; N]>,
    ) -> Self {
        let shown = |cells: [String; N]| {
            let cells = cells.into_iter().zip(columns);
            cells.filter_map(|(cell, (_, is_shown))| is_shown.then_some(cell)).collect()
        };
        Self {
            header: shown(columns.map(|(name, _)| name.into())),
            rows: rows.map(shown).collect(),
        }
    }

    /// Whether the column of this name holds words, which are aligned to the left.
    pub fn is_text(name: &str) -> bool {
        matches!(name, "instance" | "model" | "setting" | "kernel" | "status" | "reason")
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = || iter::once(&self.header).chain(&self.rows);
        let width = |at: usize| rows().map(|row| row[at].chars().count()).max();
        let widths: Vec<_> = (0..self.header.len()).filter_map(width).collect();
        for row in rows() {
            let cells = row.iter().zip(&widths).zip(&self.header).map(|((cell, width), name)| {
                let padding = " ".repeat(width - cell.chars().count());
                if Self::is_text(name) { format!("{cell}{padding}") } else { padding + cell }
            });
            writeln!(f, "{}", Vec::from_iter(cells).join("  ").trim_end())?;
        }
        Ok(())
    }
}
