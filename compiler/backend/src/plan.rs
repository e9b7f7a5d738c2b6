//! The choices that code generation makes, so that a search can make them differently.

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    Cases,
    Table,
    Sharing,
    Sum,
    Clamp,
    IntoArms,
    Comparison,
    Ties,
    CommonPart,
    Quotient,
    TabledQuotient,
    Factoring,
    Absorbing,
    Remainder,
    Product,
    Root,
    Multiplication,
    Division,
    Rounds,
    Shift,
    Arms,
    TopByteFirst,
    Order,
    Exits,
}

impl Topic {
    /// Whether an answer can change what other questions there are, or what they mean.
    pub fn is_method(self) -> bool {
        !matches!(self, Self::Sum | Self::Absorbing | Self::Rounds | Self::Shift | Self::Order | Self::Exits)
    }

    /// Whether a new answer here is a reason to look at `other` again.
    pub fn bears_on(self, other: Self) -> bool {
        match self {
            Self::Cases | Self::TabledQuotient | Self::Factoring => true,
            Self::Multiplication | Self::Division | Self::Root => other == self || other == Self::Rounds,
            Self::Arms | Self::TopByteFirst => {
                matches!(other, Self::Arms | Self::TopByteFirst | Self::Order | Self::Exits)
            }
            _ => !matches!(other, Self::Table | Self::Multiplication | Self::Shift),
        }
    }
}

/// A topic, the node that it came up at, and how often it had come up there before.
pub type Question = (Topic, usize, usize);

/// Answers to questions. An answer is the number of an option; the default is the first.
#[derive(Clone, Debug, Default)]
pub struct Plan(FxHashMap<Question, usize>);

impl Plan {
    pub fn answer(&self, question: Question) -> usize {
        self.0.get(&question).copied().unwrap_or(0)
    }

    pub fn with(&self, question: Question, answer: usize) -> Self {
        let mut changed = self.clone();
        changed.0.insert(question, answer);
        changed
    }
}

/// Follows a plan, and notes what was asked.
pub struct Chooser<'a> {
    plan: &'a Plan,
    times_asked: FxHashMap<(Topic, usize), usize>,
    /// Each with its number of options.
    pub questions: Vec<(Question, usize)>,
}

impl<'a> Chooser<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self { plan, times_asked: FxHashMap::default(), questions: Vec::new() }
    }

    /// Every option must give right code: the search compares only their costs.
    pub fn pick<T: Clone>(&mut self, topic: Topic, place: usize, options: &[T]) -> T {
        let times = self.times_asked.entry((topic, place)).or_default();
        let question = (topic, place, *times);
        *times += 1;
        if options.len() > 1 {
            self.questions.push((question, options.len()));
        }
        options.get(self.plan.answer(question)).unwrap_or(&options[0]).clone()
    }

    pub fn decide(&mut self, topic: Topic, place: usize, usually: bool) -> bool {
        self.pick(topic, place, &[usually, !usually])
    }
}
