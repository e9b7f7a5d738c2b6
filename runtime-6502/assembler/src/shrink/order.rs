//! Joins procedures into runs that lie together, wherever the linker puts them.
//!
//! A procedure that ends by jumping to the next in its run falls into it instead, and a branch over a
//! jump within a run becomes one branch. No branch leaves its run, so no size depends on where runs lie.

use rustc_hash::FxHashMap;

use super::body::{Bodies, Body, Step};
use crate::code::jmp;
use crate::program::Item;
use crate::{Instruction, Mnemonic, Name, Statement};

/// Longer runs would not fit the gaps that a full game has to use.
const MAX_JOINED_BYTES: usize = 700;

/// A step of a body.
#[derive(Clone, Copy)]
struct Place {
    body: usize,
    step: usize,
}

/// A branch from one body to another, or a branch over a jump there.
#[derive(Clone, Copy)]
struct Link {
    from: Place,
    to: Place,
    is_over_a_jump: bool,
}

/// Every body is in one run.
pub fn arrange(bodies: Bodies) -> Vec<Vec<Body>> {
    let mut order = Order::new(bodies);
    order.keep_near_branches();
    order.fall_through();
    order.bring_branches_near();
    order.settle_branches();
    let mut bodies = Vec::from_iter(order.bodies.all.into_iter().map(Some));
    let runs = order.runs.into_iter().filter(|run| !run.is_empty());
    let take_run = |run: Vec<usize>| {
        let mut run = Vec::from_iter(run.into_iter().filter_map(|body| bodies[body].take()));
        let segment = run[0].piece.segment.clone();
        run.iter_mut().for_each(|body| body.piece.segment = segment.clone());
        run
    };
    runs.map(take_run).collect()
}

struct Order<'a> {
    bodies: Bodies<'a>,
    /// Of the labels in free code.
    places: FxHashMap<Name, Place>,
    /// Each run has the number of its first body. The others are empty.
    runs: Vec<Vec<usize>>,
    run_of: Vec<usize>,
}

impl<'a> Order<'a> {
    fn new(bodies: Bodies<'a>) -> Self {
        let mut places = FxHashMap::default();
        for (body, code) in bodies.free_code() {
            places.extend(code.places().into_iter().map(|(name, step)| (name, Place { body, step })));
        }
        let run_of = Vec::from_iter(0..bodies.all.len());
        let runs = run_of.iter().map(|body| vec![*body]).collect();
        Self { bodies, places, runs, run_of }
    }

    fn join(&mut self, first: usize, second: usize) {
        let moved = std::mem::take(&mut self.runs[second]);
        moved.iter().for_each(|body| self.run_of[*body] = first);
        self.runs[first].extend(moved);
    }

    fn may_join(&self, first: usize, second: usize) -> bool {
        let bodies = self.runs[first].iter().chain(&self.runs[second]);
        first != second && bodies.map(|body| self.bodies.all[*body].size()).sum::<usize>() <= MAX_JOINED_BYTES
    }

    fn links(&self) -> Vec<Link> {
        let mut links = Vec::new();
        for (body, code) in self.bodies.free_code() {
            for step in (0..code.steps.len()).filter(|step| code.steps[*step].is_branch()) {
                let jump = jump_skipped_by(code, step);
                let target = jump.unwrap_or(&code.steps[step]).target();
                if let Some(&to) =
                    target.and_then(|label| self.places.get(label)).filter(|to| to.body != body)
                {
                    links.push(Link { from: Place { body, step }, to, is_over_a_jump: jump.is_some() });
                }
            }
        }
        links
    }

    /// Whether the link is a short branch if these bodies lie in this order.
    fn is_near(&self, link: Link, bodies: &[usize]) -> bool {
        let offset = |place: Place| {
            let before = bodies.iter().take_while(|body| **body != place.body);
            let steps = self.bodies.all[place.body].steps.iter().take(place.step);
            let sizes = before.map(|body| self.bodies.all[*body].size()).chain(steps.map(|step| step.size));
            sizes.sum::<usize>() as isize
        };
        i8::try_from(offset(link.to) - (offset(link.from) + 2)).is_ok()
    }

    /// A branch that reaches a neighbour in the sources must go on reaching it.
    fn keep_near_branches(&mut self) {
        for link in self.links().into_iter().filter(|link| !link.is_over_a_jump) {
            let all = &self.bodies.all;
            let segment = &all[link.from.body].piece.segment;
            let span = link.from.body.min(link.to.body)..=link.from.body.max(link.to.body);
            let neighbours = Vec::from_iter(span.filter(|body| all[*body].piece.segment == *segment));
            if neighbours.contains(&link.to.body) && self.is_near(link, &neighbours) {
                for [first, second] in neighbours.array_windows() {
                    if self.run_of[*first] != self.run_of[*second] {
                        self.join(self.run_of[*first], self.run_of[*second]);
                    }
                }
            }
        }
    }

    fn fall_through(&mut self) {
        let mut jumpers = Vec::from_iter(self.bodies.free_code().map(|(body, _)| body));
        // Where several jump to one, the cycles saved should be those of a turn.
        jumpers.sort_by_key(|body| self.bodies.all[*body].piece.is_cold);
        for body in jumpers {
            let code = &self.bodies.all[body];
            let jump = code.steps.last().filter(|last| last.is(Mnemonic::Jmp) && code.piece.items.is_empty());
            let target = jump.and_then(Step::target).and_then(|label| self.places.get(label));
            let Some(&Place { body: next, step: 0 }) = target else { continue };
            let (own_run, next_run) = (self.run_of[body], self.run_of[next]);
            let ends_meet = self.runs[own_run].last() == Some(&body) && self.runs[next_run][0] == next;
            if ends_meet && self.may_join(own_run, next_run) {
                self.join(own_run, next_run);
            }
            if self.runs[own_run].array_windows().any(|pair| *pair == [body, next]) {
                let code = &mut self.bodies.all[body];
                code.remove(code.steps.len() - 1);
            }
        }
    }

    fn bring_branches_near(&mut self) {
        for link in self.links() {
            let (from, to) = (self.run_of[link.from.body], self.run_of[link.to.body]);
            let reaches = |[first, second]: &[usize; 2]| {
                self.may_join(*first, *second)
                    && self.is_near(link, &[&self.runs[*first][..], &self.runs[*second]].concat())
            };
            if let Some([first, second]) = [[from, to], [to, from]].into_iter().find(reaches) {
                self.join(first, second);
            }
        }
    }

    /// Gives each branch the form that suits the run of its target. This changes the places of labels.
    fn settle_branches(&mut self) {
        for body in Vec::from_iter(self.bodies.free_code().map(|(body, _)| body)) {
            for step in (0..self.bodies.all[body].steps.len()).rev() {
                self.settle_branch(Place { body, step });
            }
        }
    }

    fn settle_branch(&mut self, Place { body, step }: Place) {
        let code = &self.bodies.all[body];
        let branch = &code.steps[step];
        let Some(opposite) = branch.instruction().and_then(|branch| branch.mnemonic.opposite()) else {
            return;
        };
        let is_in_run = |label: &&Name| {
            self.places.get(*label).is_some_and(|place| self.run_of[place.body] == self.run_of[body])
        };
        if let Some(target) = jump_skipped_by(code, step).and_then(Step::target).filter(is_in_run).cloned() {
            // If it does not reach, the linker makes the same two instructions of it again.
            let code = &mut self.bodies.all[body];
            code.steps[step].replace(Instruction::new(opposite, target));
            code.remove(step + 1);
        } else if let Some(target) = branch.target().filter(|label| !is_in_run(label)).cloned() {
            let owner = code.piece.name.clone();
            let after = self.bodies.new_name(&owner, "skip");
            let code = &mut self.bodies.all[body];
            code.labels_after(step).push(Item::made(Statement::Label(after.clone())));
            code.steps[step].replace(Instruction::new(opposite, after));
            code.steps.insert(step + 1, Step::of(jmp(target)));
        }
    }
}

/// The jump after this branch, if the branch only skips it and nothing else leads to it.
fn jump_skipped_by(body: &Body, branch: usize) -> Option<&Step> {
    let jump = body.steps.get(branch + 1)?;
    (jump.is(Mnemonic::Jmp) && jump.labels.is_empty() && body.goes_ahead(branch, 2)).then_some(jump)
}
