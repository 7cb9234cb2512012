//! SVG, read back with an XML parser, and colour on a terminal.

use roxmltree::Document;

use super::{answer, run};

/// The visible text of a picture, which must be one well-formed document.
pub(super) fn texts(svg: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    assert!(document.root_element().has_tag_name(("http://www.w3.org/2000/svg", "svg")));
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap().trim().into()).collect()
}

fn count(svg: &str, tag: &str) -> usize {
    let document = Document::parse(svg).unwrap();
    document.descendants().filter(|node| node.has_tag_name(tag)).count()
}

fn says(svg: &str, start: &str) -> bool {
    texts(svg).iter().any(|text| text.starts_with(start))
}

#[test]
fn queens_stand_on_their_squares() {
    let svg = answer("solve queens 4 --limit 1 --format svg", "");
    let document = Document::parse(&svg).unwrap();
    let queens = document.descendants().filter(|node| node.has_tag_name("path"));
    let places: Vec<_> = queens.map(|node| node.attribute("transform").unwrap()).collect();
    assert_eq!(places.len(), 4);
    for (row, (place, column)) in places.iter().zip([1, 3, 0, 2]).enumerate() {
        let corner = format!("translate({} {})", 22 + 48 * column, 22 + 48 * row);
        assert!(place.starts_with(&corner), "{place}");
    }
}

#[test]
fn attacks_and_moves_are_drawn() {
    let checked = run("check queens --format svg", "2 4 1 4");
    assert_eq!((checked.status, count(&checked.out, "line")), (1, 1));
    assert!(says(&checked.out, "r2c4 and r4c4 share a column"));
    let repaired = answer("repair queens --format svg", "2 1 4 2 5");
    assert_eq!(count(&repaired, "polygon"), 1);
    assert!(says(&repaired, "move r1c2 to r1c3"));
}

#[test]
fn every_ending_gives_one_document() {
    for (arguments, input, status, queens, note) in [
        ("solve queens 6 --all", "", 0, 24, "6-queens"),
        ("solve queens", "4\n\n3\n\n5\n", 0, 9, "no solution"),
        ("solve queens 3", "", 0, 0, "no solution"),
        ("solve queens 9 --all", "", 2, 900, "partial"),
        ("check queens", "2 4 1 3\n\nQ.\n?\n", 2, 4, "partial"),
        ("solve queens 60 --var-order input --time-limit 20ms", "", 3, 0, "partial"),
    ] {
        let run = run(&format!("{arguments} --format svg"), input);
        assert_eq!((run.status, count(&run.out, "path")), (status, queens), "{arguments}");
        assert!(says(&run.out, note), "{arguments}");
        assert_eq!(says(&run.out, "partial"), status > 1, "{arguments}");
    }
    let refused = run("solve queens --format svg", "?");
    assert_eq!((refused.status, &*refused.out), (2, ""));
}

#[test]
fn a_huge_board_gives_a_small_picture() {
    let diagonal = |size| (1..=size).map(|column| format!("{column} ")).collect::<String>();
    let checked = run("check queens --format svg", &diagonal(10_000));
    assert!(checked.out.len() < 1 << 20);
    assert!(says(&checked.out, "only 1000 attacks"));
    let refused = run("check queens --format svg", &diagonal(10_001));
    assert!(refused.err.contains("up to 10000 wide"), "{}", refused.err);
}

#[test]
fn titles_stay_text() {
    let puzzle = "title \"</svg><script>&amp;]]>\u{1b}[2J\u{ffff}\t♛\"\nrows\n1\ncolumns\n1\n";
    let title = "</svg><script>&amp;]]>\u{fffd}[2J\u{fffd} ♛";
    for copies in [1, 2] {
        let svg = answer("solve nonogram --format svg", &puzzle.repeat(copies));
        assert_eq!(texts(&svg).iter().filter(|text| *text == title).count(), copies);
        assert_eq!(count(&svg, "script"), 0);
    }
    assert_eq!(answer("solve nonogram", puzzle), format!("# {title}\n#\n"));
}

#[cfg(target_os = "linux")]
#[test]
fn only_a_terminal_gets_colour() {
    use std::fs::File;
    use std::io::Read;

    use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};

    let shown = |arguments: &str, no_color: &str| {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let screen = openpt(flags).unwrap();
        unlockpt(&screen).unwrap();
        let status = super::command(arguments)
            .env_clear()
            .envs([("TERM", "xterm"), ("NO_COLOR", no_color)])
            .stdout(ioctl_tiocgptpeer(&screen, flags).unwrap())
            .status();
        assert!(status.unwrap().success());
        let mut text = Vec::new();
        // A terminal that nobody has open ends in an error.
        let _ = File::from(screen).read_to_end(&mut text);
        String::from_utf8(text).unwrap().replace('\r', "")
    };
    let colored = shown("solve queens 4", "");
    assert!(colored.contains('\u{1b}') && colored.matches('♛').count() == 4);
    let copied = anstream::adapter::strip_str(&colored).to_string();
    assert!(answer("check queens", &copied).starts_with("# valid"));
    let plain = answer("solve queens 4", "");
    assert_eq!(shown("solve queens 4", "1"), plain);
    assert!(!shown("solve queens 4 --format json", "").contains('\u{1b}'));
    let forced = super::command("solve queens 4").env("CLICOLOR_FORCE", "1").output();
    assert_eq!(forced.unwrap().stdout, plain.as_bytes());
}
