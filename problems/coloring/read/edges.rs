//! Lists of edges: titles, a line of counts and a heading, each optional, and then an edge a row.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::table::Cell::{self, Empty, Real, Whole, Word};
use super::table::{COMMENT, MAX_HEAD, Row, are_labels};
use super::{Draft, InputError, MAX_VERTICES, Read};
use crate::problems::kit::picture::legible;

/// Headings of an edge's two ends. The second kind are also usual names of vertices.
const HEADINGS: [[&str; 2]; 2] = [
    ["source src origin from fromnodeid node1 nodea vertex1 id1", "start tail v1 u i"],
    ["target destination dest dst to tonodeid node2 nodeb vertex2 id2", "end head v2 v j"],
];

const HEADING: &str = "this line is a heading, or an edge; put `source target` in place of a \
    heading, or above the first edge";
const TITLE: &str = "this line is a title, or an edge or counts with a mistake; correct it, or \
    start a title with `# `";
const COLUMNS: &str = "name the two columns that hold an edge's ends `source` and `target`";
const WIDTH: &str = "expected rows of one width, `FROM TO` or `FROM TO WEIGHT`, or a square \
    matrix with any labels in one order; quote names with spaces, and put `source target …` above \
    other data; lists of neighbours and lone vertices are not read";
const SEPARATORS: &str = "this line and the first have different separators; use one, and quote \
    names that hold another";
const AGAIN: &str = "this heading starts another graph, or more of this one; split the file here, \
    or delete the line";
const MIXED: &str = "some vertices are numbers and some are names, or are not whole; delete a \
    line that is no edge, or put a letter before each number to make it a name";
const UNREADABLE: &str = "a name is not in UTF-8, or holds a terminal's codes; save plain UTF-8";
const LISTS: &str = "each row is an edge, or the neighbours of one vertex, which are not read; \
    for edges, put `source target` or `source target weight` above";
const THIRD: &str = "the third column is a weight, or 0 for no edge, whose lines are to be \
    deleted; for weights, put `source target weight` above";
const INDEX: &str = "the first column numbers the rows, or holds an end of each edge; put `row \
    source target` or `source target weight` above";

pub(super) fn read(rows: &mut [Row], is_counting: bool) -> Read<Draft> {
    let (above, is_headed) = match headed(rows)? {
        Some(above) => (above, true),
        None => (unheaded(rows)?, false),
    };
    let (head, mut edges) = (&rows[..above], &rows[above + usize::from(is_headed)..]);
    let (mut counts, titles): (Vec<_>, Vec<_>) = head.iter().partition(|row| is_counts(row));
    let is_numbered = edges.last().is_some_and(|row| matches!(row[0], Whole(_)));
    for row in titles {
        // `n = 5` may give the number of vertices.
        let is_count = row.iter().any(|cell| cell.word().matches('=').count() == 1);
        row.check(&[(is_count || is_numbered && !row.is_title(1), TITLE)])?;
    }
    if !is_headed && counts.is_empty() && starts_with_counts(edges)? {
        (counts, edges) = (vec![&edges[0]], &edges[1..]);
    }
    if !is_headed && counts.is_empty() {
        edges[0].check(&[(may_head_a_frame(edges), HEADING)])?;
    }
    check(edges, is_headed, counts.is_empty())?;
    let (declared, mut names) = (declared(&counts, edges)?, vertices(edges));
    let first = edges.first().unwrap_or(&rows[0]);
    first.check(&[(names.is_empty() && declared.is_none(), "no edge follows this heading")])?;
    let size = declared.map_or(names.len(), |size| size.try_into().unwrap_or(usize::MAX));
    let mut draft = Draft::new(rows[0].line, size)?;
    if !matches!(names.first(), Some(Whole(_))) {
        check_spelling(&names, edges)?;
    } else if let Some(missing) = gap(&names).filter(|_| declared.is_none()) {
        let why = format!(
            "no edge names {missing}, which is a lone vertex or none at all; a first line \
             `VERTICES EDGES` makes it one, and a letter before each number makes them names"
        );
        return Err(InputError::at(first.line, why));
    } else {
        let [has_zero, has_last] = [0, size as u64].map(|number| names.contains(&Whole(number)));
        // Matrix Market, whose line has three counts, numbers the vertices from 1.
        if !has_zero && !has_last && !is_counting && counts.iter().all(|row| row.len() < 3) {
            let why = format!(
                "no edge names 0 or {size}, so the vertices count from 0 or from 1; write this \
                 line as `p edge {size} {}`, and each edge as `e FROM TO`, counted from 1",
                edges.len()
            );
            return Err(InputError::at(counts.first().unwrap_or(&first).line, why));
        }
        names = (u64::from(!has_zero)..).take(size).map(Whole).collect();
    }
    let places: FxHashMap<_, _> = names.iter().zip(0..).collect();
    edges.iter().try_for_each(|row| draft.join(row.line, places[&row[0]], places[&row[1]]))?;
    Ok(draft)
}

fn ends(edges: &[Row]) -> impl Iterator<Item = &Cell> {
    edges.iter().flat_map(|row| row.iter().take(2))
}

fn has(edges: &[Row], vertex: &Cell) -> bool {
    ends(edges).any(|end| end == vertex)
}

/// In order of appearance, up to one more than the limit.
fn vertices(edges: &[Row]) -> Vec<Cell> {
    let mut seen = FxHashSet::default();
    ends(edges).filter(|end| seen.insert(*end)).take(MAX_VERTICES + 1).cloned().collect()
}

/// The first number from 1 that is not among `vertices`, though a larger one is.
fn gap<'a>(vertices: impl IntoIterator<Item = &'a Cell>) -> Option<u64> {
    let vertices = FxHashSet::from_iter(vertices);
    let Some(&&Whole(most)) = vertices.iter().max() else { return None };
    (1..most).find(|&number| !vertices.contains(&Whole(number)))
}

/// The fewest vertices that a line of counts can declare.
fn span(edges: &[Row]) -> u64 {
    let Some(Whole(most)) = ends(edges).max() else { return vertices(edges).len() as u64 };
    most.saturating_add(has(edges, &Whole(0)).into())
}

/// Whether there are `count` edges, perhaps listed in both directions.
fn number(edges: &[Row], count: u64) -> bool {
    let pairs =
        edges.iter().map(|row| [row.cell(0).min(row.cell(1)), row.cell(0).max(row.cell(1))]);
    let listed = edges.len() as u64;
    listed == count || listed / 2 == count && FxHashSet::from_iter(pairs).len() as u64 == count
}

fn is_counts(row: &Row) -> bool {
    row.len() <= 3 && row.iter().all(|cell| matches!(cell, Whole(_)))
}

/// Whether the heading of the column after the ends is missing, unnamed or that of weights.
fn is_weight(cell: &Cell) -> bool {
    matches!(cell, Empty | Whole(2))
        || ["weight", "w", "cost"].contains(&&*cell.word().to_lowercase())
}

/// The columns that [`HEADINGS`] pick. Names of vertices do so only where `last` has numbers.
pub(super) fn heading(row: &Row, last: &[Cell]) -> Option<[usize; 2]> {
    let plain =
        |cell: &Cell| cell.word().to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
    let cells: Vec<_> = row.iter().take(MAX_HEAD).map(plain).collect();
    let column =
        |words: &str| words.split(' ').find_map(|word| cells.iter().position(|it| it == word));
    let is_numbered = |at: &usize| matches!(last.get(*at), Some(Whole(_)));
    let [from, to] =
        HEADINGS.map(|[sure, usual]| column(sure).or(column(usual).filter(is_numbered)));
    Some([from?, to?])
}

/// The place of the heading, if there is one. The rows below it are cut down to their ends.
fn headed(rows: &mut [Row]) -> Read<Option<usize>> {
    let last = &rows[rows.len() - 1];
    let is_named = matches!(last[0], Word(_));
    // A data frame's heading is empty above the index, and numbers columns that have no names.
    let columns = |row: &Row| match &row[..] {
        [Empty, Word(_), Word(_), rest @ ..] | [Empty, Whole(0), Whole(1), rest @ ..]
            if rest.is_empty() || rest.len() == 1 && !is_named && is_weight(&rest[0]) =>
        {
            Some([1, 2])
        }
        [Whole(0), Whole(1)] | [Whole(0), Whole(1), Whole(2)]
            if row.line == 1 && is_named && last.cell(2).word().is_empty() =>
        {
            Some([0, 1])
        }
        _ => None,
    };
    let mut found = rows
        .iter()
        .zip(0..MAX_HEAD)
        .flat_map(|(row, at)| Some((at, heading(row, last).or(columns(row))?)));
    let Some((at, columns)) = found.next() else { return Ok(None) };
    let (head, edges) = rows.split_at_mut(at + 1);
    let (top, ends) = (&head[at], |row: &Row| columns.map(|at| row.cell(at).clone()));
    for row in edges.iter_mut() {
        let is_parted = top.separator != ' '
            && row.separator != top.separator
            && row.iter().any(|it| it.word().contains(top.separator));
        let is_again =
            columns.iter().all(|&at| matches!(top[at], Word(_)) && *row.cell(at) == top[at]);
        row.check(&[(is_parted, SEPARATORS), (row.len() > top.len(), WIDTH), (is_again, AGAIN)])?;
        row.is_cut &= columns.contains(&(row.len() - 1));
        row.cells = ends(row).into();
    }
    let is_edge = |row: &Row| {
        is_named && row.len() == top.len() && ends(row).iter().any(|end| has(edges, end))
    };
    top.check(&[(head[..at].iter().any(is_edge), HEADING)]).map(|()| Some(at))
}

/// How many rows stand above the edges: those of another width, and text above numbers.
fn unheaded(rows: &[Row]) -> Read<usize> {
    let (last, others) = (&rows[rows.len() - 1], &rows[..rows.len() - 1]);
    let is_text = |row: &Row, at| matches!(last[0], Whole(_)) && row.cell(at).number().is_none();
    let is_above = |row: &&Row| match row.len() == last.len() {
        true => is_text(row, 0) && is_text(row, 1),
        false => is_text(row, 0) || is_counts(row),
    };
    let above = others.iter().take(MAX_HEAD).take_while(is_above).count();
    let (first, rest) = (&rows[above], &rows[above + 1..]);
    let is_apart = |at| matches!(first.cell(at), Word(_)) && !has(rest, &first[at]);
    let is_names = is_apart(0) && is_apart(1) && first.cell(2).number().is_none();
    match rows[..above].iter().filter(|row| row.len() == last.len()).collect::<Vec<_>>()[..] {
        [] => first.check(&[(!rest.is_empty() && is_names, HEADING)])?,
        [top, ref more @ ..] => {
            top.check(&[(!more.is_empty(), HEADING), (!is_weight(top.cell(2)), COLUMNS)])?
        }
    }
    Ok(above)
}

/// Whether the first edge could be `0,1`, the heading of a data frame whose columns have no names.
/// It makes no difference if that edge comes again.
fn may_head_a_frame(edges: &[Row]) -> bool {
    let first = &edges[0];
    let is_again =
        |row: &Row| matches!(row[..], [Whole(0), Whole(1), ..] | [Whole(1), Whole(0), ..]);
    // Published lists have tabs too, but under comments.
    (matches!(first.separator, ',' | ';' | '|') || first.separator == '\t' && first.line == 1)
        && matches!(first[..], [Whole(0), Whole(1)] | [Whole(0), Whole(1), Whole(2)])
        && edges.len() > 1
        && !edges[1..].iter().any(is_again)
}

/// Whether a first row that is as wide as the rest gives their counts, and is not an edge.
fn starts_with_counts(rows: &[Row]) -> Read<bool> {
    let (first, rest) = (&rows[0], &rows[1..]);
    let (least, listed) = (span(rest), rest.len() as u64);
    let (vertices, edges) = match first[..] {
        [Whole(vertices), Whole(edges)] if listed > 0 || edges == 0 => (vertices, edges),
        // Matrix Market gives rows, columns and entries.
        [Whole(a), Whole(b), Whole(_)] => return Ok(a == b && least <= a),
        _ => return Ok(false),
    };
    let (is_loop, fits) = (vertices == edges, least <= vertices && number(rest, edges));
    // As an edge it would be a new one, and leave no number out.
    let is_new =
        least != vertices || !rest.iter().any(|row| first.iter().all(|it| row.contains(it)));
    let is_edge =
        is_new && ends(rest).all(|end| end.word().is_empty()) && gap(ends(rows)).is_none();
    let is_short = listed < edges && edges < vertices.saturating_mul(vertices);
    // Where the list ends whose counts are on a row.
    let end = |&at: &usize| {
        let [Whole(vertices), Whole(edges @ 1..)] = rows.get(at)?[..] else { return None };
        (span(rows[at + 1..].get(..edges as usize)?) <= vertices).then(|| at + 1 + edges as usize)
    };
    let counts = if std::iter::successors(Some(0), end).skip(2).last() == Some(rows.len()) {
        "the first of several graphs, which need a file each".into()
    } else if fits && !is_loop && is_edge {
        format!("{vertices} vertices and {edges} edges")
    } else if !fits && least <= vertices && (is_loop || is_short) {
        format!("{vertices} vertices and {edges} edges, though {listed} follow")
    } else if !fits && least <= edges && vertices == listed && !has(rest, &first[0]) && listed > 1 {
        "edges and of vertices, which go the other way round".into()
    } else {
        return Ok(fits);
    };
    let edit = "put a line `source target` below it for counts, or above it for an edge";
    let why = format!("this line is the counts of {counts}, or an edge from {vertices} to {edges}");
    Err(InputError::at(first.line, format!("{why}; {edit}")))
}

/// The number of vertices that the rows of counts declare, if they fit the edges.
fn declared(rows: &[&Row], edges: &[Row]) -> Read<Option<u64>> {
    let Some(first) = rows.first() else { return Ok(None) };
    let (least, listed) = (span(edges), edges.len() as u64);
    let why = match rows.iter().flat_map(|row| row.iter().cloned()).collect::<Vec<_>>()[..] {
        [Whole(count)] if count == listed && count < least => return Ok(None),
        [Whole(count)] if count == listed && count > least => {
            format!("this is the number of vertices, or of edges; write both, as `{least} {count}`")
        }
        [_, .., Whole(count)] if !number(edges, count) => {
            format!("as counts, this line promises {count} edges, but {listed} follow; or {WIDTH}")
        }
        [ref a, ref b, _, ref more @ ..] if a != b || !more.is_empty() => WIDTH.into(),
        [Whole(vertices), ..] if least <= vertices => return Ok(Some(vertices)),
        _ => format!("the edges need {least} vertices, which is more than this line promises"),
    };
    Err(InputError::at(first.line, why))
}

/// Refuses rows that are something else than edges, or may be.
fn check(edges: &[Row], is_headed: bool, is_uncounted: bool) -> Read<()> {
    let Some(first) = edges.first() else { return Ok(()) };
    let is_named = matches!(first[0], Word(_));
    for row in edges {
        let any = |test: &dyn Fn(&Cell) -> bool| test(row.cell(0)) || test(row.cell(1));
        let width = 2 + usize::from(row.cell(2).number().is_some());
        row.check(&[
            (
                row.separator != first.separator && any(&|it| it.word().contains(first.separator)),
                SEPARATORS,
            ),
            (row.is_cut && is_named && row.len() == 2, COMMENT),
            ([row.len(), first.len()] != [width; 2], WIDTH),
            (any(&|it| *it == Empty || it.word().ends_with(':')), WIDTH),
            (any(&|it| matches!(it, Real(_)) || matches!(it, Word(_)) != is_named), MIXED),
            (any(&|it| it.word().contains(['\u{fffd}', '\u{1b}'])), UNREADABLE),
        ])?;
    }
    let (firsts, thirds) = (edges.iter().map(|it| &it[0]), edges.iter().map(|it| it.cell(2)));
    // A list of neighbours belongs to its row's number, or to its first cell.
    let is_lists = edges.len() > 3 && (0..2).any(|from| are_mutual((from..).map(Whole), edges, 0))
        || first.len() == 3 && are_mutual(firsts.clone().cloned(), edges, 1);
    let range = [thirds.clone().min(), thirds.max()];
    let has_zero = range[0] == Some(&Whole(0)) && (is_uncounted || range[1] <= Some(&Whole(1)));
    // The ends of a path or a ring count up too. It is one if the other two columns make no graph.
    let is_path = edges.windows(2).all(|pair| pair[0][1] == pair[1][0])
        && (gap(edges.iter().flat_map(|row| &row[1..])).is_some()
            || edges.iter().any(|row| row.cell(1) == row.cell(2)));
    let is_indexed = !is_named && matches!(range[1], Some(Whole(_))) && are_labels(firsts);
    first.check(&[
        (!is_headed && is_lists, LISTS),
        (is_uncounted && is_indexed && !is_path, INDEX),
        (has_zero, THIRD),
    ])
}

/// Whether the cells of each row, from column `left`, are other owners whose rows hold its own.
fn are_mutual(owners: impl Iterator<Item = Cell>, rows: &[Row], left: usize) -> bool {
    let lists =
        FxHashMap::from_iter(owners.zip(rows.iter().map(|row| &row[left..])).take(MAX_VERTICES));
    let holds = |a, b| a != b && lists.get(a).is_some_and(|list| list.contains(b));
    lists.len() == rows.len() && lists.iter().all(|(a, list)| list.iter().all(|b| holds(b, a)))
}

/// No two names may look like one that is mistyped.
fn check_spelling(names: &[Cell], edges: &[Row]) -> Read<()> {
    let mut spellings = FxHashMap::default();
    let line = |name| edges.iter().find(|row| row.contains(name)).map_or(0, |row| row.line);
    for name in names {
        let plain: String = name.word().trim_end_matches('.').replace("**", "").nfkc().collect();
        // Single letters are told apart by case.
        let plain = if plain.chars().count() > 1 { plain.to_lowercase() } else { plain };
        if let Some(other) = spellings.insert(plain, name) {
            let ([a, b], at) = ([name, other].map(|it| legible(it.word())), line(other));
            let why = format!(
                "`{a}` and `{b}` on line {at} are one vertex spelled in two ways, or two \
                 vertices; spell them alike, or rename one"
            );
            return Err(InputError::at(line(name), why));
        }
    }
    Ok(())
}
