//! A benchmark as one HTML page that loads nothing else.

use svg::node::Text;

use crate::bench::table::Table;

const STYLE: &str = "\
body { font: 15px/1.5 system-ui, sans-serif; color: #22272e; background: #fff;
  max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
pre { background: #f4f5f7; padding: .8rem 1rem; overflow-x: auto }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .1rem 1.5rem }
dt, figure p { color: #59626c }
dd { margin: 0; overflow-wrap: anywhere }
figure { margin: 2rem 0; overflow-x: auto }
figure svg { max-width: 100%; min-width: 40rem; height: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
caption { text-align: left; font-weight: bold; font-size: 18px; padding-bottom: .4rem }
th, td { text-align: left; padding: .2rem .8rem; border-bottom: 1px solid #c9ced4 }
tbody tr:hover { background: #f4f5f7 }
.number { text-align: right; white-space: nowrap }
";

/// The `facts` are names and values, such as the version, and the `figures` are tables and plots.
pub(super) fn html(
    command: &str,
    facts: &[(&str, String)],
    figures: impl Iterator<Item = String>,
) -> String {
    let command = Text::new(command);
    let mut page = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n\
         <title>{command}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n\
         <h1>Benchmark</h1>\n<pre>{command}</pre>\n<dl>\n"
    );
    for (name, value) in facts {
        page += &format!("<dt>{}</dt><dd>{}</dd>\n", Text::new(*name), Text::new(value));
    }
    page += "</dl>\n";
    for figure in figures {
        page += &format!("<figure>\n{figure}</figure>\n");
    }
    page + "</body>\n</html>\n"
}

pub(super) fn table(caption: &str, note: Option<&str>, Table { header, rows }: &Table) -> String {
    let is_numeric = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        let numbers = cells
            .filter(|cell| cell.starts_with(|first: char| first.is_ascii_digit() || first == '-'));
        2 * numbers.count() >= rows.len()
    };
    let numeric: Vec<_> = (0..header.len()).map(is_numeric).collect();
    let row = |tag: &str, cells: &[String]| {
        let cells = cells.iter().zip(&numeric).map(|(cell, &is_numeric)| {
            let class = if is_numeric { " class=\"number\"" } else { "" };
            format!("<{tag}{class}>{}</{tag}>", Text::new(cell))
        });
        format!("<tr>{}</tr>\n", cells.collect::<String>())
    };
    let body: String = rows.iter().map(|cells| row("td", cells)).collect();
    let note = note.map(|note| format!("<p>{}</p>\n", Text::new(note)));
    format!(
        "<table>\n<caption>{}</caption>\n<thead>\n{}</thead>\n<tbody>\n{body}</tbody>\n</table>\n{}",
        Text::new(caption),
        row("th", header),
        note.unwrap_or_default(),
    )
}
