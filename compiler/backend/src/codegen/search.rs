//! Tries plans one change at a time, and keeps the one whose code serves the goal best.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::aims::{self, Aims, Measure};
use super::ir::{Program, Step};
use super::machine::{Code, Instruction, Operand, Setting};
use super::select::select;
use super::{cells, simulate, split, tidy};
use crate::graph::Function;
use crate::optimise::Goal;
use crate::plan::{Chooser, Plan, Question, Topic};
use crate::rewrite::Rewriter;

/// The steps of byte IR that are compiled in all, so that time is bounded whatever the formula.
const EFFORT: usize = 6000;
/// The paths kept by instruction selection while plans are compared, and for the best few.
const NARROW_BEAM: usize = 5;
const WIDE_BEAM: usize = 24;
const FINALISTS: usize = 5;
/// So many routines of a pack are taken to share each helper.
const SHARERS: u32 = 2;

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
    samples: Vec<Vec<i64>>,
    /// Many plans lead to the same program. Each is kept with its number, and the first plan that gave it.
    measured: FxHashMap<(Program, bool), (Measure, usize, Plan)>,
    effort: usize,
    result_bytes: u8,
    aims: Aims,
    setting: Setting,
}

impl<'a> Search<'a> {
    /// `variants` all compute the same, and the first is the plainest.
    pub fn new(variants: &'a [Function], result_bytes: u8, goal: Goal, setting: Setting) -> Self {
        let rewriter = |variant| Rewriter::new(variant, aims::table_limit(goal, setting));
        let mut search = Self {
            rewriters: variants.iter().map(rewriter).collect(),
            samples: simulate::samples(&variants[0].inputs),
            measured: FxHashMap::default(),
            effort: 0,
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
        let mut finalists: Vec<_> = self
            .measured
            .iter()
            .map(|(key, (measure, number, plan))| (self.aims.rank(*measure), number, key, plan))
            .collect();
        finalists.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(b.1)));
        // A narrow beam can miss what a program has in it, so the best few get a second look.
        let (mut rank, mut choice, mut effort) = (finalists[0].0, (finalists[0].3, NARROW_BEAM), 0);
        for &(_, _, (program, copies_tails), plan) in finalists.iter().take(FINALISTS) {
            effort += program.steps.len() * WIDE_BEAM / NARROW_BEAM;
            if effort > EFFORT / 3 {
                break;
            }
            let careful = self.aims.rank(self.measure_code(&self.code(program, *copies_tails, WIDE_BEAM)));
            if careful < rank {
                (rank, choice) = (careful, (plan, WIDE_BEAM));
            }
        }
        self.follow(&choice.0.clone(), choice.1)
    }

    fn explore(&mut self) {
        let plain = self.trial(Plan::default());
        let mut best = self.climb(plain, &|_| true);
        // A change of method can look bad until what follows from it has been chosen anew.
        let mut detours: Vec<_> = self.detours(&best);
        while let Some((changed, detour)) = detours.pop().filter(|_| self.effort < EFFORT) {
            let followed =
                self.climb(detour, &|question| changed.0.bears_on(question.0) && question != changed);
            if followed.rank < best.rank {
                best = self.climb(followed, &|_| true);
                detours = self.detours(&best);
            }
        }
    }

    /// The plans that differ from `best` in one method, the most promising last.
    fn detours(&mut self, best: &Trial) -> Vec<(Question, Trial)> {
        let mut detours = Vec::new();
        for &(question, options) in best.questions.iter().filter(|(question, _)| question.0.is_method()) {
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
            .map_while(|answer| (self.effort < EFFORT).then(|| self.trial(from.plan.with(question, answer))))
            .collect()
    }

    /// Goes round the questions that `is_open` until a whole round has brought nothing.
    fn climb(&mut self, mut best: Trial, is_open: &dyn Fn(Question) -> bool) -> Trial {
        let (mut place, mut since_gain) = (0, 0);
        while since_gain < best.questions.len() && self.effort < EFFORT {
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
        self.effort += 2 + program.steps.len() / 4;
        let measure = self.measure((program, copies_tails), &plan);
        Trial { plan, rank: self.aims.rank(measure), questions: questions.into() }
    }

    fn follow(&mut self, plan: &Plan, beam: usize) -> Found {
        let rewritten = rewrite(&mut self.rewriters, &mut Chooser::new(plan)).clone();
        let (program, copies_tails, _) = self.program(plan);
        Found { code: self.code(&program, copies_tails, beam), rewritten, program }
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
        self.follow(&plan, rng.usize(1..=NARROW_BEAM))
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
        self.effort += key.0.steps.len();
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
    let variant = chooser.pick(Topic::Cases, 0, &Vec::from_iter(0..rewriters.len()));
    rewriters[variant].rewrite(chooser)
}
