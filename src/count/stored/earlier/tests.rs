use super::{fingerprint, reader};

/// Texts, each with the fingerprint that the last release to write version 2 gave it.
const SAMPLES: [(&str, &str); 6] = [
    // Views, gaps and constants among the outputs.
    (
        "var {1,2,5,9}: a; var 0..20: b :: output_var; var -9..9: c; var int: d :: output_var; var 3..3: e;
        array [1..3] of var 0..9: f :: output_array([1..3]) = [c, 4, a];
        constraint int_lin_eq([1,1],[a,b],10); constraint int_plus(c,3,d); constraint int_lt(c,8);
        constraint set_in(d,{3,4,6,10}); constraint int_ne(e,c); solve satisfy;",
        "73feec0038792960a12f23573eebd37d3e5224f074d4e7fa60e0a5268dc9fc67",
    ),
    // Booleans that are literals until a sum, an output or the search needs a number.
    (
        "var 0..5: x :: output_var; var bool: p; var bool: q :: output_var; var bool: r; var bool: s;
        var bool: t; var 0..1: n; constraint int_le_reif(x,2,p); constraint int_ne_reif(4,x,q);
        constraint int_eq_reif(x,1,r); constraint int_eq_imp(x,0,s); constraint bool_not(r,t);
        constraint bool2int(t,n); constraint bool_clause([p,false],[q]); constraint int_lin_le([1,2],[x,n],6);
        constraint array_bool_xor_imp([p,true],s);
        solve :: seq_search([bool_search([p],input_order,indomain_min,complete)]) satisfy;",
        "102e169332d3a4c4fed35842b76d2c6f31491fc0e06cad25ac64b482ec4c1d9b",
    ),
    // Bounds that are inferred, and some that creep.
    (
        "var -3..4: x :: output_var; var 1..3: y :: output_var; var int: a; var int: b; var int: c; var int: d;
        var int: e; var int: f; var int: g; var int: h; var 0..infinity: i; var 0..infinity: j;
        constraint int_times(x,x,a); constraint int_div(a,y,b); constraint int_mod(b,y,c);
        constraint int_pow(y,2,d); constraint int_abs(x,e); constraint array_int_maximum(f,[a,d,7]);
        constraint array_int_element(g,[5,-2,8],h); constraint int_lin_le([1,1],[i,j],1000);
        constraint int_lin_le([2,-1],[i,j],-1); constraint int_lin_le([-3,1],[i,j],0); solve satisfy;",
        "d36b291cddeb1fd0b9aef702dd8b71c39eb1a021a1941b787fa9f2b1ce3be36c",
    ),
    // Global constraints, each of which makes its constants in its own order.
    (
        "var 1..3: x :: output_var; var 1..3: y :: output_var; var int: n; var int: t; var int: v;
        constraint fzn_all_different_int([x,7,y]); constraint fzn_global_cardinality([x,8],[1,9],[n,0]);
        constraint ferz_table_int([t,2],[5,2,6,2]); constraint ferz_regular([x,1],1,1,[1,1,1],1,1..1);
        constraint array_var_int_element(x,[y,11,12],v); constraint int_min(13,14,13);
        constraint fzn_cumulative([x,15],[16,17],[18,3],19); constraint ferz_circuit([y,1],1);
        constraint set_in(v,-infinity..2 union 11..12); solve satisfy;",
        "85a70a613ce28a88fc53111733fffc5e2532493eedbfc2ddae1648808c18db92",
    ),
    // An optional task whose start is shared, which makes a constant early.
    (
        "var 0..9: s :: output_var; var 0..9: t :: output_var; var bool: p :: output_var; var bool: q;
        constraint ferz_disjunctive_opt([s,t],[2,3],[p,true]);
        constraint ferz_alternative([5,s,t],[2,2,2],[true,p,false]); solve satisfy;",
        "3cba8430fdd5a8f2fbda8b7888b8ca4299f6e00aae027201b5a7a01c230b54ad",
    ),
    // An empty domain.
    (
        "var {1,3}: x :: output_var; var 2..1: y; constraint set_in(x,{2,4}); solve satisfy;",
        "48ee82be079689cb862e6aba7960c054dabdd4a011b4119203653b8f8d2aa020",
    ),
];

#[test]
fn the_reader_gives_the_released_fingerprints() {
    for (text, released) in SAMPLES {
        assert_eq!(fingerprint(text, &reader::read(text).unwrap(), false), released, "{text}");
    }
}

/// A fingerprint does not cover how the outputs depend on the variables.
#[test]
fn each_output_element_is_a_view_of_an_old_variable() {
    let (text, _) = SAMPLES[0];
    let shown = reader::read(text).unwrap().shown;
    let views = shown.iter().map(|shown| (shown.variable, shown.is_negated, shown.offset));
    assert!(views.eq([(0, true, 10), (1, false, 3), (1, false, 0), (3, false, 0), (0, false, 0)]));
}

#[test]
fn a_text_that_is_cut_short_matches_nothing() {
    for (text, _) in SAMPLES {
        let end = text.rfind("satisfy").unwrap();
        assert!((0..=end).all(|length| reader::read(&text[..length]).is_none()));
    }
}
