//! A model's source as its items, without whatever changes no meaning: comments, layout, and which file holds what.
//!
//! Stored counts are identified by these items, so their form must never change.

use serde::de::IgnoredAny;

use super::files::ModelFile;
use super::lexer::{Kind, Lexer};
use super::source::Source;

/// Visits each item of the model and of its data, as its tokens with a space after each. An item that includes
/// another of the user's files is left out, since that file's items stand for it.
pub(super) fn visit_all(source: &Source, own_files: &[ModelFile], visit: &mut dyn FnMut(&[u8])) {
    for ModelFile { tokens, includes, .. } in own_files {
        for item in tokens.items().into_iter().filter(|item| !includes.contains_key(&item.start)) {
            visit_items(tokens.text(item), "", visit);
        }
    }
    for file in source.files().filter(|file| !file.is_model()) {
        let text = String::from_utf8_lossy(&file.text);
        match file.extension() {
            "dzn" => visit_items(&text, "", visit),
            // Strict JSON has MiniZinc's tokens, and is one item. With comments it may not, so it is taken as it is.
            "json" if serde_json::from_str::<IgnoredAny>(&text).is_ok() => {
                visit_items(&text, "", visit)
            }
            "json" => visit(&file.text),
            _ => visit_items(&text, "% checker\n", visit),
        }
    }
    for parameter in &source.parameters {
        visit_items(&parameter.assignment(), "", visit);
    }
}

/// Visits each item of a text, after a `heading`. Data may be large, so no list of its tokens is made.
fn visit_items(text: &str, heading: &str, visit: &mut dyn FnMut(&[u8])) {
    let (mut item, mut depth) = (String::from(heading), 0_usize);
    let tokens = Lexer::new(text).filter(|token| token.kind != Kind::Comment);
    for token in tokens.map(|token| token.text).chain([";"]) {
        match token {
            ";" if depth == 0 => {
                if item != heading {
                    visit(item.as_bytes());
                }
                item.truncate(heading.len());
                continue;
            }
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        item.extend([token, " "]);
    }
    // Only a text with an open bracket has anything left.
    if item != heading {
        visit(item.as_bytes());
    }
}
