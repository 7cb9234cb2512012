//! Subtour cuts: a circuit must leave each set of nodes that has some of its nodes, and not all.
//!
//! Nodes are merged into groups, along whole arcs and otherwise as in Stoer and Wagner's minimum cut, and each group is tried.

use std::collections::BTreeMap;

use super::offer;
use crate::relaxation::lp::{EPSILON, Lp};
use crate::relaxation::program::{Quantity, Row, Tour};

/// A set must lack this much of the flow across its border.
const LEAST_LACK: f64 = 1e-2;

#[derive(Clone, Default)]
struct Group {
    /// It has none once it is merged into another.
    nodes: Vec<usize>,
    /// The flow to and from each other group.
    links: BTreeMap<usize, f64>,
}

pub(super) fn separate(tour: &Tour, lp: &mut Lp, cuts: &mut Vec<Row>) {
    let count = tour.arcs.len();
    let mut groups =
        Vec::from_iter((0..count).map(|node| Group { nodes: vec![node], ..Group::default() }));
    let mut loops: Vec<Option<Quantity>> = vec![None; count];
    for (tail, arcs) in tour.arcs.iter().enumerate() {
        lp.sum.work += 16 + arcs.len();
        for (head, arc) in arcs.iter().map(|&(head, arc)| (head as usize, arc)) {
            let flow = arc.value(&lp.values);
            if head == tail {
                loops[tail] = Some(arc);
            } else if flow > EPSILON {
                *groups[tail].links.entry(head).or_default() += flow;
                *groups[head].links.entry(tail).or_default() += flow;
            }
        }
    }
    let absences = Vec::from_iter(loops.iter().map(|it| it.map_or(0.0, |it| it.value(&lp.values))));
    let (mut open, mut fresh): (Vec<usize>, Vec<usize>) =
        ((0..count).collect(), (0..count).collect());
    let until = lp.work_done() + lp.tuning.cut_work;
    while open.len() > 2 && lp.work_done() < until {
        let (kept, gone) = whole_link(&groups, &mut fresh).unwrap_or_else(|| {
            lp.sum.work += open.len() * (8 + open.len() / 2);
            last_two(&groups, &open)
        });
        merge(&mut groups, kept, gone);
        open.retain(|&group| group != gone);
        fresh.push(kept);
        lp.sum.work += 64 + open.len() / 4;
        let border: f64 = groups[kept].links.values().sum();
        if border > 2.0 - LEAST_LACK {
            continue;
        }
        let mut is_inside = vec![false; count];
        groups[kept].nodes.iter().for_each(|&node| is_inside[node] = true);
        let surest = [true, false].map(|side| {
            let nodes = (0..count).filter(|&node| is_inside[node] == side);
            nodes.min_by(|&a, &b| absences[a].total_cmp(&absences[b])).unwrap_or(0)
        });
        if border < 2.0 * (1.0 - absences[surest[0]] - absences[surest[1]]) - LEAST_LACK {
            // The arcs within the smaller side are fewer than its nodes, unless one of those two is left out.
            let side = 2 * groups[kept].nodes.len() <= count;
            for tail in (0..count).filter(|&node| is_inside[node] == side) {
                let within = tour.arcs[tail].iter().filter(|arc| is_inside[arc.0 as usize] == side);
                within.for_each(|&(_, arc)| lp.sum.add_quantity(arc, 1));
                lp.sum.limit += 1;
            }
            surest
                .iter()
                .filter_map(|&node| loops[node])
                .for_each(|it| lp.sum.add_quantity(it, -1));
            lp.sum.limit -= 1;
            offer(lp, cuts);
        }
    }
}

/// Two groups with a whole unit of flow between them. Only those that are `fresh` may have a new one.
fn whole_link(groups: &[Group], fresh: &mut Vec<usize>) -> Option<(usize, usize)> {
    std::iter::from_fn(|| fresh.pop()).find_map(|group| {
        let (&other, _) = groups[group].links.iter().find(|link| *link.1 > 1.0 - EPSILON)?;
        Some((group, other))
    })
}

/// The last two groups, in the order in which each is the most tightly linked to those before it.
fn last_two(groups: &[Group], open: &[usize]) -> (usize, usize) {
    let (mut left, mut pulls, mut last) = (open.to_vec(), vec![0.0_f64; groups.len()], (0, 0));
    while let Some(at) = (0..left.len()).max_by(|&a, &b| pulls[left[a]].total_cmp(&pulls[left[b]]))
    {
        last = (last.1, left.swap_remove(at));
        groups[last.1].links.iter().for_each(|(&other, flow)| pulls[other] += flow);
    }
    last
}

fn merge(groups: &mut [Group], kept: usize, gone: usize) {
    let Group { nodes, links } = std::mem::take(&mut groups[gone]);
    groups[kept].nodes.extend(nodes);
    for (other, flow) in links {
        groups[other].links.remove(&gone);
        if other != kept {
            *groups[other].links.entry(kept).or_default() += flow;
            *groups[kept].links.entry(other).or_default() += flow;
        }
    }
}
