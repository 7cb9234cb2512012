//! The options that take lists. An axis is one entry of [`AXES`], which gives its argument, its part
//! of a setting's label and its column.

use std::str::FromStr;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use crate::cli::method;
use crate::{Consistency, Kernel, Learning, Options, Propagation, Restarts, ValueOrder, VarOrder};

/// In a list, what `ferz solve` does without that option.
pub(super) const DEFAULT: &str = "default";
/// Among the variable orders, the solver's own search.
pub(super) const FREE: &str = "free";

pub(super) struct Axis {
    option: &'static str,
    pub(super) column: &'static str,
    value_name: &'static str,
    help: &'static str,
    names: fn() -> Vec<&'static str>,
    /// The choice if there is no list.
    pub(super) unset: &'static str,
    /// What stands before the choice in a setting's label.
    pub(super) prefix: &'static str,
    pub(super) set: fn(Options, &str) -> Options,
}

/// The variable order comes first.
pub(super) const AXES: &[Axis] = &[
    Axis {
        option: "var-order",
        column: "var_order",
        value_name: "H",
        help: "Which variable to branch on [default: a line-up, if no list is given]",
        names: || names(&[DEFAULT, FREE], VarOrder::ALL, VarOrder::name),
        unset: DEFAULT,
        prefix: "",
        set: |options, name| set(options, name, Options::var_order),
    },
    Axis {
        option: "value-order",
        column: "value_order",
        value_name: "H",
        help: "Which value to try first",
        names: || names(&[DEFAULT], ValueOrder::ALL, ValueOrder::name),
        unset: DEFAULT,
        prefix: "/",
        set: |options, name| set(options, name, Options::value_order),
    },
    Axis {
        option: "restarts",
        column: "restarts",
        value_name: "R",
        help: "When to start the search for a solution again",
        names: || names(&[DEFAULT], Restarts::ALL, Restarts::name),
        unset: DEFAULT,
        prefix: " restarts=",
        set: |options, name| set(options, name, Options::restarts),
    },
    Axis {
        option: "all-different",
        column: "all_different",
        value_name: "C",
        help: "How strongly every all-different prunes",
        names: || names(&[DEFAULT], Consistency::ALL, Consistency::name),
        unset: DEFAULT,
        prefix: " all-different=",
        set: |options, name| set(options, name, Options::all_different),
    },
    Axis {
        option: "kernel",
        column: "kernel",
        value_name: "K",
        help: "Which kernel searches",
        names: || names(&[], Kernel::ALL, Kernel::name),
        unset: "auto",
        prefix: " kernel=",
        set: |options, name| set(options, name, Options::kernel),
    },
    Axis {
        option: "learning",
        column: "learning",
        value_name: "WHEN",
        help: "Whether to learn from failures",
        names: || names(&[], Learning::ALL, Learning::name),
        unset: "auto",
        prefix: " learning=",
        set: |options, name| set(options, name, Options::learning),
    },
    Axis {
        option: "propagation",
        column: "propagation",
        value_name: "P",
        help: "What an assignment removes: nothing, as in forward checking, or as in arc consistency",
        names: || names(&[], Propagation::ALL, Propagation::name),
        unset: DEFAULT,
        prefix: " propagation=",
        set: |options, name| set(options, name, Options::propagation),
    },
    Axis {
        option: "presolve",
        column: "presolve",
        value_name: "WHEN",
        help: "Whether to rewrite the model before the search",
        names: || vec![DEFAULT, "on", "off"],
        unset: DEFAULT,
        prefix: " presolve=",
        set: |options, name| if name == DEFAULT { options } else { options.presolve(name == "on") },
    },
    Axis {
        option: "without",
        column: "without",
        value_name: "NAME",
        help: "The worker of the portfolio, or the part of presolve or the relaxation, that is left out",
        names: || ["none"].into_iter().chain(method::optional_names()).collect(),
        unset: "none",
        prefix: " without=",
        set: |options, name| method::without(options, &[name]),
    },
];

fn names<T: Copy>(
    extra: &[&'static str],
    all: &[T],
    name: fn(T) -> &'static str,
) -> Vec<&'static str> {
    extra.iter().copied().chain(all.iter().copied().map(name)).collect()
}

/// The only names that get past the arguments' parser and do not parse here set nothing.
fn set<T: FromStr>(options: Options, name: &str, set: fn(Options, T) -> Options) -> Options {
    name.parse().into_iter().fold(options, set)
}

/// The names that were given for each axis.
pub(super) struct Lists(pub(super) Vec<Vec<String>>);

impl Args for Lists {
    fn augment_args(command: Command) -> Command {
        command.args(AXES.iter().map(|axis| {
            Arg::new(axis.column)
                .long(axis.option)
                .value_name(axis.value_name)
                .value_parser((axis.names)())
                .value_delimiter(',')
                .action(ArgAction::Append)
                .help(axis.help)
                .help_heading("Settings (lists with commas, which are crossed)")
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Lists {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let list =
            |axis: &Axis| matches.get_many(axis.column).unwrap_or_default().cloned().collect();
        Ok(Self(AXES.iter().map(list).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|lists| *self = lists)
    }
}
