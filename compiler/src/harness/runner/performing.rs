//! Performs each kind of step.

use super::{Done, Runner};
use crate::harness::printing::{Printed, Subject};
use crate::harness::script::{Action, Step};

impl<'a> Runner<'a> {
    pub(super) fn perform_all(&mut self, steps: &'a [Step]) {
        for step in steps {
            if self.failure.is_some() {
                return;
            }
            if let Err(mismatch) = self.perform(step) {
                self.failure = Some((step, mismatch));
            }
        }
    }

    fn repeat(&mut self, times: u64, body: &'a [Step]) {
        for round in 1..=times {
            self.perform_all(body);
            if let Some((_, mismatch)) = &mut self.failure {
                mismatch.message += &format!(" (in round {round} of {times})");
                return;
            }
        }
    }

    /// Looks at a copy, so that a test does the same with and without its `print` lines.
    fn print(&mut self, step: &Step, subject: &Subject) {
        let printed = std::mem::take(&mut self.printed);
        let mut copy = self.clone();
        let is_ready = if let Subject::Remark(_) = subject { Ok(()) } else { copy.get_ready_for_check() };
        let found = is_ready.map_err(|why| why.message).and_then(|()| subject.find(&copy.view(&copy.c64)));
        let (text, value) = found.unwrap_or_else(|why| (format!("unknown, as {why}"), Default::default()));
        self.printed = printed;
        self.printed.push(Printed { line: step.line, step: step.text.clone(), text, value });
    }

    fn perform(&mut self, step: &'a Step) -> Done {
        match &step.action {
            Action::Run(address) => self.settle().and_then(|()| self.start(*address))?,
            Action::Press(keys) => keys.iter().try_for_each(|key| self.press(*key))?,
            Action::Hold(key) => {
                self.get_ready_for_input()?;
                self.c64.hold(*key);
            }
            Action::Joystick(port, position) => {
                self.get_ready_for_input()?;
                self.c64.joystick(*port, *position);
            }
            Action::Poke(start, bytes) => {
                self.settle()?;
                (0..).zip(bytes).for_each(|(offset, byte): (usize, _)| {
                    self.c64.poke(start.wrapping_add(offset as u16), *byte)
                });
            }
            Action::Call(address, registers) => {
                self.settle().and_then(|()| self.call(*address, *registers))?
            }
            Action::Protect(addresses) => self.settle().map(|()| self.c64.protect(addresses.clone()))?,
            Action::Budget(cycles) => self.budget = *cycles,
            Action::Wait(event) => self.wait(event)?,
            Action::Expect(condition) => {
                self.get_ready_for_check()?;
                if !self.view(&self.c64).holds(condition)? {
                    return Err(self.view(&self.c64).instead(condition).into());
                }
            }
            Action::Compare(stored) => {
                self.get_ready_for_check()?;
                self.found.extend(stored.compare(&self.c64, self.options.accepts)?);
            }
            Action::Print(subject) => self.print(step, subject),
            Action::Load(part, labels) => {
                self.settle()?;
                part.load_beside(&mut self.c64)?;
                self.labels = labels.clone();
            }
            Action::Drive(step) => self.handle_drive(step)?,
            Action::Skip => self.skip()?,
            Action::Choose(text) => self.choose(text)?,
            Action::Fight(game) => self.fight(game)?,
            Action::Travel(game, goal) => self.travel(game, *goal)?,
            Action::Walk { game, goal, acts } => self.walk(game, *goal, *acts)?,
            Action::PowerCycle => self.power_cycle()?,
            Action::Repeat(times, body) => self.repeat(*times, body),
        }
        Ok(())
    }
}
