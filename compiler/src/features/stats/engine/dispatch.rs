//! Chooses among compiled formulas while the game runs.

use rpg64_assembler::code::*;

/// Gives the routine that goes on to the target which the byte at `index` picks.
/// If all targets are one, that is the routine. If not, one called `name` is added to `source`.
pub(super) fn dispatch(source: &mut Source, name: &str, index: &str, targets: &[String]) -> String {
    if let Some(only) = only_one(targets) {
        return only.clone();
    }
    add_jump(source, name, code![ldy(index)], targets);
    name.to_owned()
}

fn only_one(targets: &[String]) -> Option<&String> {
    targets.first().filter(|first| targets.iter().all(|target| target == *first))
}

/// `indexing` leaves the target's place in Y.
fn add_jump(source: &mut Source, name: &str, indexing: Code, targets: &[String]) {
    let push = |half: &str| code![lda(at(format!("{name}_{half}")).y()), pha()];
    source.procedure(name, code![indexing, push("high"), push("low"), rts()]);
    // `rts` goes on one byte past the address that it pulls.
    source.split_table(name, targets.iter().map(|target| at(target) - 1));
}

/// Several choices by one index that share a routine, which is shorter than one for each.
pub(super) struct Choices {
    name: &'static str,
    index: &'static str,
    targets: Vec<String>,
}

impl Choices {
    const MOST_TARGETS: usize = 256;

    pub fn new(name: &'static str, index: &'static str) -> Self {
        Self { name, index, targets: Vec::new() }
    }

    /// Code that calls the target which the index picks. `None` if there is no choice, or no room for it.
    pub fn call(&mut self, targets: &[String]) -> Option<Code> {
        if only_one(targets).is_some() {
            return None;
        }
        let known = self.targets.windows(targets.len()).position(|run| run == targets);
        let first = known.unwrap_or(self.targets.len());
        if first + targets.len() > Self::MOST_TARGETS {
            return None;
        }
        if known.is_none() {
            self.targets.extend_from_slice(targets);
        }
        Some(code![lda(imm(first)), jsr(self.name)])
    }

    pub fn add_to(&self, source: &mut Source) {
        add_jump(source, self.name, code![clc(), adc(self.index), tay()], &self.targets);
    }
}
