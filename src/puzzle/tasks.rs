//! The tasks of any model's resources, as a Gantt chart.

use rustc_hash::{FxHashMap, FxHashSet};

use super::picture::{Color, Gantt};
use super::scene::Scene;
use crate::constraints::Body;
use crate::{IntVar, Task};

/// A model with more has no chart.
const MAX_BARS: usize = 5000;

/// A lane for each machine if all resources take one task at a time, and otherwise one for each task.
/// `None` without a solution, or without a task that is present and lasts.
pub(super) fn chart(scene: &Scene<'_>) -> Option<Gantt> {
    let (model, solution) = (scene.model, scene.marks().solution?);
    let is_drawn = |task: &Task| {
        task.presence.is_none_or(|literal| literal.holds_in(&solution.values))
            && solution.value(task.duration) > 0
    };
    let (mut resources, mut are_machines) = (Vec::new(), true);
    for statement in model.statements.iter().filter(|statement| statement.condition.is_none()) {
        if let Body::Disjunctive(_) | Body::Cumulative(_) = statement.body {
            are_machines &= matches!(statement.body, Body::Disjunctive(_));
            resources.push(Vec::from_iter(statement.body.tasks().iter().copied().filter(is_drawn)));
        }
    }
    let mut positions = FxHashMap::default();
    for (position, var) in scene.schema.vars().enumerate() {
        positions.entry(var.index()).or_insert(position);
    }
    let position = |task: &Task| positions.get(&task.start.index()).copied();
    let name = |task: &Task| scene.schema.name(position(task)?);
    let lanes: Vec<(String, Vec<Task>)> = if are_machines && resources.len() > 1 {
        (1..).zip(resources).map(|(number, tasks)| (format!("resource {number}"), tasks)).collect()
    } else {
        // A task that is fixed and has no name, such as a day off, only takes room from the others.
        let mut seen = FxHashSet::<(IntVar, i64)>::default();
        let mut tasks = resources.concat();
        tasks.retain(|task| position(task).is_some() || model.value(task.start).is_none());
        tasks.retain(|task| seen.insert((task.start, solution.value(task.duration))));
        tasks.sort_by_key(|task| position(task).unwrap_or(usize::MAX));
        let lane = |(number, task): (usize, Task)| {
            (name(&task).unwrap_or(format!("task {number}")), vec![task])
        };
        (1..).zip(tasks).map(lane).collect()
    };
    if !(1..=MAX_BARS).contains(&lanes.iter().map(|(_, tasks)| tasks.len()).sum()) {
        return None;
    }
    let mut chart = Gantt::new(lanes.iter().map(|(name, _)| name));
    let mut series = FxHashMap::default();
    for (lane, (title, tasks)) in lanes.iter().enumerate() {
        for task in tasks {
            // On a machine a bar has its indices, and the colour of the first, which as a rule is its job.
            let name = name(task).filter(|name| name != title).unwrap_or_default();
            let label = name.split_once('[').map_or(&*name, |(_, rest)| rest.trim_end_matches(']'));
            let (job, count) = (label.split(',').next().unwrap_or_default(), series.len());
            let color = Color::series(*series.entry(job.to_owned()).or_insert(count));
            let tint = position(task).and_then(|position| scene.role(position).tint());
            let start = solution.value(task.start);
            chart.bar(
                lane,
                start..start + solution.value(task.duration),
                label,
                tint.unwrap_or(color),
            );
        }
    }
    Some(chart)
}
