//! The translation's own choices: views, literals, inferred bounds, and what it refuses.

use std::collections::HashSet;
use std::fmt::Write;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::json;

use super::{Program, read};
use crate::presolve::{Presolved, Question};
use crate::{Kernel, Model, Options, Solver, ValueOrder, VarOrder};

type Meaning = Box<dyn Fn(&[i64]) -> bool>;

fn listed(program: &Program) -> Vec<serde_json::Value> {
    let solutions = Solver::new(program.model()).solutions().unwrap();
    solutions.map(|solution| program.to_json(&solution)).collect()
}

fn presolved(model: &Model) -> Model {
    Presolved::new(model, Question::Solve, &[], Some(Default::default()), Default::default())
        .unwrap()
        .clone()
}

fn first(source: &str, is_free: bool) -> serde_json::Value {
    let program = read(source).unwrap();
    let options = if is_free { Options::new().free_search(true) } else { Options::new() };
    let solver = Solver::new(program.model()).options(options.failure_limit(10_000));
    program.to_json(&solver.solve().unwrap().complete().unwrap().unwrap())
}

/// A constraint over the integers `v0` to `v2` and the Booleans `v3` to `v5`, and its meaning.
fn random_constraint(random: &mut impl Rng) -> (String, Meaning) {
    let [x, y] = [(); 2].map(|()| random.random_range(0..3usize));
    let [p, q, r] = [(); 3].map(|()| random.random_range(3..6usize));
    let [a, b] = [(); 2].map(|()| *[-1, 1].choose(random).unwrap());
    let c = random.random_range(-2..=2i64);
    macro_rules! one_of {
        ($v:ident; $($text:literal => $meaning:expr,)+) => {{
            let mut all: Vec<(String, Meaning)> =
                vec![$((format!($text), Box::new(move |$v| $meaning))),+];
            all.swap_remove(random.random_range(0..all.len()))
        }};
    }
    one_of! { v;
        "int_lin_eq([{a},{b}],[v{x},v{y}],{c})" => a * v[x] + b * v[y] == c,
        "int_lin_eq([{a},{b}],[v{x},1],{c})" => a * v[x] + b == c,
        "int_lin_eq([{a},{b}],[1,v{x}],{c})" => a + b * v[x] == c,
        "int_plus({c},v{x},v{y})" => c + v[x] == v[y],
        "int_eq(v{x},v{y})" => v[x] == v[y],
        "int_lt(v{x},{c})" => v[x] < c,
        "int_le({c},v{x})" => c <= v[x],
        "set_in(v{x},{{-2,{c},1,3}})" => [-2, c, 1, 3].contains(&v[x]),
        "bool2int(v{p},v{x})" => v[p] == v[x],
        "bool_not(v{p},v{q})" => v[p] != v[q],
        "bool_eq(v{p},v{q})" => v[p] == v[q],
        "int_eq_reif(v{x},{c},v{p})" => (v[x] == c) == (v[p] == 1),
        "int_ne_reif({c},v{x},v{p})" => (v[x] != c) == (v[p] == 1),
        "int_le_reif({c},v{x},v{p})" => (c <= v[x]) == (v[p] == 1),
        "int_lt_reif({c},v{x},v{p})" => (c < v[x]) == (v[p] == 1),
        "int_lt_reif(v{x},{c},v{p})" => (v[x] < c) == (v[p] == 1),
        "int_le_reif(v{x},v{y},v{p})" => (v[x] <= v[y]) == (v[p] == 1),
        "int_lin_eq_reif([{a},{b}],[v{x},v{y}],{c},v{p})" => (a * v[x] + b * v[y] == c) == (v[p] == 1),
        "bool_lin_le([{a},{b}],[v{p},v{q}],0)" => a * v[p] + b * v[q] <= 0,
        "array_bool_or([v{p},v{q}],true)" => v[p] | v[q] == 1,
        "array_bool_and([v{p},v{q}],false)" => v[p] & v[q] == 0,
        "bool_or(v{p},v{q},v{r})" => v[p] | v[q] == v[r],
        "int_le_imp(v{x},v{y},v{p})" => v[x] <= v[y] || v[p] == 0,
        "set_in_reif(v{x},{{{c},2}},v{p})" => [c, 2].contains(&v[x]) == (v[p] == 1),
        "bool_clause([v{p}],[v{q},true])" => v[p] >= v[q],
        "bool_clause_reif([v{p}],[v{q}],v{r})" => (v[p] >= v[q]) == (v[r] == 1),
        "bool_lt_reif(v{p},v{q},v{r})" => (v[p] < v[q]) == (v[r] == 1),
        "bool_xor(v{p},v{q},v{r})" => v[p] ^ v[q] == v[r],
        "array_bool_and([v{p},v{q}],v{r})" => v[p] & v[q] == v[r],
        "array_bool_xor_imp([v{p},v{q}],v{r})" => v[p] ^ v[q] >= v[r],
        "bool_lin_eq([{a},{b}],[v{p},v{q}],v{x})" => a * v[p] + b * v[q] == v[x],
    }
}

#[test]
fn views_and_literals_keep_the_solutions() {
    const VALUES: [i64; 5] = [-2, -1, 0, 1, 3];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..4000 {
        let shown: Vec<usize> = (0..6).filter(|_| random.random_bool(0.6)).collect();
        let mut order = [0, 1, 2, 3, 4, 5];
        order.rotate_left(random.random_range(0..6));
        let mut source = String::new();
        for at in order {
            let domain = if at < 3 { "{-2,-1,0,1,3}" } else { "bool" };
            let output = if shown.contains(&at) { ":: output_var" } else { "" };
            writeln!(source, "var {domain}: v{at} {output};").unwrap();
        }
        let constraints: Vec<_> =
            (0..random.random_range(1..6)).map(|_| random_constraint(&mut random)).collect();
        for (text, _) in &constraints {
            writeln!(source, "constraint {text};").unwrap();
        }
        source += "solve satisfy;";

        let assignment = |n: usize| {
            let [x, y, z] = [n / 8 % 5, n / 40 % 5, n / 200].map(|at| VALUES[at]);
            let [p, q, r] = [n & 1, n >> 1 & 1, n >> 2 & 1].map(|bit| bit as i64);
            [x, y, z, p, q, r]
        };
        let mut expected: Vec<Vec<i64>> = (0..1000)
            .map(assignment)
            .filter(|values| constraints.iter().all(|(_, holds)| holds(values)))
            .map(|values| shown.iter().map(|&at| values[at]).collect())
            .collect();
        expected.sort();
        expected.dedup();
        let number = |value: &serde_json::Value| value.as_i64().unwrap_or((value == true).into());
        let mut found: Vec<Vec<i64>> = listed(&read(&source).unwrap())
            .iter()
            .map(|solution| shown.iter().map(|at| number(&solution[format!("v{at}")])).collect())
            .collect();
        found.sort();
        assert_eq!(found, expected, "{source}");
    }
}

#[test]
fn a_reification_that_is_needed_one_way_is_halved() {
    for (uses, expected) in [("[a,c],[]", 3 * 3 + 1), ("[c],[a]", 3 + 3), ("[a,c],[a]", 4 * 2)] {
        let program = read(&format!(
            "var 1..2: x; var 1..2: y; var bool: a; var bool: c;
            constraint int_le_reif(x,y,a); constraint bool_clause_reif({uses},true); solve satisfy;"
        ));
        // Without the projection, a Boolean that is left free shows in the count.
        let mut model = presolved(program.unwrap().model());
        model.projection = None;
        let count = Solver::new(&model).count().unwrap().complete().unwrap();
        assert_eq!(count, expected, "{uses}");
    }
}

#[test]
fn disjunctions_of_pairs_keep_their_optimum_as_a_resource() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut gathered = 0;
    for _ in 0..150 {
        let lengths: [i64; 4] = std::array::from_fn(|_| random.random_range(0..=3));
        let mut source: String = (0..4).map(|at| format!("var 0..7: s{at};")).collect();
        let (mut pairs, mut count) = (Vec::new(), 0);
        for (a, b) in (0..4).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let (first, second) = (lengths[a] + i64::from(random.random_ratio(1, 9)), lengths[b]);
            let shown = if random.random_ratio(1, 12) { ":: output_var" } else { "" };
            let either = ["bool_clause([p#,q#],[])", "array_bool_or([p#,q#],true)"][count % 2];
            let text = format!(
                "var bool: p# {shown}; var bool: q#; constraint {either};
                constraint int_lin_le_reif([1,-1],[s{a},s{b}],-{first},p#);
                constraint int_lin_le_reif([-1,1],[s{a},s{b}],-{second},q#);"
            );
            source += &text.replace('#', &count.to_string());
            pairs.push((a, b, first, second));
            count += 1;
        }
        source += "var int: cost; constraint int_lin_eq([1,2,3,4,-1],[s0,s1,s2,s3,cost],0);";
        let program = read(&(source + "solve minimize cost;")).unwrap();
        let schedules = (0..1 << 12).map(|n: i64| [0, 3, 6, 9].map(|shift| n >> shift & 7));
        let expected = schedules
            .filter(|s| pairs.iter().all(|&(a, b, x, y)| s[a] + x <= s[b] || s[b] + y <= s[a]))
            .map(|s| s[0] + 2 * s[1] + 3 * s[2] + 4 * s[3]);
        let best = Solver::new(program.model()).solve().unwrap().complete().unwrap();
        assert_eq!(best.map(|best| best.value(program.model().objective.unwrap())), expected.min());
        gathered += usize::from(presolved(program.model()).statements.len() < 3 * count);
    }
    assert!(gathered > 30, "{gathered}");
}

#[test]
fn a_task_takes_the_start_that_its_presence_makes_it_equal() {
    let equation = "constraint int_eq_reif(copy,start,e);";
    type Link = (&'static str, bool, fn([i64; 3]) -> bool);
    let links: [Link; 7] = [
        ("bool_clause([e],[p])", true, |[p, _, e]| p <= e),
        ("bool_clause([p],[e])", false, |[p, _, e]| p >= e),
        ("bool_clause([e,q],[p])", false, |[p, q, e]| p <= e + q),
        ("array_bool_and([q,e],p)", true, |[p, q, e]| p == q * e),
        ("array_bool_or([p,e],true)", false, |[p, _, e]| p + e > 0),
        ("bool_clause([q],[p]); constraint bool_clause([e],[q])", true, |[p, q, e]| {
            p <= q && q <= e
        }),
        ("bool_not(p,q); constraint array_bool_or([q,e],true)", true, |[p, q, e]| p != q && p <= e),
    ];
    for (link, is_shared, holds) in links {
        let source = format!(
            "var 0..3: start :: output_var; var 0..3: copy :: output_var; var 0..3: other :: output_var;
            var bool: p :: output_var; var bool: q :: output_var; var bool: e;
            {equation} constraint {link};
            constraint ferz_disjunctive_opt([copy,other],[2,1],[p,true]); solve satisfy;"
        );
        let program = read(&source).unwrap();
        let rows = (0..256).map(|n: i64| [n & 3, n >> 2 & 3, n >> 4 & 3, n >> 6 & 1, n >> 7]);
        let expected = rows.filter(|&[start, copy, other, p, q]| {
            holds([p, q, (copy == start).into()]) && (p == 0 || !(copy..copy + 2).contains(&other))
        });
        assert_eq!(listed(&program).len(), expected.count(), "{link}");
        let resource = presolved(program.model()).statements.pop().unwrap();
        assert_eq!(resource.scope()[0] == program.model().var(0), is_shared, "{link}");
    }
}

#[test]
fn shifted_copies_do_not_keep_a_model_from_the_packed_kernel() {
    let (mut source, mut ties) = (String::new(), String::new());
    for i in 0..8 {
        writeln!(source, "var 1..8: x{i} :: output_var; var int: up{i}; var -9..9: down{i};")
            .unwrap();
        writeln!(ties, "constraint int_lin_eq([1,-1],[up{i},x{i}],{i});").unwrap();
        writeln!(ties, "constraint int_lin_eq([1,1],[down{i},x{i}],{i});").unwrap();
    }
    for name in ["x", "up", "down"] {
        let vars: Vec<_> = (0..8).map(|i| format!("{name}{i}")).collect();
        writeln!(source, "constraint fzn_all_different_int([{}]);", vars.join(",")).unwrap();
    }
    let program = read(&(source + &ties + "solve satisfy;")).unwrap();
    let outcome = Solver::new(program.model()).count().unwrap();
    assert_eq!((*outcome.so_far(), outcome.stats().kernel), (92, Kernel::Packed));
}

#[test]
fn bounds_are_inferred_whatever_the_order() {
    let source = "var 2..3: x; var int: a; var int: b; var int: c; var int: d :: output_var;
        constraint int_max(c,x,d); constraint int_lin_eq([2,1],[b,c],0);
        constraint int_pow(a,x,b); constraint int_times(x,x,a); solve satisfy;";
    let program = read(source).unwrap();
    assert_eq!(program.warnings(), [""; 0]);
    assert_eq!(listed(&program), [json!({"d": 2}), json!({"d": 3})]);
}

#[test]
fn values_past_the_range_are_refused_with_their_line() {
    for constraint in [
        "int_times(big,big,z)",
        "int_times(some,some,z)",
        "int_pow(some,some,z)",
        "int_div(z,big,big)",
        "int_lin_eq([4000000000,-1],[big,z],0)",
        "int_lin_le([4000000000,-1],[big,z],0)",
        "int_eq(z,2000000000000000000)",
        "int_lt(1152921504606846976,z)",
        "int_le_reif(2000000000000000000,z,true)",
        "int_plus(1152921504606846976,big,z)",
        "array_int_element(some,[1,2000000000000000000],z)",
        "int_le(z,99999999999999999999)",
    ] {
        let source = format!(
            "var 4000000000..4000000001: big; var 1..4000000000: some; var int: z;
            constraint {constraint};\nsolve satisfy;"
        );
        let error = read(&source).err().expect(constraint);
        assert!(
            error.line == 2 && error.message.contains("out of range"),
            "{constraint}: {error:?}"
        );
    }
}

#[test]
fn unbounded_variables_start_near_zero() {
    let source = "var int: x :: output_var; var int: y :: output_var;
        constraint int_lt(y,-5); constraint int_ne(x,0); solve satisfy;";
    assert_eq!(read(source).unwrap().warnings().len(), 1);
    assert_eq!(first(source, false), json!({"x": 1, "y": -6}));
    assert_eq!(first(source, true), json!({"x": 1, "y": -6}));
}

#[test]
fn a_proof_that_ignores_values_past_the_range_is_not_confirmed() {
    for (rest, is_proved) in [
        ("constraint int_le(5,x); solve minimize z;", true),
        ("constraint int_lt(z,0); solve satisfy;", true),
        ("constraint int_le(1073741820,x); solve maximize x;", false),
        (
            "constraint int_le_reif(4000000000,x,b); constraint int_le_reif(x,-4000000000,c);
            constraint bool_clause([b,c],[]); solve satisfy;",
            false,
        ),
    ] {
        let source = format!(
            "var int: x; var int: z; var bool: b; var bool: c;\nconstraint int_times(x,x,z);\n{rest}"
        );
        let program = read(&source).unwrap();
        let best = Solver::new(program.model()).solve().unwrap().complete().unwrap();
        let line = program.confirm_exhausted(best.as_ref(), 0).err().map(|error| error.line);
        assert_eq!(line, (!is_proved).then_some(1), "{rest}");
    }
}

#[test]
fn an_optimum_is_confirmed_unless_it_rests_on_the_range() {
    let doubling: String = (0..70)
        .map(|at| format!("var int: d{at};"))
        .chain(
            (0..69).map(|at| format!("constraint int_lin_le_imp([2,-1],[d{at},d{}],0,b);", at + 1)),
        )
        .collect();
    let doubling = doubling + "constraint int_le(1,d0); solve maximize b;";
    for (rest, is_proved) in [
        ("constraint int_le(x,y); solve minimize x;", false),
        ("constraint int_le(x,y); solve maximize x;", true),
        ("constraint int_le_reif(x,y,b); solve maximize x;", false),
        ("constraint int_eq_imp(x,7,b); constraint int_ne_reif(x,3,b); solve maximize x;", true),
        ("constraint int_lin_le([2,-1],[x,z],0); constraint int_lt(y,x); solve minimize z;", true),
        (&doubling, false),
    ] {
        let program = read(&format!("var int: x; var int: z; var 0..3: y; var bool: b; {rest}"));
        let program = program.unwrap();
        let best = Solver::new(program.model()).solve().unwrap().complete().unwrap();
        assert_eq!(program.confirm_exhausted(best.as_ref(), 1).is_ok(), is_proved, "{rest}");
    }
}

#[test]
fn a_count_is_confirmed_only_if_it_is_finite() {
    for (constraints, finite) in [
        ("int_le(0,x)", None),
        ("set_in(x,{1} union 5..infinity)", None),
        ("int_eq_imp(x,7,b); constraint int_ne_reif(x,3,b)", Some(2)),
        ("set_in(x,-infinity..2 union {7,9}); constraint set_in(x,1..infinity)", Some(4)),
        ("set_in(x,0..4); constraint set_in_reif(x,-infinity..1 union 4..infinity,true)", Some(3)),
        ("set_in(x,1..3); constraint int_le(x,hidden)", Some(3)),
    ] {
        let declarations = "var int: x :: output_var; var 0..infinity: hidden; var bool: b;";
        let program = read(&format!("{declarations} constraint {constraints}; solve satisfy;"));
        let program = program.unwrap();
        let count = Solver::new(program.model()).count().unwrap().complete().unwrap();
        let confirmed = program.confirm_exhausted(None, count).is_ok().then_some(count);
        assert_eq!(confirmed, finite, "{constraints}");
    }
}

#[test]
fn every_order_keeps_unbounded_variables_near_zero() {
    for annotation in ["", ":: int_search([x,y],first_fail,indomain_max,complete)"] {
        let source = format!(
            "var int: x :: output_var; var int: y :: output_var;
            constraint int_lin_eq([2,-3],[x,y],7); constraint int_ne(x,2); solve {annotation} satisfy;"
        );
        let program = read(&source).unwrap();
        let named = VarOrder::ALL.iter().map(|&order| Options::new().var_order(order));
        let valued = ValueOrder::ALL.iter().map(|&order| Options::new().value_order(order));
        for options in named.chain(valued).chain([Options::new().free_search(true)]) {
            let solver = Solver::new(program.model()).options(options.clone());
            let solution = program.to_json(&solver.solve().unwrap().complete().unwrap().unwrap());
            assert!(solution["x"].as_i64().unwrap().abs() < 100, "{options:?}: {solution}");
        }
    }
}

#[test]
fn hidden_variables_in_the_search_are_not_enumerated() {
    let names: Vec<_> = (0..14).map(|at| format!("x{at}")).collect();
    let declarations: String = names.iter().map(|name| format!("var 1..14: {name};")).collect();
    let names = names.join(",");
    let program = read(&format!(
        "{declarations} var 1..3: y :: output_var; var 1..99: z :: output_var;
        constraint fzn_all_different_int([{names}]); constraint int_lin_le([1,-1],[z,x0],0);
        solve :: int_search([{names}],input_order,indomain_min,complete) satisfy;"
    ));
    let program = program.unwrap();
    for options in [Options::new(), Options::new().free_search(true), Options::new().threads(2)] {
        let solver = Solver::new(program.model()).options(options);
        assert_eq!(solver.count().unwrap().complete(), Ok(3 * 14));
        let listed = solver.solutions().unwrap().map(|it| program.to_json(&it).to_string());
        let listed: Vec<_> = listed.collect();
        assert_eq!((listed.len(), listed.iter().collect::<HashSet<_>>().len()), (42, 42));
    }
}

#[test]
fn restart_annotations_keep_their_arguments() {
    let names: Vec<_> = (0..7).map(|at| format!("x{at}")).collect();
    let declarations: String = names.iter().map(|name| format!("var 1..6: {name};")).collect();
    let names = names.join(",");
    for (annotation, restarts) in [
        ("restart_none", 0),
        ("restart_constant(10)", 9),
        ("restart_linear(10)", 3),
        ("restart_luby(10)", 6),
        ("restart_geometric(3.0,2)", 4),
    ] {
        let program = read(&format!(
            "{declarations} constraint fzn_all_different_int([{names}]) :: value_propagation;
            solve :: int_search([{names}],input_order,indomain_min,complete) :: {annotation} satisfy;"
        ));
        let program = program.unwrap();
        let solver = Solver::new(program.model()).options(Options::new().failure_limit(95));
        assert_eq!(solver.solve().unwrap().stats().restarts, restarts, "{annotation}");
        assert_eq!(program.warnings(), [""; 0]);
    }
}

#[test]
fn a_malformed_restart_annotation_is_refused() {
    for annotation in ["restart_luby", "restart_linear(1.5)", "restart_geometric(100)"] {
        let refused = read(&format!("var 1..2: x; solve :: {annotation} satisfy;")).err().unwrap();
        assert!(refused.message.contains("a number of failures"), "{annotation}");
    }
}

#[test]
fn a_standard_annotation_is_not_called_unknown() {
    let program = read("var 1..2: x; solve :: on_restart(x) :: novel satisfy;").unwrap();
    let [standard, other] = program.warnings() else { panic!("{:?}", program.warnings()) };
    assert!(standard.contains("not supported") && other.contains("unknown"));
}

#[test]
fn a_warm_start_is_the_first_solution() {
    let variables = "array[1..2] of int: v = [7, 4]; var 1..9: x :: output_var;
        var 1..9: y :: output_var; var bool: b :: output_var; constraint int_ne(x, y);";
    let search = "int_search([x, y], input_order, indomain_min, complete)";
    for (start, expected) in [
        ("warm_start([x, 3, y], [7, 3, 4])", "x = 7;\ny = 4;\n"),
        ("warm_start_array([warm_start([b], [true]), warm_start([x, y], v)])", "4;\nb = true;"),
        ("seq_search([warm_start([y, x], [5])])", "y = 5;"),
        ("warm_start([x, y], [99, 6])", "y = 6;"),
        ("warm_start([x, y], [8, 8])", "x = 8;"),
        ("relax_and_reconstruct([x, y], 50, v)", "x = 7;\ny = 4;\n"),
    ] {
        for (goal, is_free) in [("satisfy", false), ("minimize x", false), ("minimize x", true)] {
            let program = read(&format!("{variables} solve :: {search} :: {start} {goal};"));
            let (program, mut text) = (program.unwrap(), Vec::new());
            let solver = Solver::new(program.model()).options(Options::new().free_search(is_free));
            let first = match goal {
                "satisfy" => solver.solve().unwrap().into_so_far(),
                _ => solver.solutions().unwrap().next(),
            };
            program.write_solution(&first.unwrap(), &mut text);
            assert!(String::from_utf8(text).unwrap().contains(expected), "{start} {goal}");
            assert_eq!(program.warnings(), [""; 0]);
        }
    }
}

#[test]
fn a_neighbourhood_reaches_the_model() {
    let text =
        "var 1..9: x; var 1..9: y; solve :: relax_and_reconstruct([x, 2, y], 70) minimize x;";
    let (vars, percentage) = read(text).unwrap().model.neighbourhood.unwrap();
    assert_eq!((vars.len(), percentage), (2, 70));
    let program = read(&text.replace("70", "most")).unwrap();
    assert!(program.warnings()[0].contains("wrong arguments"));
}

#[test]
fn mistakes_name_their_line_and_cause() {
    let deep = format!("var 1..2: y :: {};", "a(".repeat(100_000));
    for (item, cause) in [
        ("constraint int_foo(x);", "unknown constraint `int_foo`"),
        ("constraint int_times_reif(x,x,x,true);", "unknown constraint"),
        ("constraint int_le(x,y);", "unknown name `y`"),
        ("constraint int_le(x);", "takes 2 arguments, not 1"),
        ("constraint bool_clause([x],[]);", "an array of Booleans"),
        ("constraint int_lin_le([1,2],[x],0);", "same length"),
        ("constraint ferz_table_int([x,x],[1]);", "whole rows"),
        ("constraint ferz_regular([x],1,1,[2],1,{1});", "states from 1"),
        ("constraint int_le(x,[[1]]);", "nested"),
        ("constraint int_le(x,1.5);", "must be an integer"),
        ("var 0.0..1.0: y;", "continuous"),
        ("var set of 1..3: y;", "set variables"),
        ("var 1..3: x;", "already defined"),
        ("var 1..3 y;", "expected `:`"),
        ("array [1..2] of int: a = [1];", "with 2 elements"),
        ("array [1..1] of var int: a :: output_array([1..2]) = [x];", "match its length"),
        ("solve :: int_search([y],input_order,indomain_min) satisfy; %", "unknown name"),
        (&deep, "nested more than"),
    ] {
        for end in ["\n", "\r\n"] {
            let error = read(&format!("var 1..3: x;{end}{item} solve satisfy;")).err().expect(item);
            assert!(error.line == 2 && error.message.contains(cause), "{cause}: {error:?}");
        }
    }
}

#[test]
fn annotations_steer_the_search_and_the_output() {
    let source = "var 1..0x3: x; var 1..3: y; var bool: b :: output_var :: note(\"a;\\\"\", 1.5);
        array [1..4] of var int: a :: output_array([0..1,3..4]) = [x,y,7,x];
        constraint int_ne(x,y);
        solve :: novel(1) :: novel(2) :: seq_search([
            int_search([2,y,x],input_order,indomain_max,complete),
            bool_search([b],input_order,indomain_max,complete)]) satisfy;";
    let program = read(source).unwrap();
    assert_eq!(program.warnings().len(), 1);
    let solution = Solver::new(program.model()).solutions().unwrap().next().unwrap();
    let mut text = Vec::new();
    program.write_solution(&solution, &mut text);
    assert_eq!(text, b"b = true;\na = array2d(0..1, 3..4, [2, 3, 7, 2]);\n");
    assert_eq!(program.to_json(&solution), json!({"b": true, "a": [[2, 3], [7, 2]]}));
}

#[test]
fn a_conflict_on_a_variable_of_the_engine_weighs_only_those_of_the_model() {
    // The hidden variable cancels out, so `a` implies `x`.
    let source = "var bool: hidden; var bool: x :: output_var; var bool: a :: output_var;
        constraint array_bool_xor_imp([hidden,x,hidden],a); solve satisfy;";
    let program = read(source).unwrap();
    assert_eq!(Solver::new(program.model()).count().unwrap().complete(), Ok(3));
}

#[test]
fn a_constraint_that_is_false_by_its_constants_needs_no_bounds_to_refute() {
    for constraint in ["set_in(-1,{2,8})", "int_lin_eq([1,1],[0,-2],2)", "bool2int(true,3)"] {
        let source = format!(
            "var int: x :: output_var; var int: z; constraint int_times(x,x,z);
            constraint {constraint}; solve satisfy;"
        );
        let program = read(&source).unwrap();
        assert!(Solver::new(program.model()).solve().unwrap().complete().unwrap().is_none());
        assert!(program.confirm_exhausted(None, 0).is_ok(), "{constraint}");
    }
}
