//! All that the picture of a finding shows, apart from its instance.

use super::writer::Report;
use super::{marking, wording};
use crate::Solution;
use crate::puzzle::{Given, Instance, Marks, Refusal, Scene, Verb};

pub(crate) struct Sketch {
    verb: Verb,
    /// The finding in words.
    pub(crate) notes: Vec<String>,
    added: Vec<Given>,
    solutions: Vec<Solution>,
    /// Without what the two fields above have.
    marks: Marks<'static>,
    differing: Vec<usize>,
    derived: Vec<usize>,
}

impl Sketch {
    pub(super) fn of(report: &Report<'_>) -> Result<Self, Refusal> {
        let added = marking::added(report)?;
        let Marks { clash, changed, hint, reason, .. } = marking::marks(report, &added);
        Ok(Self {
            verb: report.verb(),
            notes: wording::lines(report),
            added,
            solutions: report.finding.solutions().to_vec(),
            marks: Marks { clash, changed, hint, reason, ..Marks::default() },
            differing: marking::differing(report),
            derived: marking::derived(report),
        })
    }

    pub(crate) fn scene<'a>(&'a self, instance: &'a dyn Instance) -> Scene<'a> {
        let (solution, other) = (self.solutions.first(), self.solutions.get(1));
        let marks = Marks { added: &self.added, solution, other, ..self.marks.clone() };
        let mut scene = Scene::new(instance, self.verb, marks, &self.differing, &self.notes);
        scene.derive(self.derived.iter().copied());
        scene
    }
}
