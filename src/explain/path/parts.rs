//! Cutting a model into *parts*: the single constraints that a person would reason about.
//!
//! Flattening has spread each over several statements, with variables between them, and may have put it behind a switch that
//! its rule turns on. A part is what is left to require once the switch is on, along with the definitions that this uses.

use rustc_hash::FxHashSet;

use crate::constraints::body::AtLeast;
use crate::constraints::{Body, Condition, Statement};
use crate::engine::{IntVar, Literal};
use crate::model::Model;

/// A definition that names more variables than this, with those that it rests on, is a part of its own, so that copies of it stay small.
const MAX_DEFINITION: usize = 64;

pub(super) struct Part {
    /// The position of its rule among the model's rules. A law has none.
    pub rule: Option<usize>,
    /// What it requires, and then the definitions.
    pub statements: Vec<Statement>,
    /// The indices, in order, of its variables that other parts may have too.
    pub scope: Vec<usize>,
}

impl Part {
    /// The statement, if it has only one.
    pub fn only(&self) -> Option<&Statement> {
        if let [only] = &self.statements[..] { Some(only) } else { None }
    }
}

/// The parts of a flat model. No variable that is `observed` is private to a part.
pub(super) fn cut(model: &Model, is_observed: &[bool]) -> Vec<Part> {
    let mut cutter = Cutter::new(model, is_observed);
    let is_definition = |at: usize, cutter: &Cutter<'_>| {
        model.statements[at]
            .defines()
            .is_some_and(|var| cutter.definitions[var.index()] == Some(at))
    };
    for (at, statement) in model.statements.iter().enumerate() {
        if !is_definition(at, &cutter) {
            cutter.require(Statement::clone(statement));
        }
    }
    // A function's result may have a domain that restricts its operands.
    for (at, statement) in model.statements.iter().enumerate().rev() {
        if is_definition(at, &cutter) && !cutter.is_used[at] && statement.condition.is_none() {
            cutter.add_part(Statement::clone(statement));
        }
    }
    cutter.parts
}

struct Cutter<'a> {
    model: &'a Model,
    /// By variable, the position of the law that defines it.
    definitions: Vec<Option<usize>>,
    /// By variable, the rule that it switches on, and the literal that does.
    switches: Vec<Option<(u32, Literal)>>,
    /// By statement, whether it is a definition that some part holds.
    is_used: Vec<bool>,
    /// The definitions that have been required to hold or to fail, each with its rule.
    opened: FxHashSet<(usize, bool, Option<u32>)>,
    parts: Vec<Part>,
}

impl<'a> Cutter<'a> {
    fn new(model: &'a Model, is_observed: &[bool]) -> Self {
        let is_private = |var: IntVar| !is_observed[var.index()] && model.value(var).is_none();
        let (mut definitions, mut switches) =
            (vec![None; is_observed.len()], vec![None; is_observed.len()]);
        for (at, statement) in model.statements.iter().enumerate() {
            let is_total = |var: IntVar| statement.condition.is_none() || model.is_flag(var);
            match (statement.rule, statement.defines(), statement.as_literal()) {
                (None, Some(var), _) if is_private(var) && is_total(var) => {
                    definitions[var.index()].get_or_insert(at);
                }
                (Some(rule), _, Some(on)) if is_private(on.var) && model.is_flag(on.var) => {
                    switches[on.var.index()].get_or_insert((rule, on));
                }
                _ => {}
            }
        }
        let (is_used, opened) = (vec![false; model.statements.len()], FxHashSet::default());
        Self { model, definitions, switches, is_used, opened, parts: Vec::new() }
    }

    /// If a literal is about a flag with a definition: that law's position, and whether the literal says that its body holds.
    fn meaning(&self, literal: Literal) -> Option<(usize, bool)> {
        let at = self.definitions[literal.var.index()]?;
        let Condition { literal: flag, .. } = self.model.statements[at].condition?;
        Some((at, self.truth_given(flag, literal)?))
    }

    /// The truth of a literal on a flag, given another on that flag, unless the one that is given says nothing.
    fn truth_given(&self, literal: Literal, given: Literal) -> Option<bool> {
        let (min, max) = self.model.bounds(given.var.base());
        let holds = |literal: Literal, raw: i64| literal.accepts(literal.var.apply(raw));
        let raw = if holds(given, min) { min } else { max };
        (holds(given, min) != holds(given, max)).then(|| holds(literal, raw))
    }

    /// The truth of a literal once some rule is on, and that rule.
    fn switched(&self, mut literal: Literal) -> Option<(bool, u32)> {
        if let Some((at, holds)) = self.meaning(literal) {
            let named = self.model.statements[at].body.as_literal()?;
            literal = if holds { named } else { !named };
        }
        let (rule, on) = self.switches[literal.var.index()]?;
        Some((self.truth_given(literal, on)?, rule))
    }

    /// Takes out of a statement what its rule's switch decides. A law thereby becomes part of that rule.
    fn switch_on(&self, statement: &mut Statement) {
        let Statement { body, condition, rule, .. } = statement;
        let mut is_decided = |literal: Literal, truth: bool| {
            let own = self.switched(literal).filter(|&(switched, _)| switched == truth);
            own.is_some_and(|(_, own)| *rule.get_or_insert(own) == own)
        };
        condition.take_if(|condition| is_decided(condition.literal, true));
        if let (Body::AtLeast(AtLeast { count: 1, literals }), None) = (body, condition) {
            literals.retain(|&mut literal| !is_decided(literal, false));
        }
    }

    /// Adds the parts of a statement: its conjuncts, each with a flag replaced by what it stands for.
    fn require(&mut self, statement: Statement) {
        let mut open = vec![statement];
        while let Some(mut statement) = open.pop() {
            self.switch_on(&mut statement);
            let rule = statement.rule;
            if let Some((at, holds)) = statement.as_literal().and_then(|flag| self.meaning(flag)) {
                let body = &self.model.statements[at].body;
                let negation = || body.reifiable().map(|body| body.negation());
                if let Some(body) = if holds { Some(body.clone()) } else { negation() } {
                    if self.opened.insert((at, holds, rule)) {
                        open.push(Statement { rule, ..Statement::new(body) });
                    }
                    continue;
                }
            }
            match statement.unconditional() {
                Some(Body::AtLeast(all)) if all.is_conjunction() && all.count != 1 => {
                    let conjuncts = all.literals.iter().rev();
                    open.extend(conjuncts.map(|&literal| Statement { rule, ..literal.into() }));
                }
                _ => self.add_part(statement),
            }
        }
    }

    fn add_part(&mut self, statement: Statement) {
        let mut open = vec![statement];
        while let Some(statement) = open.pop() {
            let rule = statement.rule.map(|rule| rule as usize);
            let (mut statements, mut scope) = (vec![statement], Vec::new());
            let (mut seen, mut at) = (FxHashSet::default(), 0);
            // A definition that is a part of its own shares its variable.
            let own = statements[0].defines().filter(|_| rule.is_none()).map(IntVar::index);
            while let Some(vars) = statements.get(at).map(|statement| statement.scope().to_vec()) {
                for var in vars.into_iter().filter(|var| seen.insert(var.index())) {
                    match self.definitions[var.index()].filter(|_| Some(var.index()) != own) {
                        Some(law) if self.is_small(law) => {
                            self.is_used[law] = true;
                            statements.push(Statement::clone(&self.model.statements[law]));
                        }
                        Some(law) => {
                            if !std::mem::replace(&mut self.is_used[law], true) {
                                open.push(Statement::clone(&self.model.statements[law]));
                            }
                            scope.push(var.index());
                        }
                        None if self.model.value(var).is_some() => {}
                        None => scope.push(var.index()),
                    }
                }
                at += 1;
            }
            scope.sort_unstable();
            self.parts.push(Part { rule, statements, scope });
        }
    }

    /// Whether a definition rests on few others, and names few variables.
    fn is_small(&self, law: usize) -> bool {
        let (mut open, mut size) = (vec![law], 0);
        while let Some(law) = open.pop() {
            let scope = self.model.statements[law].scope();
            size += scope.len();
            if size > MAX_DEFINITION {
                return false;
            }
            let used = scope.iter().filter_map(|var| self.definitions[var.index()]);
            open.extend(used.filter(|&other| other != law));
        }
        true
    }
}
