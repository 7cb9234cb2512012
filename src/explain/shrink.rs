//! Shrinking a clash until each of its clues and rules is needed.

use rustc_hash::FxHashSet;

use super::Inquiry;
use super::oracle::{Oracle, Reply};
use super::rotation::needed_near_last;
use crate::engine::Literal;
use crate::error::Error;
use crate::tuning::Explain;

/// After this many hard questions in a row, the rest are taken to be hard too.
const HARD_STREAK: usize = 8;

impl Inquiry<'_> {
    /// Shrinks positions that clash with `held` and `extra` until each is needed. They still clash if it is stopped.
    ///
    /// It leaves out ever smaller blocks, from the end, so the answer does not depend on which cores the search
    /// finds. Once that is hard, it keeps only the last core, and goes on one by one.
    pub(super) fn shrink(
        &mut self,
        clash: &mut Vec<usize>,
        held: &[usize],
        extra: &[Literal],
    ) -> Result<(), Error> {
        let mut shrinker = Shrinker {
            // Without rules, every clue is applied at the root, where plain search makes the most of it.
            is_plain: self.model.rules().is_empty() && extra.is_empty() && held.is_empty(),
            tuning: &self.options.limits.tuning.explain,
            oracle: &mut self.oracle,
            core: clash.clone(),
            clash,
            held,
            extra,
            needed: FxHashSet::default(),
        };
        if !shrinker.by_blocks()? {
            shrinker.one_by_one()?;
        }
        Ok(())
    }
}

struct Shrinker<'s, 'a> {
    oracle: &'s mut Oracle<'a>,
    /// In increasing order, as is the part of it that was last found to clash.
    clash: &'s mut Vec<usize>,
    core: Vec<usize>,
    held: &'s [usize],
    extra: &'s [Literal],
    /// The positions without any one of which the rest are known to have a solution.
    needed: FxHashSet<usize>,
    is_plain: bool,
    tuning: &'s Explain,
}

impl Shrinker<'_, '_> {
    /// Returns whether it has finished before a question was hard.
    fn by_blocks(&mut self) -> Result<bool, Error> {
        let patience = self.tuning.patience;
        let end_of_plain = self.oracle.stats.failures + 4 * patience;
        if !self.is_plain
            && let Some(Reply::Core(core)) = self.ask(&self.clash.clone(), Some(16 * patience))?
        {
            self.core = core;
        }
        let mut block = self.clash.len().next_power_of_two();
        loop {
            block = (block / 2).max(1);
            while self.finds_several_needed()? {}
            let mut end = self.clash.len();
            while end > 0 {
                let start = end.saturating_sub(block);
                let left_out = start..std::mem::replace(&mut end, start);
                if self.clash[left_out.clone()].iter().any(|at| self.needed.contains(at)) {
                    continue;
                } else if !self.clash[left_out.clone()].iter().any(|at| has(&self.core, at)) {
                    self.clash.drain(left_out);
                    continue;
                }
                let rest = [&self.clash[..start], &self.clash[left_out.end..]].concat();
                let left = end_of_plain.saturating_sub(self.oracle.stats.failures);
                let reply = match (self.is_plain, block) {
                    (true, _) if left == 0 => return Ok(false),
                    (true, 1) => self.oracle.probe(&rest, left)?,
                    (true, _) => self.oracle.probe(&rest, patience)?,
                    (false, _) => self.ask(&rest, Some(patience))?,
                };
                match reply {
                    Some(Reply::Core(core)) => (self.core, *self.clash) = (core, rest),
                    Some(Reply::Solution(_)) if block == 1 => self.note_needed(self.clash[start]),
                    Some(Reply::Solution(_)) => {}
                    None if self.is_plain && block > 1 => {}
                    None => return Ok(false),
                }
            }
            if block == 1 {
                return Ok(true);
            }
        }
    }

    /// In a large clash, tries to do without one position, which may show that many are needed.
    fn finds_several_needed(&mut self) -> Result<bool, Error> {
        let open = Vec::from_iter(self.core.iter().filter(|at| !self.needed.contains(at)));
        let (middle, before) = (open.get(open.len() / 2), self.needed.len());
        if let Some(&&at) = middle.filter(|_| self.rotates())
            && let Some(Reply::Solution(_)) =
                self.ask(&self.without(at), Some(self.tuning.patience))?
        {
            self.note_needed(at);
        }
        Ok(self.needed.len() > before + 1)
    }

    fn rotates(&self) -> bool {
        self.clash.len() > self.tuning.many && !self.is_plain
    }

    /// The easy ones go first, and then those that the proof so far has the least need of.
    fn one_by_one(&mut self) -> Result<(), Error> {
        self.clash.clone_from(&self.core);
        if let Some(Reply::Core(core)) = self.ask(&self.clash.clone(), None)? {
            *self.clash = core;
        }
        let mut open = self.clash.clone();
        for patience in [Some(self.tuning.patience), None] {
            let (mut queue, mut hard) = (std::mem::take(&mut open), 0);
            while let Some(next) =
                (0..queue.len()).min_by_key(|&at| self.oracle.citations[queue[at]])
            {
                let at = queue.remove(next);
                let is_put_off = patience.is_some() && hard >= HARD_STREAK;
                let reply = match self.needed.contains(&at) || !has(self.clash, &at) {
                    true => continue,
                    false if is_put_off => None,
                    false => self.ask(&self.without(at), patience)?,
                };
                hard = if reply.is_some() { 0 } else { hard + 1 };
                match reply {
                    Some(Reply::Core(core)) => *self.clash = core,
                    Some(Reply::Solution(_)) => self.note_needed(at),
                    None => open.push(at),
                }
            }
        }
        Ok(())
    }

    /// Whether some positions can hold beside those that are held. `None` if that takes more `failures`.
    fn ask(&mut self, positions: &[usize], failures: Option<u64>) -> Result<Option<Reply>, Error> {
        let mut all = [positions, self.held].concat();
        all.sort_unstable();
        let mut reply = match failures {
            Some(failures) => self.oracle.attempt(&all, self.extra, failures)?,
            None => Some(self.oracle.ask(&all, self.extra)?),
        };
        if let Some(Reply::Core(core)) = &mut reply {
            core.retain(|at| has(positions, at));
        }
        Ok(reply)
    }

    fn without(&self, at: usize) -> Vec<usize> {
        self.clash.iter().copied().filter(|&other| other != at).collect()
    }

    /// Hears that the last solution lacks only this position.
    fn note_needed(&mut self, at: usize) {
        self.needed.insert(at);
        if self.rotates() {
            let all = [self.clash, self.held].concat();
            self.needed.extend(needed_near_last(self.oracle, &all, self.extra));
        }
    }
}

fn has(sorted: &[usize], position: &usize) -> bool {
    sorted.binary_search(position).is_ok()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus as Random;

    use crate::{Diagnosis, Model, Options, Solver};

    /// Under these options, every clash is large enough for rotation.
    #[test]
    fn rotation_keeps_only_what_is_needed() {
        let (mut random, mut clashes) = (Random::seed_from_u64(0), 0);
        for _ in 0..200 {
            let (mut model, step) = (Model::new(), [1, 6][random.random_range(0..2)]);
            let vars = [(); 5].map(|()| model.int_var_from((0..4).map(|value| step * value)));
            let mut rules = Vec::new();
            for at in 0..12 {
                let ([a, b], is_order) =
                    ([(); 2].map(|()| random.random_range(0..5)), random.random());
                let b = if a == b { (a + 1) % 5 } else { b };
                model.rule(
                    at.to_string(),
                    if is_order { vars[a].lt(vars[b]) } else { vars[a].ne(vars[b]) },
                );
                rules.push(move |point: u32| {
                    let [a, b] = [a, b].map(|var| point >> (2 * var) & 3);
                    if is_order { a < b } else { a != b }
                });
            }
            let can_hold =
                |kept: &[usize]| (0..1024).any(|point| kept.iter().all(|&at| rules[at](point)));
            let solver = Solver::new(&model).options(Options::small());
            let diagnosis = solver.inquiry(&[]).unwrap().diagnose().unwrap().complete();
            let Ok(Diagnosis::Clash(clash)) = diagnosis else { continue };
            assert!(!can_hold(&clash));
            assert!(
                (0..clash.len()).all(|at| can_hold(&[&clash[..at], &clash[at + 1..]].concat()))
            );
            clashes += 1;
        }
        assert!(clashes > 50);
    }
}
