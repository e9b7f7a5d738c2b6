//! The host's work for the drivers of `drivers.rules`: what the screen must show, worked out from the pack's lines.

use rpg64_language::Range;

use super::keys::NAMED_KEYS;
use super::lines::{COLUMNS, Part, ROWS, Text};
use super::{SEED_STIRS, Shell};
use crate::features::bench::{Driven, DriverCall, screen, set_model_dice};
use rpg64_language::reference::Dice;

const NUMBERS: Range = Range::new(i16::MIN as i64, i16::MAX as i64);
const ADDRESSES: Range = Range::new(0, u16::MAX as i64);

impl Shell {
    /// Says whether the driver is one of the menu's.
    pub(super) fn draw(&self, call: &mut DriverCall) -> Driven<bool> {
        let line = || &self.texts[call.arguments[0] as usize];
        match call.name {
            "screen_clear" => self.clear(call)?,
            "screen_title" => self.title(call)?,
            "text_show" => self.show(line(), call)?,
            "text_erase" => fill_row(line(), &[], call)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn clear(&self, call: &mut DriverCall) -> Driven<()> {
        screen::write(&mut call.rules.memory, 0, &[b' '; screen::CELLS]);
        screen::paint(&mut call.rules.memory, 0..screen::CELLS, self.ink);
        call.rules.memory.write(call.address("row_lengths")?, &[0; ROWS]);
        if self.frames.has_scenery {
            call.write("window", Range::BYTE, 0)?;
            call.write("line_width", Range::BYTE, COLUMNS as i64)?;
        }
        Ok(())
    }

    fn title(&self, call: &mut DriverCall) -> Driven<()> {
        self.clear(call)?;
        let memory = &mut call.rules.memory;
        for row in 0..ROWS {
            screen::paint(memory, row * COLUMNS..(row + 1) * COLUMNS, self.title_ink(row));
        }
        for cell in (0..COLUMNS).chain(screen::CELLS - COLUMNS..screen::CELLS) {
            screen::put(memory, cell, self.frame);
        }
        for (cell, look) in (self.parade_start()..).step_by(3).zip(&self.parade) {
            screen::put(memory, cell, *look);
        }
        self.show(&self.texts[0], call)
    }

    fn show(&self, line: &Text, call: &mut DriverCall) -> Driven<()> {
        let mut codes = Vec::new();
        for part in &line.parts {
            codes.extend(self.codes_of(part, call)?);
        }
        fill_row(line, &codes, call)
    }

    fn codes_of(&self, part: &Part, call: &mut DriverCall) -> Driven<Vec<u8>> {
        let name_numbers = if self.has_many_names() { ADDRESSES } else { Range::BYTE };
        Ok(match *part {
            Part::Codes(ref codes) => codes.clone(),
            Part::Spaces(count) => vec![b' '; count],
            Part::Name(label) => match self.names.get(call.read(label, name_numbers)? as usize) {
                Some(name) => name.clone(),
                None => return call.fail(&format!("`{label}` is no name's number")),
            },
            Part::Phrase => phrase(call)?,
            Part::Key(action) => {
                let key = call.rules.state().variable("key_table").entry(action as i64).get();
                key_codes(key as u8, &self.key_names)
            }
            Part::Number { label, signed: true } => format!("{:+}", call.read(label, NUMBERS)?).into_bytes(),
            Part::Number { label, signed: false } => call.read(label, NUMBERS)?.to_string().into_bytes(),
        })
    }
}

/// What the title screen calls a key, in screen codes. `names` are those of `NAMED_KEYS`.
pub fn key_codes(key: u8, names: &[Vec<u8>]) -> Vec<u8> {
    match (NAMED_KEYS.iter().position(|(_, code)| *code == key), key) {
        (Some(named), _) => names[named].clone(),
        (None, b'@' | b'['..=b'_') => vec![key - b'@'],
        (None, _) => vec![key],
    }
}

/// The story's driver unpacks it into a line that is never ended.
fn phrase(call: &mut DriverCall) -> Driven<Vec<u8>> {
    let text = call.read("phrase", ADDRESSES)?;
    call.write("line_length", Range::BYTE, 0)?;
    call.write("ink", Range::BYTE, 0)?;
    call.call("print", &[text])?;
    let length = call.read("line_length", Range::BYTE)? as usize;
    Ok(call.rules.memory.bytes()[call.address("line")?.into()..][..length].to_vec())
}

/// Blanks what is left of the text that was there, which in a crawl may have run on into the next row.
fn fill_row(line: &Text, codes: &[u8], call: &mut DriverCall) -> Driven<()> {
    let row = if line.row < ROWS { line.row } else { call.read("message_row", Range::BYTE)? as usize };
    let length = call.address("row_lengths")? + row as u16;
    let memory = &mut call.rules.memory;
    let earlier = memory.byte(length).unwrap_or(0);
    screen::write(memory, row * COLUMNS, &vec![b' '; earlier.into()]);
    screen::write(memory, row * COLUMNS, codes);
    memory.write_byte(length, codes.len() as u8);
    Ok(())
}

/// Dice that are seeded from the timers stay unknown here, until verification reads them off the machine.
pub(super) fn seed_dice(call: &mut DriverCall) -> Driven {
    let flag = call.address("dice_are_seeded")?;
    if let (Some(seed), None) = (call.fixed_seed, call.rules.memory.byte(flag)) {
        let mut dice = Dice(seed);
        for _ in 0..SEED_STIRS {
            dice.roll(u8::MAX.into());
        }
        set_model_dice(call.rules, dice);
    }
    call.rules.memory.write_byte(flag, 1);
    Ok(0)
}
