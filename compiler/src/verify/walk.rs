//! Walks a story's branches through the keyboard, in step with what its scenarios say.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use num_rational::BigRational;
use num_traits::Zero;
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::reference::{Dice, TooLarge, evaluate, evaluate_fractions};

use super::pages::{numbered, wrap};
use super::party::{fraction, rounded};
use super::reader::{Break, Reader, Reading};
use crate::features::stats::book::Act;
use crate::features::story::Story;
use crate::features::story::scenario::{Check, Choice, Command, Probe, Roll, SILENT_LOOP, Who};
use crate::features::story::texts::{Atom, TextId};

const KEEP_LINES: usize = 10;
/// With no key pressed, more steps than this are taken for an endless loop.
const MAX_SILENT_STEPS: usize = 20_000;

/// How often each way out of each step has been taken.
pub type Taken = BTreeMap<(usize, usize), usize>;

pub fn ways_out(command: &Command) -> usize {
    match command {
        Command::Choose { choices, .. } => choices.len(),
        Command::When(..) | Command::Check(..) => 2,
        _ => 0,
    }
}

/// How many ways out there are to take. Those taken are the walks' coverage: some may be out of any game's reach.
pub fn branches(story: &Story) -> usize {
    let steps =
        story.scenarios().into_iter().flat_map(|scenario| story.script.scenarios[scenario].steps.clone());
    steps.map(|step| ways_out(&story.script.steps[step].command)).sum()
}

fn too_large(_: TooLarge) -> Diagnostic {
    Diagnostic::error("verification failed: a scenario has a value too large for the reference")
}

pub fn rolled(roll: &Roll, dice: &mut Dice) -> Checked<i64> {
    Ok(match roll {
        Roll::Sum { count, faces } => {
            (0..*count).map(|_| dice.roll(u64::from(*faces) - 1).cast_signed() + 1).sum()
        }
        Roll::Formula(expr, _) => rounded(&evaluate(expr, &|_| 0, dice).map_err(too_large)?.snapped()),
    })
}

/// What a story remembers from one scene to the next.
#[derive(Default)]
pub struct Memory {
    pub flags: BTreeMap<usize, i64>,
    played: BTreeSet<usize>,
    shown: BTreeMap<Atom, Vec<u8>>,
    /// What went wrong at the last key. It is held until the story next shows something, because a story that
    /// never does so is the author's to mend, and is better told by its line than by the machine's state.
    held_failure: Option<Diagnostic>,
    pub(super) could_loop_silently: OnceCell<bool>,
}

pub struct Walk<'a, 'b> {
    pub reader: Reader<'a, 'b>,
    pub memory: &'b mut Memory,
    pub taken: &'b mut Taken,
    /// Whether to change flags and sheets on the way, to reach what play alone has not.
    pub meddles: bool,
}

impl Walk<'_, '_> {
    /// Plays a scene, and each that it leads to.
    pub fn scenes(&mut self, mut next: Option<usize>) -> Reading {
        let story = self.reader.story;
        (self.reader.page.head, self.reader.page.foot) =
            (wrap(&story.word("title")), self.reader.footer("dialogue_keys"));
        self.reader.page.body.clear();
        let mut silence = (self.reader.keys_left, 0);
        while let Some(scene) = next.take().map(|scene| &story.script.scenes[scene]) {
            for &number in &scene.scenarios {
                let (scenario, played) = (&story.script.scenarios[number], &self.memory.played);
                let is_due = !(scenario.is_one_run && played.contains(&number))
                    && scenario.after.is_none_or(|earlier| played.contains(&earlier));
                if is_due && self.holds(scenario.condition)? {
                    self.memory.played.insert(number);
                    if let Some(switch) = self.scenario(scenario.steps.start, &mut silence)? {
                        next = switch;
                        break;
                    }
                }
            }
        }
        self.release_failure()?;
        self.reader.finish_paragraph()
    }

    fn hold_failure(&mut self, outcome: Reading) -> Reading {
        let Err(Break::Failure(failure)) = outcome else { return outcome };
        self.memory.held_failure = Some(failure);
        Ok(())
    }

    fn release_failure(&mut self) -> Reading {
        self.memory.held_failure.take().map_or(Ok(()), |failure| Err(failure.into()))
    }

    /// The machine is waiting for the key that leads to the step `next`.
    fn before_key(&mut self, next: usize) -> Reading {
        let (story, machine) = (self.reader.story, &self.reader.session.machine);
        for (number, flag) in story.script.flags.iter().enumerate() {
            let expected = self.memory.flags.get(&number).copied().unwrap_or(0).to_le_bytes();
            let size = flag.range().bytes();
            machine.expect(
                "a flag",
                &expected[..size],
                machine.bytes("story_state", story.flag_offset(number), size),
            )?;
        }
        self.meddle(next)
    }

    fn people(&self, who: Who) -> Vec<usize> {
        if let Who::Person(person) = who { vec![person] } else { self.reader.party.members() }
    }

    /// Gives the last `switch_scene`, if any. `silence` counts the steps since the keys left were last this many.
    fn scenario(&mut self, mut step: usize, silence: &mut (usize, usize)) -> Reading<Option<Option<usize>>> {
        let (story, mut switch) = (self.reader.story, None);
        self.memory.shown.retain(|atom, _| !matches!(atom, Atom::Variable(_)));
        loop {
            *silence =
                (self.reader.keys_left, if silence.0 == self.reader.keys_left { silence.1 + 1 } else { 0 });
            if silence.1 > MAX_SILENT_STEPS {
                return Err(story.script.steps[step].at.error(SILENT_LOOP).into());
            }
            let texts = story.step_texts.get(&step).map_or(&[][..], Vec::as_slice);
            let mut next = step + 1;
            match &story.script.steps[step].command {
                Command::Nothing => {}
                Command::Say { waits, .. } => self.say(texts[0], 0, waits.then_some(step))?,
                Command::Title(_) => {
                    let outcome = self.reader.finish_paragraph();
                    self.hold_failure(outcome)?;
                    (self.reader.page.head, self.reader.page.body) =
                        (wrap(&self.filled(texts[0])), Vec::new());
                }
                Command::Draw(_) => self.draw(step)?,
                Command::Choose { choices, .. } => next = self.choose(step, choices, texts)?.unwrap_or(next),
                Command::Goto(target) => next = *target,
                Command::When(condition, targets) => {
                    next = targets
                        [self.holds(Some(*condition)).map(|holds| self.take(step, usize::from(!holds)))?]
                }
                Command::Check(check, targets) => {
                    next = targets[self
                        .check(step, check, texts[0])
                        .map(|passes| self.take(step, usize::from(!passes)))?]
                }
                Command::SetFlag(flag, value) => _ = self.memory.flags.insert(*flag, *value),
                Command::SetVariable(variable, _) => {
                    _ = self.memory.shown.insert(Atom::Variable(*variable), story.codes(texts[0]))
                }
                Command::SwitchScene(scene) => switch = Some(*scene),
                Command::Act(who, act) => {
                    for person in self.people(*who) {
                        self.reader.party.act(person, act)?;
                    }
                }
                &Command::Give { who, item, slot } => {
                    for person in self.people(who) {
                        self.reader.party.act(person, &Act::AddItem(item, 1))?;
                        self.reader.party.act(person, &Act::Equip { item, slot, give: false })?;
                    }
                }
                Command::End => return Ok(switch),
            }
            step = next;
        }
    }

    fn take(&mut self, step: usize, way: usize) -> usize {
        *self.taken.entry((step, way)).or_default() += 1;
        way
    }

    fn filled(&self, text: TextId) -> Vec<u8> {
        let unset = |atom| if matches!(atom, Atom::Number(_)) { b"0" } else { b"?" }.to_vec();
        self.reader
            .story
            .filled(text, &|atom| self.memory.shown.get(&atom).cloned().unwrap_or_else(|| unset(atom)))
    }

    /// `waits_at` is the step, if the paragraph waits for a key.
    fn say(&mut self, text: TextId, keep_lines: usize, waits_at: Option<usize>) -> Reading {
        self.release_failure()?;
        self.reader.start_paragraph(keep_lines)?;
        self.reader.print(&self.filled(text))?;
        self.reader.is_unread = true;
        let Some(step) = waits_at else { return Ok(()) };
        self.before_key(step + 1)?;
        let outcome = self.reader.finish_paragraph();
        self.hold_failure(outcome)
    }

    fn draw(&mut self, step: usize) -> Reading {
        self.release_failure()?;
        self.reader.start_paragraph(0)?;
        for row in &self.reader.story.pictures[&step].0 {
            self.reader.print(&Vec::from_iter(row.iter().map(|look| look.glyph)))?;
        }
        self.reader.is_unread = true;
        Ok(())
    }

    /// Takes the option that has been taken least. `None` if all are hidden.
    fn choose(&mut self, step: usize, choices: &[Choice], texts: &[TextId]) -> Reading<Option<usize>> {
        let mut listed = Vec::new();
        for (place, choice) in choices.iter().enumerate() {
            listed.extend(self.holds(choice.condition)?.then_some(place));
        }
        let (taken, rng) = (&self.taken, &mut self.reader.rng);
        let weight =
            |place: &usize| taken.get(&(step, listed[*place])).map_or(0, |times| 1 + rng.usize(..=*times));
        let Some(place) = (0..listed.len()).min_by_key(weight) else { return Ok(None) };
        let (prompt, options) = texts.split_at(texts.len() - choices.len());
        self.release_failure()?;
        self.reader.start_paragraph(KEEP_LINES)?;
        for text in prompt {
            self.reader.print(&self.filled(*text))?;
            self.reader.print(&[])?;
        }
        listed.iter().enumerate().try_for_each(|(place, option)| {
            self.reader.print(&numbered(place, &self.filled(options[*option])))
        })?;
        let target = choices[self.take(step, listed[place])].target;
        self.before_key(target)?;
        let outcome = self.reader.dialogue_key(b'1' + place as u8);
        self.hold_failure(outcome)?;
        (self.reader.is_unread, self.reader.page.body) = (false, Vec::new());
        Ok(Some(target))
    }

    fn check(&mut self, step: usize, check: &Check, name: TextId) -> Reading<bool> {
        let (story, party) = (self.reader.story, &mut self.reader.party);
        let value = check.stat.map_or(0, |stat| rounded(&party.people[check.person].values[stat]));
        let roll = rolled(&check.roll, &mut party.dice)?;
        let total = value + roll + check.bonus;
        let numbers = [
            ("check_value", value),
            ("check_roll", roll),
            ("check_bonus", check.bonus),
            ("check_dc", check.difficulty),
            ("check_total", total),
        ];
        self.memory
            .shown
            .extend(numbers.map(|(label, number)| (Atom::Number(label), number.to_string().into_bytes())));
        let result = story.word(if total >= check.difficulty { "success" } else { "failure" });
        self.memory
            .shown
            .extend([(Atom::Text("check_stat"), story.codes(name)), (Atom::Text("check_result"), result)]);
        if !check.is_quiet {
            self.say(story.words["check"], KEEP_LINES, Some(step))?;
        }
        Ok(total >= check.difficulty)
    }

    fn probe(&self, probe: Probe) -> BigRational {
        let (party, build) = (&self.reader.party, |person: usize| &self.reader.party.people[person].build);
        fraction(match probe {
            Probe::Flag(flag) => self.memory.flags.get(&flag).copied().unwrap_or(0),
            Probe::Count { item } => party.bag[item],
            Probe::Stat { person, stat } => rounded(&party.people[person].values[stat]),
            Probe::Level { person } => build(person).level,
            Probe::IsArchetype { person, archetype } => (build(person).archetype == Some(archetype)).into(),
            Probe::Wears { person, item } => build(person).worn.contains(&Some(item)).into(),
        })
    }

    fn holds(&mut self, condition: Option<usize>) -> Reading<bool> {
        let Some(condition) = condition.map(|number| &self.reader.story.script.conditions[number]) else {
            return Ok(true);
        };
        let values = Vec::from_iter(condition.probes.iter().map(|probe| self.probe(*probe)));
        let names = |place: &str| place.parse().map(|place: usize| values[place].clone()).unwrap_or_default();
        Ok(!evaluate_fractions(&condition.expr, &names, &mut self.reader.party.dice)
            .map_err(too_large)?
            .snapped()
            .is_zero())
    }
}
