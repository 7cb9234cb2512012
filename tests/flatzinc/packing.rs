//! `diffn` and `bin_packing` in all their forms, against MiniZinc's own decompositions of them.

use crate::decompositions::{decomposed, list};
use crate::versions::with_each_version;

/// Calls on `x[1..6]`, each in `0..2`. Sizes, weights and capacities of zero come up in all of them.
const CALLS: [&str; 14] = [
    "diffn([x[1], x[2]], [x[3], x[4]], [x[5], 2], [2, x[6]])",
    "diffn([x[1], x[2], x[3]], [x[4], x[5], x[6]], [0, 2, 2], [1, 2, 0])",
    "diffn([x[1]], [x[2]], [x[3]], [x[4]])",
    "diffn_nonstrict([x[1], x[2]], [x[3], x[4]], [x[5], 2], [2, x[6]])",
    "diffn_nonstrict([x[1], x[2], x[3]], [x[4], x[5], x[6]], [0, 2, 2], [1, 2, 1])",
    "diffn_k([| x[1], x[2], 0 | x[3], x[4], 1 |], [| 2, x[5], 2 | x[6], 2, 0 |])",
    "diffn_k([| x[1] | x[2] | x[3] |], [| x[4] | 0 | 2 |])",
    "diffn_nonstrict_k([| x[1], x[2], 0 | x[3], x[4], 1 |], [| 2, x[5], 2 | x[6], 2, 1 |])",
    "bin_packing(3, [x[1], x[2], x[3], x[4]], [2, 0, 2, 1])",
    "bin_packing(0, [x[1], x[2]], [0, 0])",
    "bin_packing_capa(array1d(0..2, [0, 3, 2]), [x[1], x[2], x[3], x[4]], [2, 0, 2, 1])",
    "bin_packing_capa([0, 3], [x[1], x[2], x[3]], [0, 2, 1])",
    "bin_packing_load([x[1], x[2]], [x[3], x[4], x[5], x[6]], [1, 0, 2, 1])",
    "bin_packing_load(array1d(0..2, [x[1], x[2], x[3]]), [x[4], x[5], x[6]], [0, 0, 2])",
];

#[test]
#[ignore = "needs minizinc"]
fn each_form_agrees_with_its_decomposition_on_sizes_of_zero() {
    let model =
        |call| format!("include \"globals.mzn\"; array[1..6] of var 0..2: x; constraint {call};");
    let models = CALLS.map(model);
    let expected = models.each_ref().map(|model| decomposed(model));
    assert!(expected.iter().all(|solutions| !solutions.is_empty()));
    with_each_version(|version| {
        let flats = version.flatten(&models);
        assert!(flats.iter().filter(|flat| flat.contains("constraint ferz_")).count() >= 12);
        for ((call, expected), flat) in CALLS.iter().zip(&expected).zip(flats) {
            assert!(list(&flat) == *expected, "{version:?}: {call}");
        }
    });
}
