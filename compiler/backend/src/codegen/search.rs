//! Tries plans one change at a time, and keeps the one whose code serves the goal best.

use std::collections::BTreeSet;
use std::rc::Rc;

use rpg64_language::Range;
use rustc_hash::FxHashMap;

use super::aims::{self, Aims, Effort, Measure};
use super::ir::{Program, Step};
use super::machine::{Code, Instruction, Operand, Setting};
use super::polish::{Judge, polish};
use super::select::select;
use super::{cells, simulate, split, tidy};
use crate::graph::Function;
use crate::optimise::Goal;
use crate::plan::{Chooser, Plan, Question, Topic};
use crate::rewrite::Rewriter;

/// The paths kept by instruction selection while plans are compared, and for the best few.
const NARROW_BEAM: usize = 5;
const WIDE_BEAM: usize = 24;
/// Code that is within so much of the best is polished as carefully.
const CLOSE_PERCENT: u32 = 4;
/// So many routines of a pack are taken to share each helper.
const SHARERS: u32 = 2;
/// Which variant of the formula is compiled.
const VARIANT: Question = (Topic::Cases, 0, 0);

/// A plan with the stages that it led to.
pub struct Found {
    pub code: Code,
    pub rewritten: Function,
    pub program: Program,
}

/// A plan, what it gives, and the questions that came up under it with their numbers of options.
#[derive(Clone)]
struct Trial {
    plan: Plan,
    rank: f64,
    questions: Rc<[(Question, usize)]>,
}

pub struct Search<'a> {
    /// One for each variant of the formula.
    rewriters: Vec<Rewriter<'a>>,
    inputs: &'a [Range],
    samples: Vec<Vec<i64>>,
    /// Many plans lead to the same program. Each is kept with its number, and the first plan that gave it.
    measured: FxHashMap<(Program, bool), (Measure, usize, Plan)>,
    effort: Effort,
    /// Of `effort.compiled_steps`.
    spent: usize,
    result_bytes: u8,
    aims: Aims,
    setting: Setting,
}

impl<'a> Search<'a> {
    /// `variants` all compute the same, and the first is the plainest.
    pub fn new(variants: &'a [Function], result_bytes: u8, goal: Goal, setting: Setting) -> Self {
        let effort = Effort::of(setting);
        let rewriter = |variant| Rewriter::new(variant, aims::table_limit(goal, setting), effort.is_thorough);
        let mut search = Self {
            rewriters: variants.iter().map(rewriter).collect(),
            inputs: &variants[0].inputs,
            samples: simulate::samples(&variants[0].inputs, effort.samples),
            measured: FxHashMap::default(),
            effort,
            spent: 0,
            result_bytes,
            aims: Aims::of(goal, setting, None),
            setting,
        };
        let (plain, ..) = search.program(&Plan::default());
        let has_loops = plain.steps.iter().any(|step| matches!(step, Step::Kernel(_)));
        search.aims = Aims::of(
            goal,
            setting,
            Some((search.measure((plain, false), &Plan::default()).bytes, has_loops)),
        );
        search
    }

    pub fn best(&mut self) -> Found {
        self.explore();
        let smallest = self.measured.values().map(|(measure, ..)| measure.bytes).min();
        self.aims = self.aims.given_smallest(smallest.unwrap_or(u32::MAX));
        let mut finalists: Vec<_> = self
            .measured
            .iter()
            .map(|(key, (measure, number, plan))| (self.aims.rank(*measure), number, key, plan))
            .collect();
        finalists.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(b.1)));
        if self.effort.is_thorough {
            finalists.dedup_by_key(|(rank, ..)| *rank);
        }
        // A narrow beam can miss what a program has in it, so the best few get a second look.
        let (mut entrants, mut spent) = (Vec::new(), 0);
        for &(rank, _, (program, copies_tails), plan) in finalists.iter().take(self.effort.finalists) {
            spent += program.steps.len() * WIDE_BEAM / NARROW_BEAM;
            let careful = (spent <= self.effort.compiled_steps / 3).then(|| {
                let code = self.code(program, *copies_tails, WIDE_BEAM);
                (self.aims.rank(self.measure_code(&code)), code)
            });
            match careful {
                Some((careful, code)) if careful < rank => entrants.push((careful, code, plan)),
                _ if entrants.is_empty() || self.effort.is_thorough => {
                    entrants.push((rank, self.code(program, *copies_tails, NARROW_BEAM), plan))
                }
                _ => {}
            }
        }
        entrants.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (winner, code) =
            self.polished(&Vec::from_iter(entrants.iter().map(|(rank, code, _)| (*rank, code))));
        self.follow(&entrants[winner].2.clone(), |_, _, _| code)
    }

    /// The number of the entrant that is best once polished, and its code. They come with their ranks, in order.
    fn polished(&self, entrants: &[(f64, &Code)]) -> (usize, Code) {
        let (mut rank, mut best) = (entrants[0].0, (0, entrants[0].1.clone()));
        let (formula, aims) = ((self.inputs, self.result_bytes), (self.aims, self.setting));
        let Some(mut judge) = Judge::new(&best.1, formula, &self.samples, aims, self.effort.proof_cycles)
        else {
            return best;
        };
        for (number, (unpolished, code)) in entrants.iter().enumerate() {
            let is_close = *unpolished <= self.aims.a_little_worse_than(entrants[0].0, CLOSE_PERCENT);
            let steps = self.effort.polishing_steps / if is_close { 1 } else { 8 };
            if let Some((code, lower)) = polish(code, &mut judge, steps, rank) {
                (rank, best) = (lower, (number, code));
            }
        }
        best
    }

    fn has_effort_left(&self) -> bool {
        self.spent < self.effort.compiled_steps
    }

    fn explore(&mut self) {
        if !self.effort.is_thorough {
            let plain = self.trial(Plan::default());
            let best = self.climb(plain, &|_| true);
            return self.take_detours(best, &|_| true);
        }
        // What was chosen for one variant means nothing to another, so each starts afresh.
        let is_open = |question: Question| question != VARIANT;
        let starts = (0..self.rewriters.len()).map(|variant| Plan::default().with(VARIANT, variant));
        let mut trials = Vec::from_iter(starts.map(|plan| self.trial(plan)));
        trials.sort_by(|a, b| a.rank.total_cmp(&b.rank));
        let mut trials = Vec::from_iter(trials.into_iter().map(|trial| self.climb(trial, &is_open)));
        trials.sort_by(|a, b| a.rank.total_cmp(&b.rank));
        trials.into_iter().for_each(|trial| self.take_detours(trial, &is_open));
    }

    /// A change of method can look bad until what follows from it has been chosen anew.
    fn take_detours(&mut self, mut best: Trial, is_open: &dyn Fn(Question) -> bool) {
        let mut detours = self.detours(&best, is_open);
        while let Some((changed, detour)) = detours.pop().filter(|_| self.has_effort_left()) {
            let follows = |question: Question| changed.0.bears_on(question.0) && question != changed;
            let followed = self.climb(detour, &|question| follows(question) && is_open(question));
            if followed.rank < best.rank {
                best = self.climb(followed, is_open);
                detours = self.detours(&best, is_open);
            }
        }
    }

    /// The plans that differ from `best` in one method, the most promising last.
    fn detours(&mut self, best: &Trial, is_open: &dyn Fn(Question) -> bool) -> Vec<(Question, Trial)> {
        let mut detours = Vec::new();
        for &(question, options) in
            best.questions.iter().filter(|(question, _)| question.0.is_method() && is_open(*question))
        {
            let others = self.other_answers(best, question, options).into_iter();
            detours.extend(others.filter(|trial| trial.rank.is_finite()).map(|trial| (question, trial)));
        }
        detours.sort_by(|a, b| b.1.rank.total_cmp(&a.1.rank));
        detours.dedup_by_key(|(_, trial)| trial.rank);
        detours
    }

    fn other_answers(&mut self, from: &Trial, question: Question, options: usize) -> Vec<Trial> {
        let others = (0..options).filter(|answer| *answer != from.plan.answer(question));
        others
            .map_while(|answer| {
                (self.has_effort_left()).then(|| self.trial(from.plan.with(question, answer)))
            })
            .collect()
    }

    /// Goes round the questions that `is_open` until a whole round has brought nothing.
    fn climb(&mut self, mut best: Trial, is_open: &dyn Fn(Question) -> bool) -> Trial {
        let (mut place, mut since_gain) = (0, 0);
        while since_gain < best.questions.len() && self.has_effort_left() {
            let (question, options) = best.questions[place % best.questions.len()];
            for trial in self.other_answers(&best, question, if is_open(question) { options } else { 0 }) {
                if trial.rank < best.rank {
                    place = trial.questions.iter().position(|(other, _)| *other == question).unwrap_or(place);
                    (best, since_gain) = (trial, 0);
                }
            }
            (place, since_gain) = (place + 1, since_gain + 1);
        }
        best
    }

    fn trial(&mut self, plan: Plan) -> Trial {
        let (program, copies_tails, questions) = self.program(&plan);
        self.spent += 2 + program.steps.len() / 4;
        let measure = self.measure((program, copies_tails), &plan);
        Trial { plan, rank: self.aims.rank(measure), questions: questions.into() }
    }

    fn follow(&mut self, plan: &Plan, code: impl FnOnce(&Self, &Program, bool) -> Code) -> Found {
        let rewritten = rewrite(&mut self.rewriters, &mut Chooser::new(plan)).clone();
        let (program, copies_tails, _) = self.program(plan);
        Found { code: code(self, &program, copies_tails), rewritten, program }
    }

    /// The code of a plan made by chance. A search would never show the faults of the options that lose.
    pub fn any(&mut self, rng: &mut fastrand::Rng) -> Found {
        let mut plan = Plan::default();
        for _ in 0..3 {
            for (question, options) in self.program(&plan).2 {
                // Tables would hide all the rest.
                if rng.u8(..if question.0 == Topic::Table { 24 } else { 2 }) == 0 {
                    plan = plan.with(question, rng.usize(..options));
                }
            }
        }
        let beam = rng.usize(1..=NARROW_BEAM);
        self.follow(&plan, |search, program, copies_tails| search.code(program, copies_tails, beam))
    }

    fn program(&mut self, plan: &Plan) -> (Program, bool, Vec<(Question, usize)>) {
        let mut chooser = Chooser::new(plan);
        let function = rewrite(&mut self.rewriters, &mut chooser);
        let mut program = split::split(function, self.result_bytes, self.setting, &mut chooser);
        cells::allocate(&mut program);
        let has_jumps = program.steps.iter().any(|step| matches!(step, Step::Jump(_)));
        let copies_tails = has_jumps && chooser.decide(Topic::Exits, 0, false);
        (program, copies_tails, chooser.questions)
    }

    fn code(&self, program: &Program, copies_tails: bool, beam: usize) -> Code {
        let mut instructions = select(program, self.aims.prices, self.setting, beam);
        tidy::drop_unread_spills(&mut instructions, self.result_bytes);
        tidy::straighten(&mut instructions, copies_tails);
        tidy::pack_temps(&mut instructions);
        Code { instructions, tables: program.tables.clone() }
    }

    fn measure(&mut self, key: (Program, bool), plan: &Plan) -> Measure {
        if let Some((measure, ..)) = self.measured.get(&key) {
            return *measure;
        }
        self.spent += key.0.steps.len();
        let measure = self.measure_code(&self.code(&key.0, key.1, NARROW_BEAM));
        self.measured.insert(key, (measure, self.measured.len(), plan.clone()));
        measure
    }

    fn measure_code(&self, code: &Code) -> Measure {
        let (mut bytes, mut tables, mut calls) = (0, BTreeSet::new(), BTreeSet::new());
        for &instruction in &code.instructions {
            bytes += instruction.cost(self.setting).0;
            match (instruction, instruction.operand()) {
                (_, Some(Operand::Entry(table, _))) if tables.insert(table) => {
                    bytes += code.tables[usize::from(table)].bytes.len() as u32;
                }
                (Instruction::Call(call), _) if calls.insert(call) => bytes += call.cost().0 / SHARERS,
                _ => {}
            }
        }
        let is_hopeless = bytes / 2 > self.aims.most_bytes;
        Measure {
            bytes,
            cycles: if is_hopeless {
                f64::INFINITY
            } else {
                simulate::mean_cycles(code, &self.samples, self.setting)
            },
        }
    }
}

fn rewrite<'r>(rewriters: &'r mut [Rewriter], chooser: &mut Chooser) -> &'r Function {
    let variant = chooser.pick(VARIANT.0, VARIANT.1, &Vec::from_iter(0..rewriters.len()));
    rewriters[variant].rewrite(chooser)
}
