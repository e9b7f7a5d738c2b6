//! Reads the lines of a test that do something.

use std::sync::Arc;

use rpg64_emu::{ControlPort, Joystick, Key, Labels};
use rpg64_language::diagnostics::{Checked, Diagnostic};

use super::conditions::{self, byte};
use super::discover::TestFile;
use super::disks;
use super::drafts::{self, Item};
use super::game;
use super::printing;
use super::program::Program;
use super::programs::Programs;
use super::quantities::{FLAGS, WIDTHS, values};
use super::script::{Action, Event, Step};
use super::settings::{self, MAX_FRAMES};
use super::source::NamedPath;
use super::stored::{Format, Stored};
use super::words::{self, Words};
use crate::features::world::kinds::LONGEST_SIDE;

const ACTIONS: [&str; 21] = [
    "run", "press", "type", "hold", "release", "joystick", "poke", "load", "call", "protect", "budget",
    "wait", "expect", "power", "print", "skip", "choose", "walk", "travel", "use", "fight",
];
const EVENTS: [&str; 6] = ["frames", "label", "idle", "basic", "exit", "crash"];
/// About as long as the most frames.
const MAX_CYCLES: i64 = 2_000_000_000;
pub const PORTS: [(&str, ControlPort); 2] = [("1", ControlPort::One), ("2", ControlPort::Two)];
pub const POSITIONS: [(&str, Joystick); 7] = [
    ("up", Joystick::UP),
    ("down", Joystick::DOWN),
    ("left", Joystick::LEFT),
    ("right", Joystick::RIGHT),
    ("fire", Joystick::FIRE),
    ("centre", Joystick::CENTRE),
    ("center", Joystick::CENTRE),
];

/// What the steps of one test can name.
pub struct Scope<'a> {
    pub program: &'a Program,
    /// The program's, and those of the PRGs that earlier steps load.
    pub labels: Arc<Labels>,
    pub programs: &'a mut Programs,
    warnings: &'a mut Vec<Diagnostic>,
}

impl<'a> Scope<'a> {
    pub fn new(program: &'a Program, programs: &'a mut Programs, warnings: &'a mut Vec<Diagnostic>) -> Self {
        Self { program, labels: program.labels.clone(), programs, warnings }
    }

    pub fn steps(&mut self, items: &[Item]) -> Checked<Vec<Step>> {
        items.iter().map(|item| self.step(item)).collect()
    }

    fn step(&mut self, item: &Item) -> Checked<Step> {
        let (line, action) = match item {
            Item::Step(line) => (line, read(&mut line.words.clone(), self, &line.file)?),
            Item::Repeat(repeat) => (&repeat.line, Action::Repeat(repeat.times, self.steps(&repeat.body)?)),
        };
        let (file, text) = (line.file.path.display().to_string(), line.words.line.text().to_owned());
        Ok(Step { file, line: line.number, text, action })
    }

    fn load(&mut self, named: &NamedPath) -> Checked<Action> {
        let part = self.programs.prg(named.existing()?, None, self.warnings)?;
        part.check_loadable().map_err(|message| named.at.error(message))?;
        self.labels = part.labels_over(&self.labels);
        Ok(Action::Load(part, self.labels.clone()))
    }
}

fn read(words: &mut Words, scope: &mut Scope, file: &TestFile) -> Checked<Action> {
    let (word, labels) = (words.next("an action")?, &scope.labels.clone());
    let action = match word.text.to_lowercase().as_str() {
        "run" => Action::Run((!words.is_empty()).then(|| words.address(labels)).transpose()?),
        "press" => Action::Press(words.list(key)?),
        "type" => {
            let text = words.next("a text in quotes")?;
            Action::Press(Key::parse_all(&text.text).map_err(|error| text.at.error(error.to_string()))?)
        }
        "hold" => Action::Hold(words.list(key)?.into_iter().reduce(|chord, key| chord | key)),
        "release" => Action::Hold(None),
        "joystick" => {
            let (port, positions) = (words.choice(&PORTS)?, words.list(|words| words.choice(&POSITIONS))?);
            Action::Joystick(
                port,
                positions.into_iter().fold(Joystick::CENTRE, |all, position| all | position),
            )
        }
        "poke" => poke(words, labels)?,
        "load" => scope.load(&NamedPath::read(words, file, "a PRG file")?)?,
        "call" => call(words, labels)?,
        "protect" => {
            let range = words.next("a range such as `$3000..$37ff`")?;
            Action::Protect(words::addresses(&range.text, labels).map_err(|message| range.at.error(message))?)
        }
        "budget" if words.take("off") => Action::Budget(None),
        "budget" => {
            let cycles = words.number(labels, 1..=i64::MAX)?;
            words.take("cycles");
            Action::Budget(Some(cycles.unsigned_abs()))
        }
        "wait" => Action::Wait(event(words, scope)?),
        "expect" if words.take("screen") => Action::Compare(Stored::read(words, Format::Text, file)?),
        "expect" if words.take("screenshot") => Action::Compare(Stored::read(words, Format::Picture, file)?),
        "expect" => Action::Expect(conditions::read(words, scope, &["screen", "screenshot"])?),
        "print" => Action::Print(printing::read(words, scope)?),
        "skip" => Action::Skip,
        "choose" => {
            let text = words.next("a text in quotes")?;
            if text.text.trim().is_empty() {
                return Err(text.at.error("write a part of the line's text"));
            }
            Action::Choose(text.text)
        }
        "fight" => Action::Fight(game::of_the_program(scope.program, &word, "battles", |product| {
            product.story().is_some_and(|(_, annexes)| annexes.battles.is_some())
        })?),
        name @ ("walk" | "travel" | "use") => {
            let game =
                game::of_the_program(scope.program, &word, "maps", |product| product.world().is_some())?;
            let mut coordinate =
                || words.number(&Labels::default(), 0..=LONGEST_SIDE - 1).map(|number| number as usize);
            let goal = [coordinate()?, coordinate()?];
            if name == "travel" {
                Action::Travel(game, goal)
            } else {
                Action::Walk { game, goal, acts: name == "use" }
            }
        }
        "power" => words.choice(&[("cycle", ())]).map(|()| Action::PowerCycle)?,
        name if disks::STEPS.contains(&name) => Action::Drive(disks::step(name, words, scope, file)?),
        name if !word.is_quoted && (drafts::KEYWORDS.contains(&name) || settings::NAMES.contains(&name)) => {
            return Err(word.at.error("only a step can be repeated on the line of its `repeat`"));
        }
        _ => {
            let steps = ACTIONS.into_iter().chain(disks::STEPS);
            return Err(word.unknown(drafts::KEYWORDS.into_iter().chain(steps).chain(settings::NAMES)));
        }
    };
    words.finish().map(|()| action)
}

/// A character, or a name or chord with or without its braces.
fn key(words: &mut Words) -> Checked<Key> {
    let word = words.next("a key")?;
    let is_bare_name = word.text.chars().count() > 1 && !word.text.starts_with('{');
    let keys = Key::parse_all(&if is_bare_name { format!("{{{}}}", word.text) } else { word.text.clone() });
    match keys.map_err(|error| word.at.error(format!("{error}; for a whole text, write `type \"...\"`")))?[..]
    {
        [key] => Ok(key),
        _ => Err(word.at.error("write one key at a time, with spaces between them")),
    }
}

fn poke(words: &mut Words, labels: &Labels) -> Checked<Action> {
    let width = WIDTHS.iter().find(|(name, _)| words.take(name)).map_or(1, |(_, bytes)| *bytes);
    let address = words.address(labels)?;
    let numbers = words.list(|words| words.number(labels, values(width)))?;
    let bytes = numbers.iter().flat_map(|number| number.to_le_bytes().into_iter().take(width.into()));
    Ok(Action::Poke(address, bytes.collect()))
}

fn call(words: &mut Words, labels: &Labels) -> Checked<Action> {
    const FLAGS_PLACE: usize = 3;
    let (address, mut registers) = (words.address(labels)?, [0; 4]);
    // A call always has interrupts off and decimal mode clear.
    let flags = FLAGS.into_iter().filter(|(name, _)| !["interrupt", "decimal"].contains(name));
    let inputs = [("a", (0, 0)), ("x", (1, 0)), ("y", (2, 0))].into_iter();
    let inputs: Vec<_> = inputs.chain(flags.map(|(name, bit)| (name, (FLAGS_PLACE, bit)))).collect();
    while !words.is_empty() {
        let (place, bit) = words.choice(&inputs)?;
        words.choice(&[("=", ())])?;
        registers[place] = match place {
            FLAGS_PLACE => registers[place] & !bit | (bit * words.number(labels, 0..=1)? as u8),
            _ => byte(words, labels)?,
        };
    }
    Ok(Action::Call(address, registers))
}

fn event(words: &mut Words, scope: &Scope) -> Checked<Event> {
    let labels = &scope.labels;
    let _ = words.take("for") || words.take("until");
    let mut counted = words.clone();
    if let Ok(frames) = counted.number(&Labels::default(), 1..=MAX_FRAMES)
        && (counted.take("frames") || counted.take("frame"))
    {
        *words = counted;
        return Ok(Event::Frames(frames.unsigned_abs()));
    }
    if let Some(cycles) = counted_cycles(words)? {
        return Ok(Event::Cycles(cycles));
    }
    Ok(match EVENTS.into_iter().find(|name| words.take(name)) {
        Some("frames") => Event::Frames(words.number(labels, 1..=MAX_FRAMES)?.unsigned_abs()),
        Some("label") => Event::Label(words.address(labels)?),
        Some("idle") => Event::Idle,
        Some("basic") => Event::Basic,
        Some("exit") => Event::Exit(if words.is_empty() { 0 } else { byte(words, labels)? }),
        Some(_) => Event::Crash(words.next("a part of the message, in quotes")?.text),
        None => Event::Holds(conditions::read(words, scope, &EVENTS)?),
    })
}

/// `cycles N` or `N cycles`, but not a check such as `cycles < N`.
fn counted_cycles(words: &mut Words) -> Checked<Option<u64>> {
    let mut rest = words.clone();
    let is_named_first = rest.take("cycles");
    let Ok(count) = rest.next("a number") else { return Ok(None) };
    let is_named = is_named_first || rest.take("cycles");
    if !is_named || !count.text.starts_with(|first: char| first.is_ascii_digit() || "$%".contains(first)) {
        return Ok(None);
    }
    *words = rest;
    let cycles = words::number(&count.text, &Labels::default(), 1..=MAX_CYCLES);
    cycles.map(|cycles| Some(cycles.unsigned_abs())).map_err(|message| count.at.error(message))
}
