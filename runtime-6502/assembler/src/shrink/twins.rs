//! Drops a procedure that is the same as another, or as the end of another. Its labels go there.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::{Bodies, Body, Step};
use super::stack::Reaches;
use super::tokens::{Token, tokens};

pub fn merge(bodies: &mut Bodies) {
    let tokens = tokens(bodies, &Reaches::of(bodies));
    let tied = tied_by_branches(bodies);
    let spelling =
        |body: usize| Vec::from_iter(tokens[body].iter().map(|token| (token.number, token.leaves)));
    let mut candidates = Vec::from_iter(bodies.free_code().map(|(body, _)| (body, spelling(body))));
    candidates.sort_by_key(|(_, spelling)| Reverse(spelling.len()));
    // Those that stay, by their last instruction.
    let mut hosts: FxHashMap<_, Vec<&(usize, Vec<_>)>> = FxHashMap::default();
    let mut is_merged = vec![false; bodies.all.len()];
    for candidate @ (guest, spelling) in &candidates {
        let hosts = hosts.entry(spelling.last()).or_default();
        let may_go = !tied.contains(guest) && is_all_code(&bodies.all[*guest], &tokens[*guest]);
        let host = hosts.iter().filter(|_| may_go).find(|(_, longer)| longer.ends_with(spelling));
        match host.and_then(|(host, _)| bodies.all.get_disjoint_mut([*guest, *host]).ok()) {
            Some([twin, host]) => {
                move_labels(twin, host);
                is_merged[*guest] = true;
            }
            None => hosts.push(candidate),
        }
    }
    let mut is_merged = is_merged.into_iter();
    bodies.all.retain(|_| is_merged.next() == Some(false));
}

fn is_all_code(body: &Body, tokens: &[Token]) -> bool {
    body.piece.items.is_empty() && tokens.iter().all(|token| token.number.is_some())
}

fn move_labels(twin: &mut Body, host: &mut Body) {
    host.piece.is_cold &= twin.piece.is_cold;
    for (from, to) in twin.steps.iter().rev().zip(host.steps.iter_mut().rev()) {
        from.names().for_each(|name| to.add_label(name.clone()));
    }
}

/// The bodies that branch to another, or that another branches to. They rely on where they lie.
fn tied_by_branches(bodies: &Bodies) -> FxHashSet<usize> {
    let mut owners = FxHashMap::default();
    for (index, body) in bodies.all.iter().enumerate() {
        owners.extend(body.steps.iter().flat_map(Step::names).map(|name| (name, index)));
    }
    let mut tied = FxHashSet::default();
    for (index, body) in bodies.all.iter().enumerate() {
        let targets = body.steps.iter().filter(|step| step.is_branch()).filter_map(Step::target);
        for &owner in targets.filter_map(|target| owners.get(target)).filter(|owner| **owner != index) {
            tied.extend([index, owner]);
        }
    }
    tied
}
