//! Replaces a stretch of cold code that also stands elsewhere by a call of one copy, the *host*.
//!
//! A copy that is followed by a return can be the host where it lies, even in a procedure that is not
//! cold. Otherwise the host is a new subroutine. A stretch that is itself followed by a return is
//! replaced by a jump, so that procedures share their tails. `jsr` and `rts` keep all registers and flags.

use std::collections::BinaryHeap;
use std::ops::Range;

use super::body::{Bodies, Body, Step};
use super::stack::{Reaches, bytes_pushed};
use super::tokens::{Token, tokens};
use crate::code::{jmp, jsr, rts};
use crate::program::Piece;
use crate::{Instruction, Mnemonic, Name};

/// A longer stretch is shared in parts.
const MAX_STEPS: usize = 40;
const CALL_BYTES: usize = 3;

/// The first step of a stretch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    body: usize,
    step: usize,
}

/// Equal stretches. The greatest is the one that promises most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Repeat {
    saving: usize,
    length: usize,
    places: Vec<Place>,
}

/// How to share a repeat.
struct Plan {
    saving: usize,
    length: usize,
    /// `None` for a new subroutine.
    host: Option<Place>,
    replaced: Vec<Place>,
}

#[derive(Clone, Copy, PartialEq)]
enum Claim {
    Free,
    /// It has to stay, but may be part of further hosts.
    Hosting,
    Replaced,
}

/// Says whether anything was shared.
pub fn share(bodies: &mut Bodies) -> bool {
    if !bodies.free_code().any(|(_, body)| body.piece.is_cold) {
        return false;
    }
    let mut survey = Survey::of(bodies);
    let plans = survey.choose();
    let tokens = survey.tokens;
    let mut calls = Vec::new();
    for plan in &plans {
        let host = match plan.host {
            Some(place) => label_host(bodies, place),
            None => add_subroutine(bodies, plan, &tokens),
        };
        calls.extend(plan.replaced.iter().map(|place| (*place, plan.length, host.clone())));
    }
    // From the back, so that the places of the others hold.
    calls.sort();
    for (place, length, host) in calls.into_iter().rev() {
        let body = &mut bodies.all[place.body];
        let end = place.step + length;
        let is_tail = returns_after(body, &tokens[place.body], end);
        body.steps[place.step].replace(if is_tail { jmp(host) } else { jsr(host) });
        body.steps.drain(place.step + 1..end);
    }
    !plans.is_empty()
}

/// Whether the procedure is done once the steps before `end` have run.
fn returns_after(body: &Body, tokens: &[Token], end: usize) -> bool {
    tokens[end - 1].leaves || body.steps.get(end).is_some_and(|next| next.is(Mnemonic::Rts))
}

fn label_host(bodies: &mut Bodies, place: Place) -> Name {
    let owner = bodies.all[place.body].piece.name.clone();
    let name = bodies.new_name(&owner, "tail");
    bodies.all[place.body].steps[place.step].add_label(name.clone());
    name
}

fn add_subroutine(bodies: &mut Bodies, plan: &Plan, tokens: &[Vec<Token>]) -> Name {
    let Place { body, step: start } = plan.replaced[0];
    let model = bodies.all[body].piece.clone();
    let copies = bodies.all[body].steps[start..][..plan.length].iter();
    let copies = copies.map(|step| Step { labels: Vec::new(), ..step.clone() });
    let mut steps = Vec::from_iter(copies.chain([Step::of(rts())]));
    let name = bodies.new_name(&model.name, "shared");
    steps[0].add_label(name.clone());
    for (index, token) in tokens[body][start..][..plan.length].iter().enumerate() {
        let (Some(target), Some(jump)) = (token.goes_to, steps[index].instruction()) else { continue };
        let label = bodies.new_name(&model.name, "label");
        let jump = Instruction::new(jump.mnemonic, &label);
        steps[index].replace(jump);
        steps[target - start].add_label(label);
    }
    let piece = Piece { name: name.clone(), items: Vec::new(), ..model };
    bodies.all.push(Body { piece, steps, is_fixed: false });
    name
}

struct Survey<'a> {
    bodies: &'a [Body],
    reaches: Reaches,
    tokens: Vec<Vec<Token>>,
    /// For each step of cold code, the span of the steps that go to it. That of an entry has no end.
    sources: Vec<Vec<Option<Range<usize>>>>,
    claims: Vec<Vec<Claim>>,
}

impl<'a> Survey<'a> {
    fn of(bodies: &'a Bodies) -> Self {
        let reaches = Reaches::of(bodies);
        let tokens = tokens(bodies, &reaches);
        let entries = bodies.entries();
        let mut sources = vec![Vec::new(); tokens.len()];
        for (index, body) in bodies.free_code().filter(|(_, body)| body.piece.is_cold) {
            let if_entry =
                |step: &Step| step.names().any(|name| entries.contains(name)).then_some(0..usize::MAX);
            sources[index] = body.steps.iter().map(if_entry).collect();
            for (from, token) in tokens[index].iter().enumerate() {
                let Some(to) = token.goes_to else { continue };
                let span = sources[index][to].get_or_insert(from..from + 1);
                span.end = span.end.max(from + 1);
            }
        }
        let claims = tokens.iter().map(|tokens| vec![Claim::Free; tokens.len()]).collect();
        Self { bodies: &bodies.all, reaches, tokens, sources, claims }
    }

    /// Takes the best repeat again and again. One that has lost places to a better one waits its turn anew.
    fn choose(&mut self) -> Vec<Plan> {
        let mut repeats = self.repeats();
        let mut plans = Vec::new();
        while let Some(repeat) = repeats.pop() {
            let Some(plan) = self.plan(&repeat.places, repeat.length) else { continue };
            if plan.saving < repeat.saving {
                repeats.push(Repeat { saving: plan.saving, ..repeat });
                continue;
            }
            let claimed = plan.replaced.iter().map(|place| (place, Claim::Replaced));
            for (place, claim) in claimed.chain(plan.host.iter().map(|place| (place, Claim::Hosting))) {
                self.claims[place.body][place.step..][..plan.length].fill(claim);
            }
            plans.push(plan);
        }
        plans
    }

    /// Lengthens groups of equal stretches step by step, and splits them where they part.
    fn repeats(&self) -> BinaryHeap<Repeat> {
        let places_in = |body: usize| (0..self.tokens[body].len()).map(move |step| Place { body, step });
        let mut groups = vec![Vec::from_iter((0..self.tokens.len()).flat_map(places_in))];
        let mut repeats = BinaryHeap::new();
        for length in 1..=MAX_STEPS {
            let mut longer = Vec::new();
            for places in groups {
                let next = |place: Place| Some((self.last_token(place, length)?, place));
                let mut places = Vec::from_iter(places.into_iter().filter_map(next));
                places.sort_unstable();
                for group in places.chunk_by(|one, other| one.0 == other.0) {
                    if group.len() > 1 && group.iter().any(|(_, place)| self.is_cold(*place)) {
                        longer.push(Vec::from_iter(group.iter().map(|(_, place)| *place)));
                    }
                }
            }
            for places in &longer {
                let saving = self.plan(places, length).map(|plan| plan.saving);
                repeats.extend(saving.map(|saving| Repeat { saving, length, places: places.clone() }));
            }
            groups = longer;
        }
        repeats
    }

    /// `None` if no stretch can have that step as its last.
    fn last_token(&self, place: Place, length: usize) -> Option<u32> {
        let last = place.step + length - 1;
        let token = self.tokens[place.body].get(last)?;
        let step = &self.bodies[place.body].steps[last];
        let has_left = length > 1 && self.tokens[place.body][last - 1].leaves;
        let may_leave = match token.goes_to {
            Some(target) => target < place.step,
            None => step.is_branch() || step.is(Mnemonic::Rts) || step.is(Mnemonic::Rti),
        };
        token.number.filter(|_| !has_left && !may_leave)
    }

    fn is_cold(&self, place: Place) -> bool {
        self.bodies[place.body].piece.is_cold
    }

    fn is_tail(&self, place: Place, length: usize) -> bool {
        returns_after(&self.bodies[place.body], &self.tokens[place.body], place.step + length)
    }

    /// `None` if sharing these equal stretches would save nothing.
    fn plan(&self, places: &[Place], length: usize) -> Option<Plan> {
        let steps = &self.bodies[places[0].body].steps[places[0].step..][..length];
        let bytes: usize = steps.iter().map(|step| step.size).sum();
        if bytes < CALL_BYTES {
            return None;
        }
        let places = Vec::from_iter(places.iter().copied().filter(|place| self.is_closed(*place, length)));
        let hosts = places.iter().copied().filter(|place| {
            self.is_tail(*place, length) && !self.claims_of(*place, length).contains(&Claim::Replaced)
        });
        // One that could not be replaced anyway is the best host.
        let host = hosts.min_by_key(|place| self.is_replaceable(*place, length));
        let may_be_called = self.may_be_called(steps);
        let mut replaced: Vec<Place> = Vec::new();
        let mut saving = 0;
        for place in places {
            let overlaps =
                |other: &Place| other.body == place.body && other.step.abs_diff(place.step) < length;
            let is_apart = !host.iter().chain(replaced.last()).any(overlaps);
            let is_tail = self.is_tail(place, length);
            if is_apart && (is_tail || may_be_called) && self.is_replaceable(place, length) {
                let gain = bytes - CALL_BYTES + usize::from(is_tail && self.frees_a_return(place, length));
                replaced.extend((gain > 0).then_some(place));
                saving += gain;
            }
        }
        if host.is_none() {
            // A subroutine that ends in a call needs no `rts`.
            let cost = bytes + usize::from(!steps[length - 1].is(Mnemonic::Jsr));
            saving = if may_be_called { saving.saturating_sub(cost) } else { 0 };
        }
        (saving > 0).then_some(Plan { saving, length, host, replaced })
    }

    fn claims_of(&self, place: Place, length: usize) -> &[Claim] {
        &self.claims[place.body][place.step..][..length]
    }

    /// Whether its branches all stay within it, or go to its end.
    fn is_closed(&self, place: Place, length: usize) -> bool {
        let tokens = &self.tokens[place.body][place.step..][..length];
        // What follows a jump that leaves is other code, and no `rts`.
        let last_target = place.step + length - usize::from(tokens[length - 1].leaves);
        tokens.iter().filter_map(|token| token.goes_to).all(|target| target <= last_target)
    }

    /// Whether it is cold, unclaimed, and entered only at its start.
    fn is_replaceable(&self, place: Place, length: usize) -> bool {
        let end = place.step + length;
        let is_inside = |span: &Range<usize>| place.step <= span.start && span.end <= end;
        self.is_cold(place)
            && self.claims_of(place, length).iter().all(|claim| *claim == Claim::Free)
            && self.sources[place.body][place.step + 1..end].iter().flatten().all(is_inside)
    }

    /// Whether the `rts` after this tail is needed by nothing else.
    fn frees_a_return(&self, place: Place, length: usize) -> bool {
        let end = place.step + length;
        !self.tokens[place.body][end - 1].leaves && self.sources[place.body][end].is_none()
    }

    /// Whether these steps do the same with a further return address on the stack.
    fn may_be_called(&self, steps: &[Step]) -> bool {
        let mut depth = 0;
        for step in steps {
            depth += bytes_pushed(step);
            let is_jump = step.is(Mnemonic::Jsr) || step.is(Mnemonic::Jmp);
            let is_computed = step.is(Mnemonic::Jmp) && step.target().is_none();
            let uses_level = step.is(Mnemonic::Tsx) || step.is(Mnemonic::Txs);
            if depth < 0 || uses_level || is_computed || (is_jump && !self.reaches.is_plain(step)) {
                return false;
            }
        }
        // With branches, the sum of pushes and pulls says nothing about any one path.
        let uses_stack = steps.iter().any(|step| bytes_pushed(step) != 0);
        let has_paths = steps.iter().any(|step| step.is_branch() || step.is(Mnemonic::Jmp));
        depth == 0 && !(uses_stack && has_paths)
    }
}
