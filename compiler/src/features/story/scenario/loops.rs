//! Finds where a story would go round for ever without waiting for a key.

use std::collections::BTreeSet;

use num_traits::Zero;
use rpg64_language::diagnostics::{Checked, Diagnostic, gather};
use rpg64_language::reference::{self, Dice};

use super::{Command, Condition, Manner, Probe, Scenario, Script};

pub const SILENT_LOOP: &str = "the story goes round here without ever waiting for a key";

/// For each node, those that can come next.
type Graph = Vec<Vec<usize>>;

/// The nodes that can be reached from `starts`, themselves included.
fn reached(starts: impl IntoIterator<Item = usize>, next: impl Fn(usize) -> Vec<usize>) -> BTreeSet<usize> {
    let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(starts));
    while let Some(node) = pending.pop() {
        if found.insert(node) {
            pending.extend(next(node));
        }
    }
    found
}

fn reversed(graph: &Graph) -> Graph {
    let mut before = vec![Vec::new(); graph.len()];
    for (node, nexts) in graph.iter().enumerate() {
        nexts.iter().for_each(|next| before[*next].push(node));
    }
    before
}

/// The nodes from which no path leads to an exit.
fn trapped(graph: &Graph, is_exit: impl Fn(&usize) -> bool) -> BTreeSet<usize> {
    let before = reversed(graph);
    let free = reached((0..graph.len()).filter(is_exit), |node| before[node].clone());
    (0..graph.len()).filter(|node| !free.contains(node)).collect()
}

/// Takes away the nodes that lead nowhere, one by one. Only a cycle leaves any.
fn has_cycle(graph: &Graph) -> bool {
    let (before, mut ways_on) = (reversed(graph), Vec::from_iter(graph.iter().map(Vec::len)));
    let mut dead_ends = Vec::from_iter((0..graph.len()).filter(|node| ways_on[*node] == 0));
    while let Some(node) = dead_ends.pop() {
        for &earlier in &before[node] {
            ways_on[earlier] -= 1;
            dead_ends.extend((ways_on[earlier] == 0).then_some(earlier));
        }
    }
    ways_on.iter().any(|ways| *ways > 0)
}

impl Condition {
    /// `None` unless it is the same whatever has happened.
    pub fn constant(&self) -> Option<bool> {
        let is_constant = self.probes.is_empty() && !self.expr.rolls_dice();
        let value = is_constant.then(|| reference::evaluate(&self.expr, &|_| 0, &mut Dice(0)).ok())??;
        Some(!value.snapped().is_zero())
    }

    /// Whether a step that neither waits nor branches could change what this reads.
    fn depends_on(&self, command: &Command) -> bool {
        self.probes.iter().any(|probe| match (probe, command) {
            (_, Command::Errand(_)) => true,
            (Probe::Flag(read), Command::SetFlag(set, _) | Command::ReckonFlag(set, _)) => read == set,
            (
                Probe::Variable(read),
                Command::SetVariable { variable: set, .. } | Command::ReckonVariable(set, _),
            ) => read == set,
            (Probe::Flag(_) | Probe::Variable(_), _) => false,
            _ => matches!(command, Command::Act(..) | Command::Give { .. } | Command::ReckonedAct { .. }),
        })
    }
}

impl Command {
    /// Even a paragraph that does not wait fills the page in the end, and that waits.
    fn shows_something(&self) -> bool {
        match self {
            Self::Say { .. } | Self::Draw(_) => true,
            Self::Check(check, _) => !check.is_quiet,
            Self::Errand(errand) => errand.manner == Manner::Waits,
            Self::Choose { choices, .. } => !choices.is_empty(),
            _ => false,
        }
    }

    /// A choice whose options are all hidden is skipped.
    pub fn may_be_skipped(&self) -> bool {
        matches!(self, Self::Choose { choices, .. } if choices.iter().all(|choice| choice.condition.is_some()))
    }
}

impl Script {
    /// For each step, those that can come next in its scenario.
    pub fn step_graph(&self) -> Graph {
        let nexts = |(step, command): (usize, &Command)| match command {
            Command::End => Vec::new(),
            Command::Goto(target) => vec![*target],
            Command::When(condition, targets) => match self.conditions[*condition].constant() {
                Some(holds) => vec![targets[usize::from(!holds)]],
                None => targets.to_vec(),
            },
            Command::Check(_, targets) => targets.to_vec(),
            Command::Choose { choices, .. } => choices
                .iter()
                .map(|choice| choice.target)
                .chain(command.may_be_skipped().then_some(step + 1))
                .collect(),
            _ => vec![step + 1],
        };
        self.steps.iter().map(|step| &step.command).enumerate().map(nexts).collect()
    }

    /// Refuses the loops that are sure never to end once they are entered. Verification finds others by playing.
    pub(super) fn refuse_silent_loops(&self) -> Checked<()> {
        let graph = self.step_graph();
        let used =
            reached(self.scenarios.iter().map(|scenario| scenario.steps.start), |step| graph[step].clone());
        let trapped =
            trapped(&graph, |step| graph[*step].is_empty() || self.steps[*step].command.shows_something());
        let jumps_back = |step: &&usize| graph[**step].iter().any(|next| next <= *step);
        if let Some(step) = trapped.intersection(&used).find(jumps_back) {
            return Err(self.steps[*step].at.error(SILENT_LOOP));
        }
        gather(used.iter().filter_map(|step| self.unchanging_test(*step, &graph)).map(Err::<(), _>))?;
        self.refuse_silent_scenes(&graph)
    }

    /// A condition that leads straight back to itself, past nothing that could change it.
    fn unchanging_test(&self, step: usize, graph: &Graph) -> Option<Diagnostic> {
        let Command::When(condition, _) = self.steps[step].command else { return None };
        let condition = Some(&self.conditions[condition]).filter(|condition| !condition.expr.rolls_dice())?;
        let only_next = |later: &usize| {
            let command = &self.steps[*later].command;
            let is_plain =
                graph[*later].len() == 1 && !command.shows_something() && !condition.depends_on(command);
            is_plain.then(|| graph[*later][0])
        };
        let comes_back =
            |first: &usize| std::iter::successors(Some(*first), only_next).any(|later| later == step);
        let message = || format!("{SILENT_LOOP}, since nothing on the way changes this condition");
        graph[step].iter().any(comes_back).then(|| condition.at.error(message()))
    }

    /// Scenes that show nothing, and always switch to one another.
    fn refuse_silent_scenes(&self, graph: &Graph) -> Checked<()> {
        let switches = Vec::from_iter((0..self.scenes.len()).map(|scene| self.sure_switches(scene, graph)));
        let target = |step: &usize| {
            if let Command::SwitchScene(next) = self.steps[*step].command { next } else { None }
        };
        let scenes =
            Vec::from_iter(switches.iter().map(|steps| steps.iter().flatten().filter_map(target).collect()));
        let trapped = trapped(&scenes, |scene| switches[*scene].is_none());
        let Some(&(mut scene)) = trapped.first() else { return Ok(()) };
        // The first may only lead to the loop.
        for _ in &trapped {
            scene = scenes[scene][0];
        }
        switches[scene]
            .iter()
            .flatten()
            .next_back()
            .map_or(Ok(()), |step| Err(self.steps[*step].at.error(SILENT_LOOP)))
    }

    /// The steps by which a scene may be left, if in the long run it is always left by one with nothing shown.
    fn sure_switches(&self, scene: usize, graph: &Graph) -> Option<Vec<usize>> {
        let mut switches = Vec::new();
        for scenario in self.scenes[scene].scenarios.iter().map(|number| &self.scenarios[*number]) {
            for step in reached([scenario.steps.start], |step| graph[step].clone()) {
                match &self.steps[step].command {
                    Command::SwitchScene(Some(_)) => switches.push(step),
                    Command::SwitchScene(None) => return None,
                    command if command.shows_something() && !scenario.is_one_run => return None,
                    _ => {}
                }
            }
            if self.always_switches(scenario, graph) {
                return Some(switches).filter(|switches| !switches.is_empty());
            }
        }
        None
    }

    fn always_switches(&self, scenario: &Scenario, graph: &Graph) -> bool {
        let is_switch = |step: usize| matches!(self.steps[step].command, Command::SwitchScene(_));
        let before_any =
            reached(
                [scenario.steps.start],
                |step| if is_switch(step) { Vec::new() } else { graph[step].clone() },
            );
        let always_plays = scenario.condition.is_none() && scenario.after.is_none() && !scenario.is_one_run;
        always_plays && before_any.iter().all(|step| !graph[*step].is_empty())
    }

    /// Whether some values of the flags and sheets, even ones that no game leads to, could make it loop so.
    pub fn could_loop_silently(&self) -> bool {
        let mut graph = self.step_graph();
        for (step, nexts) in graph.iter_mut().enumerate() {
            match &self.steps[step].command {
                command if command.may_be_skipped() => *nexts = vec![step + 1],
                command if command.shows_something() => nexts.clear(),
                Command::SwitchScene(Some(scene)) => {
                    nexts.extend(
                        self.scenes[*scene]
                            .scenarios
                            .iter()
                            .map(|number| self.scenarios[*number].steps.start),
                    );
                }
                _ => {}
            }
        }
        has_cycle(&graph)
    }
}
