//! Digests, which are SHA-256 in lower-case hexadecimal.

use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::flatzinc::lexer::{Cursor, Token};

/// The bytes of tokens that are gathered before they are hashed.
const CHUNK: usize = 1 << 16;

pub(super) fn of_text(text: &[u8]) -> String {
    format!("{:x}", Sha256::digest(text))
}

/// The digest of a value's JSON without white space.
pub(super) fn of_json(value: &impl Serialize) -> String {
    of_text(&serde_json::to_vec(value).expect("records hold no maps, and memory takes any write"))
}

/// The digest of FlatZinc without its comments and layout: each token, followed by a space.
pub(super) fn of_flatzinc(text: &str) -> String {
    let (mut cursor, mut hasher, mut chunk) = (Cursor::new(text), Sha256::new(), String::new());
    while cursor.token != Token::End {
        chunk.push_str(cursor.advance());
        chunk.push(' ');
        if chunk.len() >= CHUNK {
            hasher.update(&chunk);
            chunk.clear();
        }
    }
    format!("{:x}", hasher.chain_update(chunk).finalize())
}
