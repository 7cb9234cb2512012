//! Half reification: `b ↔ c` becomes `b → c` if no other constraint minds `b` being true, and
//! `¬b → ¬c` if none minds it being false. That keeps the solutions on all other variables.
//!
//! MiniZinc could do this, but version 2.6.4 does it wrongly.

use super::call::{Call, Comparison, Kind, Mode};
use super::flat::Flat;
use super::value::Value;

/// For each root, how many uses can be broken by lowering it, and by raising it.
struct Uses(Vec<[u32; 2]>);

/// Marks each reification that one direction serves for. The `kept` variables must keep their values.
pub(super) fn weaken(flat: &mut Flat, kept: impl Iterator<Item = Value>) {
    for call in flat.calls.iter_mut().filter(|call| call.builtin.mode == Mode::Reified) {
        let Value::Array(_, end) = call.arguments else { continue };
        match flat.variables.fixed(flat.values[end as usize - 1]) {
            _ if call.builtin.kind == Kind::Xor => {}
            Some(1) => call.builtin.mode = Mode::Implied,
            Some(0) => call.builtin.mode = Mode::Implies,
            _ => {}
        }
    }
    let mut uses = Uses(vec![[0; 2]; flat.variables.len() as usize]);
    kept.chain(flat.shown()).for_each(|value| uses.count(value, [true; 2], 1, flat));
    let mut definitions = vec![None; uses.0.len()];
    for (at, &call) in flat.calls.iter().enumerate() {
        for_each_use(call, flat, |value, needs| uses.count(value, needs, 1, flat));
        if let Some(truth) = truth(call, flat).and_then(|truth| flat.variables.root_of(truth)) {
            definitions[truth as usize] = Some(at as u32);
        }
    }
    let mut open: Vec<u32> = definitions.iter().flatten().copied().collect();
    while let Some(at) = open.pop() {
        let mut call = flat.calls[at as usize];
        let Some(view) = truth(call, flat).and_then(|it| flat.variables.view_of(it)) else {
            continue;
        };
        // The reification itself counts once each way.
        let [high, low] = uses.0[view.root as usize].map(|count| count > 1);
        let (high, low) = if view.sign < 0 { (low, high) } else { (high, low) };
        if high && low {
            continue;
        }
        for_each_use(call, flat, |value, needs| uses.count(value, needs, -1, flat));
        call.builtin.mode = if low { Mode::Implies } else { Mode::Implied };
        flat.calls[at as usize] = call;
        for_each_use(call, flat, |value, needs| {
            uses.count(value, needs, 1, flat);
            open.extend(flat.variables.root_of(value).and_then(|root| definitions[root as usize]));
        });
    }
}

impl Uses {
    fn count(&mut self, value: Value, needs: [bool; 2], step: i32, flat: &Flat) {
        let Some(view) = flat.variables.view_of(value) else { return };
        for side in (0..2).filter(|&side| needs[side]) {
            let count = &mut self.0[view.root as usize][side ^ usize::from(view.sign < 0)];
            *count = count.saturating_add_signed(step);
        }
    }
}

/// The Boolean of a full reification that may be weakened. A comparison with a constant is left
/// whole, since its Boolean is a literal and costs nothing.
fn truth(call: Call, flat: &Flat) -> Option<Value> {
    let (arguments, Some(truth)) = flat.arguments(call) else { return None };
    let is_literal = matches!(call.builtin.kind, Kind::Linear(_))
        && arguments.len() == 2
        && arguments.iter().any(|argument| argument.constant().is_some());
    let suits = call.builtin.mode == Mode::Reified && call.builtin.kind != Kind::Xor && !is_literal;
    (suits && flat.variables.range(truth) == (0, 1)).then_some(truth)
}

/// Visits each argument, with whether the call may need it high, and low.
fn for_each_use(call: Call, flat: &Flat, mut visit: impl FnMut(Value, [bool; 2])) {
    use Comparison::{Ge, Gt, Le, Lt};
    let ((arguments, truth), mode) = (flat.arguments(call), call.builtin.mode);
    let mut monotone = |value, is_rising: bool| {
        let is_rising = is_rising != (mode == Mode::Implies);
        visit(value, [is_rising, !is_rising]);
    };
    let items = |at: usize| match arguments.get(at) {
        Some(&array @ Value::Array(..)) => flat.array(array),
        _ => arguments.get(at..=at).unwrap_or_default(),
    };
    match call.builtin.kind {
        _ if mode == Mode::Reified => return flat.scope(call).for_each(|it| visit(it, [true; 2])),
        Kind::Linear(order @ (Le | Lt | Ge | Gt)) | Kind::Boolean(order @ (Le | Lt | Ge | Gt)) => {
            for (factor, value) in flat.terms(arguments) {
                monotone(value, (factor > 0) == matches!(order, Ge | Gt));
            }
        }
        kind @ (Kind::And | Kind::Or | Kind::Clause) => {
            items(0).iter().for_each(|&value| monotone(value, true));
            items(1).iter().for_each(|&value| monotone(value, kind != Kind::Clause));
        }
        _ => {
            let spread = arguments.iter().flat_map(|it| flat.array(*it).iter().chain([it]));
            spread.for_each(|&value| visit(value, [true; 2]));
        }
    }
    if let Some(truth) = truth {
        visit(truth, [mode == Mode::Implies, mode == Mode::Implied]);
    }
}
