//! What MiniZinc needs to know of the solver: its flags, and the constraints that it keeps whole.

/// The standard flags that `fzn-ferz` takes.
pub(crate) const STD_FLAGS: &[&str] = &["-a", "-n", "-i", "-f", "-s", "-v", "-p", "-r", "-t"];

/// The standard library has two files for each form of a graph constraint. One of ours stands in for them all.
const GRAPHS: &str = "include \"ferz_graphs.mzn\";\n";

macro_rules! embed {
    ($($name:literal,)+ graphs: $($graph:literal,)+) => {
        &[
            $(($name, include_str!(concat!("mznlib/", $name))),)+
            $((concat!($graph, ".mzn"), GRAPHS), (concat!($graph, "_reif.mzn"), GRAPHS),)+
        ]
    };
}

/// The name and the text of each file of the solver's MiniZinc library.
///
/// The library may change freely. But a checkpoint keeps the FlatZinc that it was begun with, so the reader
/// must go on taking each predicate that a released library left without a body.
pub(crate) const LIBRARY: &[(&str, &str)] = embed![
    "ferz_branch.mzn",
    "ferz_graphs.mzn",
    "ferz_packing.mzn",
    "ferz_regular.mzn",
    "ferz_second_value.mzn",
    "ferz_starts.mzn",
    "fzn_all_different_int.mzn",
    "fzn_all_different_int_reif.mzn",
    "fzn_alternative.mzn",
    "fzn_array_opt_int_union.mzn",
    "fzn_bin_packing.mzn",
    "fzn_bin_packing_capa.mzn",
    "fzn_bin_packing_load.mzn",
    "fzn_circuit.mzn",
    "fzn_circuit_reif.mzn",
    "fzn_cumulative.mzn",
    "fzn_cumulative_opt.mzn",
    "fzn_cumulative_opt_reif.mzn",
    "fzn_cumulative_reif.mzn",
    "fzn_diffn.mzn",
    "fzn_diffn_k.mzn",
    "fzn_diffn_nonstrict.mzn",
    "fzn_diffn_nonstrict_k.mzn",
    "fzn_disjunctive.mzn",
    "fzn_disjunctive_opt.mzn",
    "fzn_disjunctive_strict.mzn",
    "fzn_disjunctive_strict_opt.mzn",
    "fzn_dsteiner_reif.mzn",
    "fzn_dwst_reif.mzn",
    "fzn_global_cardinality.mzn",
    "fzn_global_cardinality_closed.mzn",
    "fzn_global_cardinality_low_up.mzn",
    "fzn_global_cardinality_low_up_closed.mzn",
    "fzn_global_cardinality_low_up_closed_reif.mzn",
    "fzn_global_cardinality_reif.mzn",
    "fzn_if_then_else_float.mzn",
    "fzn_if_then_else_var_float.mzn",
    "fzn_inverse.mzn",
    "fzn_lex_less_bool.mzn",
    "fzn_lex_less_int.mzn",
    "fzn_lex_lesseq_bool.mzn",
    "fzn_lex_lesseq_int.mzn",
    "fzn_mdd_nondet_reif.mzn",
    "fzn_regular.mzn",
    "fzn_regular_reif.mzn",
    "fzn_regular_set.mzn",
    "fzn_regular_set_reif.mzn",
    "fzn_sliding_sum_reif.mzn",
    "fzn_span.mzn",
    "fzn_span_reif.mzn",
    "fzn_steiner_reif.mzn",
    "fzn_subcircuit.mzn",
    "fzn_subcircuit_reif.mzn",
    "fzn_symmetric_all_different_reif.mzn",
    "fzn_table_bool.mzn",
    "fzn_table_bool_reif.mzn",
    "fzn_table_int.mzn",
    "fzn_table_int_reif.mzn",
    "fzn_wst_reif.mzn",
    "nosets.mzn",
    "redefinitions.mzn",
    "redefinitions-2.0.mzn",
    "redefinitions-2.1.mzn",
    "redefinitions-2.2.1.mzn",
    graphs:
    "fzn_connected",
    "fzn_dconnected",
    "fzn_dpath_enum",
    "fzn_dpath_int",
    "fzn_dreachable_enum",
    "fzn_dreachable_int",
    "fzn_dtree_enum",
    "fzn_dtree_int",
    "fzn_path_enum",
    "fzn_path_int",
    "fzn_reachable_enum",
    "fzn_reachable_int",
    "fzn_tree_enum",
    "fzn_tree_int",
];
