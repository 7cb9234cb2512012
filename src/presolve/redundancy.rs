//! Removes the laws that the domains imply, and those that say the same as another.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::rewrite::Rewrite;
use crate::constraints::{Body, Statement};
use crate::engine::{Domains, IntVar, Literal};

pub(super) fn remove(rewrite: &mut Rewrite<'_, '_>) {
    let mut setup = rewrite.model.setup();
    if rewrite.model.post_domains(&mut setup).is_err() {
        return;
    }
    let (mut seen, mut residue) = (FxHashSet::default(), Vec::new());
    let is_redundant = |(_, law): &(usize, &Arc<Statement>)| {
        residue.clear();
        // Other residues may take it for granted that the domains are a fixpoint.
        let is_simple = matches!(law.body, Body::AtLeast(_) | Body::Linear(_));
        is_simple && !law.residue(&setup, &mut residue)
            || is_tautology(law, &setup)
            || key(law).is_some_and(|key| !seen.insert(key))
    };
    let redundant = rewrite.laws().filter(is_redundant).map(|(at, _)| at).collect();
    rewrite.remove(redundant);
}

/// Whether it names at most one flag, and holds for both values.
fn is_tautology(law: &Statement, domains: &Domains) -> bool {
    let scope = law.scope();
    let mut open = scope.iter().filter(|&&var| !domains.is_fixed(var)).map(|var| var.base());
    let Some(flag) = open.next() else { return law.holds(&|var| domains.min(var)) };
    let holds = |raw| law.holds(&|var: IntVar| domains.value(var).unwrap_or(var.apply(raw)));
    domains.size(flag) == 2 && open.all(|var| var == flag) && domains.values(flag).all(holds)
}

/// What two equal clauses have in common.
fn key(law: &Statement) -> Option<impl Eq + Hash + use<>> {
    let Body::AtLeast(at_least) = &law.body else { return None };
    let mut literals: Vec<Literal> = at_least.literals.iter().map(|it| it.on_base()).collect();
    literals.sort_unstable_by_key(|it| (it.var.index(), it.op as u8, it.value));
    let condition = law.condition.map(|it| (it.literal.on_base(), it.is_equivalence));
    Some((at_least.count, literals, condition))
}
