//! The constraints, as data. One file or folder holds all of a constraint: its type, the function that
//! states it, its meaning, its propagators with their reasons, and its test.
//!
//! To add one, implement [`Builtin`] for its type, which takes four methods. Below, declare its
//! module, export the function that states it, and give it a row in the table.
//! A [`statement`] puts a constraint under a condition, and an [`expression`] nests constraints.

mod all_different;
mod arithmetic;
mod at_least;
mod bin_packing;
mod circuit;
mod element;
mod expression;
mod extremum;
mod global_cardinality;
mod graph;
#[cfg(test)]
pub(crate) mod harness;
mod inverse;
mod lex;
mod linear;
mod member;
mod order;
mod predicate;
mod ranks;
mod regular;
mod scc;
mod scheduling;
mod statement;
mod table;
mod xor;

pub use all_different::{AllDifferent, all_different};
pub use arithmetic::{div, modulo, pow, times};
pub use at_least::{all_of, at_least, clause};
pub use bin_packing::bin_packing;
pub use circuit::{circuit, subcircuit};
pub use element::{element, lookup};
pub use expression::{Operand, Relation, Sum};
pub use extremum::{abs, maximum, minimum};
pub use global_cardinality::global_cardinality;
pub use graph::{
    connected, directed_connected, directed_path, directed_reachable, directed_tree, path,
    reachable, tree,
};
pub use inverse::inverse;
pub use lex::{lex_less, lex_less_eq};
pub use member::member;
pub use predicate::predicate;
pub use regular::regular;
pub use scheduling::{
    Task, alternative, cumulative, diffn, diffn_nonstrict, disjunctive, optional_cumulative,
    optional_disjunctive, span,
};
pub use statement::Constraint;
pub use table::table;
pub use xor::xor;

pub(crate) use arithmetic::Function;
pub(crate) use at_least::Literals;
pub(crate) use expression::{Node, Operator, arithmetic_operators};
pub(crate) use linear::{Terms, gcd};
pub(crate) use statement::{Builtin, Condition, Scope, Statement, Substitution, Values};

use crate::engine::IntVar;

/// Defines [`Body`], with a variant for each row: a constraint's type, and the name that it prints under.
macro_rules! table {
    ($($module:ident::$kind:ident = $name:literal,)+) => {
        /// The types of the table.
        pub(crate) mod body {
            $(pub(crate) use super::$module::$kind;)+
        }

        /// What a [`Statement`] requires.
        #[derive(Clone)]
        pub(crate) enum Body {
            $($kind(body::$kind),)+
        }

        impl Body {
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$kind(_) => $name,)+
                }
            }
        }

        impl std::ops::Deref for Body {
            type Target = dyn Builtin;

            #[inline]
            fn deref(&self) -> &Self::Target {
                match self {
                    $(Self::$kind(body) => body,)+
                }
            }
        }

        impl std::ops::DerefMut for Body {
            fn deref_mut(&mut self) -> &mut Self::Target {
                match self {
                    $(Self::$kind(body) => body,)+
                }
            }
        }

        $(impl From<body::$kind> for Body {
            fn from(body: body::$kind) -> Self {
                Self::$kind(body)
            }
        })+
    };
}

table! {
    all_different::AllDifferent = "all_different",
    arithmetic::Arithmetic = "arithmetic",
    at_least::AtLeast = "at_least",
    bin_packing::BinPacking = "bin_packing",
    circuit::Circuit = "circuit",
    circuit::Subcircuit = "subcircuit",
    element::Element = "element",
    element::Lookup = "lookup",
    expression::Expression = "expression",
    extremum::Maximum = "maximum",
    global_cardinality::Cardinality = "global_cardinality",
    graph::Connected = "connected",
    inverse::Inverse = "inverse",
    lex::Lex = "lex",
    linear::Linear = "linear",
    member::Member = "member",
    predicate::Predicate = "predicate",
    regular::Regular = "regular",
    scheduling::Cumulative = "cumulative",
    scheduling::Diffn = "diffn",
    scheduling::Disjunctive = "disjunctive",
    scheduling::Span = "span",
    statement::Custom = "custom",
    table::Table = "table",
    xor::Xor = "xor",
}

/// Gathers variables that were passed by value or by reference.
fn collect(vars: impl IntoIterator<Item = impl Into<IntVar>>) -> Vec<IntVar> {
    vars.into_iter().map(Into::into).collect()
}
