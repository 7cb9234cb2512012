//! How ferz has models flattened: its library, its flags, and edits to the standard library.
//!
//! An edited file is made from the installed one, and stands in for it in the temporary folder.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;

use super::error::Error;
use super::invocation::Invocation;
use super::tokens::{Span, Tokens};
use crate::flatzinc::LIBRARY;

/// Half reification can be wrong before MiniZinc 2.8.4, and the reader makes its own.
/// Before 2.9.4, compressing `x <= y /\ y <= z` forgets the holes of a hidden `y`.
const FLAGS: &[&str] = &["--no-half-reifications", "--no-chain-compression"];

pub(crate) struct Library<'a> {
    /// The name and the text of each file.
    pub files: Vec<(&'a str, &'a str)>,
    pub flags: &'static [&'static str],
    pub mends_older_versions: bool,
    /// Whether to leave out what the model marks as breaking symmetry, or as redundant or implied.
    /// Those constraints describe a search, and are no part of the problem.
    pub ignores_search_aids: bool,
}

impl Library<'_> {
    pub fn current() -> Self {
        Self {
            files: LIBRARY.to_vec(),
            flags: FLAGS,
            mends_older_versions: true,
            ignores_search_aids: false,
        }
    }

    /// Makes an invocation flatten with this library.
    pub fn apply(&self, invocation: &mut Invocation<'_>) -> Result<(), Error> {
        let edited = self.edited_files(invocation)?;
        let mut files = self.files.clone();
        files.extend(edited.iter().map(|(name, text)| (*name, &**text)));
        invocation.choose_solver(&files)?;
        invocation.add_arguments(self.flags.iter().map(OsString::from));
        Ok(())
    }

    /// The name and the new text of each file that is edited for a model.
    fn edited_files(
        &self,
        invocation: &Invocation<'_>,
    ) -> Result<BTreeMap<&'static str, String>, Error> {
        const OPTIONALS: &str = "stdlib/stdlib_opt.mzn";
        const LOOKUPS: &str = "stdlib/stdlib_internal.mzn";
        const ARITHMETIC: &str = "stdlib/stdlib_math.mzn";
        const SETTINGS: &str = "stdlib/stdlib_language.mzn";
        let read = |name: &str| {
            let path = invocation.standard_library()?.join(name);
            fs::read_to_string(&path).map_err(|error| Error::unread(&path, error))
        };
        let mut edited = BTreeMap::new();
        if self.mends_older_versions {
            // Only a declared variable is shown, and those are mended, so no second value needs a mark.
            edited.insert("ferz_second_value.mzn", String::new());
            if invocation.may_declare_optionals()
                && let Some(text) = mend_optionals(&read(OPTIONALS)?)
            {
                edited.insert(OPTIONALS, text);
                edited.insert(LOOKUPS, refuse_partial_lookups(read(LOOKUPS)?));
            }
            if invocation.may_declare_predicates() && invocation.version()? < [2, 7, 1] {
                for name in [LOOKUPS, ARITHMETIC] {
                    let text = edited.remove(name).map_or_else(|| read(name), Ok)?;
                    edited.insert(name, unshare_partial_values(text));
                }
            }
        }
        if self.ignores_search_aids {
            let text = ignore_search_aids(read(SETTINGS)?).map_err(|why| invocation.refuse(why))?;
            edited.insert(SETTINGS, text);
        }
        Ok(edited)
    }
}

/// Before 2.8, MiniZinc looks up an optional integer's value by the variable and its Boolean, and makes a second
/// value once that is fixed. This looks it up by the variable alone. It gives `None` for a later version.
fn mend_optionals(text: &str) -> Option<String> {
    const LOOKUP: &str = "deopt_internal_int(x, b)";
    const DEFINITION: &str = "
        function var int: ferz_only_value(var opt int: x) :: promise_total =
            deopt_internal_int(x, occurs_internal_int(x));";
    text.contains(LOOKUP).then(|| text.replace(LOOKUP, "ferz_only_value(x)") + DEFINITION)
}

/// Those versions force an index into range if they meet a call such as `occurs(s[i])` twice, even under a condition,
/// and their own library makes the first call. This makes a lookup that may be undefined there an error.
fn refuse_partial_lookups(mut text: String) -> String {
    const REFUSAL: &str = "a conditional lookup among optional values, with an index that may be \
        out of range, needs MiniZinc 2.8 or later; or keep the index in range, as in s[max(1, i)]";
    for (parameters, index, is_in_range) in [
        ("var int: idx, array[int]", "idx", "dom(idx) subset index_set(x)"),
        (
            "var int: idx1, var int: idx2, array[int,int]",
            "idx1",
            r"dom(idx1) subset index_set_1of2(x) /\ dom(idx2) subset index_set_2of2(x)",
        ),
    ] {
        let head = format!("function var opt int: element({parameters} of var opt int: x) =");
        let check = format!(
            r#"if mzn_in_root_context({index}) then true else assert({is_in_range}, "{REFUSAL}") endif"#
        );
        text = text.replace(&head, &format!("{head} let {{ constraint {check} }} in"));
    }
    text
}

/// Before 2.7.1, MiniZinc requires a predicate's arguments to be defined if it meets the same call twice, even under
/// a condition. This gives each lookup or quotient that may be undefined a variable of its own, so the calls differ.
fn unshare_partial_values(text: String) -> String {
    let tokens = Tokens::new(text);
    let annotation = |item: Span| {
        let name = tokens.name(tokens.find(item.clone(), ":")? + 1);
        // The functions that end in `_mt` are the cases that may be undefined. The others stay shared.
        let is_partial = matches!(name.trim_end_matches("_mt"), "element" | "div" | "mod");
        let equals = tokens.find(item, "=").filter(|_| is_partial)?;
        Some((equals, " :: no_cse".into()))
    };
    tokens.insert(tokens.items().into_iter().filter_map(annotation).collect())
}

/// Replaces the tests of two settings. Assigning the settings would clash with a model that assigns them too.
fn ignore_search_aids(mut text: String) -> Result<String, String> {
    for kind in ["symmetry_breaking", "redundant"] {
        let head = format!("test mzn_check_ignore_{kind}_constraints");
        if !text.contains(&head) {
            return Err(format!("this version of MiniZinc has no `{head}`, which ferz needs"));
        }
        text = text.replace(&head, &format!("test 'ferz unused {kind}'"));
        text += &format!("\n{head}() = true;");
    }
    Ok(text)
}
