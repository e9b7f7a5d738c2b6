//! The host's work for the drivers of `print.rules`: what the screen must show, worked out from the texts' atoms.

use rpg64_backend::codegen::Address;
use rpg64_language::Range;
use rpg64_runtime::memory::SCREEN;

use super::Story;
use super::texts::{Atom, NO_TEXT};
use super::wrapping::{BODY_LINES, HEADING_LINES, LINE_BREAK, first_break};
use crate::assets::font::Look;
use crate::features::bench::screen::{self, CELLS, COLOUR_RAM, COLUMNS, ROWS};
use crate::features::bench::{Driven, DriverCall};
use crate::features::menu::key_codes;

const NUMBERS: Range = Range::new(i32::MIN as i64, i32::MAX as i64);
const ADDRESSES: Range = Range::new(0, u16::MAX as i64);
/// Where the colours start in the screen that is put aside.
const KEPT_COLOURS: u16 = 1024;
const FOOT_TOP: usize = HEADING_LINES + BODY_LINES;
/// The rows of each `Area`.
const AREAS: [std::ops::Range<usize>; 3] = [0..HEADING_LINES, HEADING_LINES..FOOT_TOP, FOOT_TOP..ROWS];

impl Story {
    /// `None` if the driver is not one of these.
    pub(super) fn print(&self, call: &mut DriverCall) -> Option<Driven<()>> {
        let argument = call.arguments.first().copied().unwrap_or(0);
        Some(match call.name {
            "area_open" => open_area(call),
            "area_clear" => clear_area(call),
            "print" => Line::with(call, |line| self.print_text(argument, line)),
            "print_glyph" => Line::with(call, |line| line.add(&[argument as u8])),
            "print_amount" => Line::with(call, |line| line.add(argument.to_string().as_bytes())),
            "print_newline" => Line::with(call, |line| line.end()),
            "print_tab" => Line::with(call, |line| line.tab(argument as usize)),
            "screen_keep" => copy_screen(call, |shown, kept| [kept, shown]),
            "screen_bring_back" => copy_screen(call, |shown, kept| [shown, kept]),
            _ => return None,
        })
    }

    fn print_text(&self, address: i64, line: &mut Line) -> Driven<()> {
        let Some(text) = self.text_at(line.call.rules, address as u16) else {
            return line.call.fail(&format!("there is no text at ${address:04X}"));
        };
        for atom in self.texts.atoms(text) {
            match *atom {
                Atom::Glyph(LINE_BREAK) => line.end()?,
                Atom::Glyph(code) => line.add(&[code])?,
                Atom::Number(label) => line.add(line.call.read(label, NUMBERS)?.to_string().as_bytes())?,
                Atom::Amount(number) => {
                    let amount =
                        line.call.rules.state().variable("script_numbers").entry(number as i64).get();
                    line.add(amount.to_string().as_bytes())?;
                }
                Atom::Key(label) => {
                    let key = line.call.read(label, Range::BYTE)?;
                    line.add(&key_codes(key as u8, &self.key_names))?;
                }
                Atom::Text(label) => self.print_variable(&Address::of(label), line)?,
                Atom::Variable(number) => {
                    self.print_variable(&Address::new("script_variables", 2 * number), line)?;
                }
            }
        }
        Ok(())
    }

    fn print_variable(&self, variable: &Address, line: &mut Line) -> Driven<()> {
        match line.call.read_at(variable, ADDRESSES)? {
            NO_TEXT => line.add(b"?"),
            address => self.print_text(address, line),
        }
    }
}

fn read(call: &DriverCall, label: &str) -> Driven<usize> {
    Ok(call.read(label, Range::BYTE)? as usize)
}

fn open_area(call: &mut DriverCall) -> Driven<()> {
    call.write("area", Range::BYTE, call.arguments[0])?;
    call.write("ink", Range::BYTE, call.arguments[1])?;
    for label in ["line_length", "lines_skipped", "area_pauses"] {
        call.write(label, Range::BYTE, 0)?;
    }
    clear_area(call)
}

fn clear_area(call: &mut DriverCall) -> Driven<()> {
    let rows = &AREAS[read(call, "area")?];
    screen::write(&mut call.rules.memory, rows.start * COLUMNS, &vec![b' '; rows.len() * COLUMNS]);
    call.write("lines_printed", Range::BYTE, 0)
}

/// `direction` is given an address on the screen and where that is kept, and says which to copy to and from.
fn copy_screen(call: &mut DriverCall, direction: fn(u16, u16) -> [u16; 2]) -> Driven<()> {
    let kept = call.address("saved_screen")?;
    for [to, from] in [direction(SCREEN, kept), direction(COLOUR_RAM, kept + KEPT_COLOURS)] {
        call.rules.memory.copy(to, from, CELLS);
    }
    Ok(())
}

/// The line that has been printed and is not yet shown.
struct Line<'l, 'c, 'a> {
    call: &'l mut DriverCall<'c, 'a>,
    glyphs: Vec<u8>,
    colours: Vec<u8>,
    ink: u8,
}

impl<'l, 'c, 'a> Line<'l, 'c, 'a> {
    /// Takes it from the interpreter's memory, and puts it back after `work`.
    fn with(call: &'l mut DriverCall<'c, 'a>, work: impl FnOnce(&mut Self) -> Driven<()>) -> Driven<()> {
        let glyphs_at = call.address("line")?;
        let colours_at = call.address("line_inks")?;
        let length = read(call, "line_length")?;
        let stored = |address: u16| call.rules.memory.bytes()[address.into()..][..length].to_vec();
        let glyphs = stored(glyphs_at);
        let colours = stored(colours_at);
        let mut line = Self { glyphs, colours, ink: read(call, "ink")? as u8, call };
        work(&mut line)?;
        line.call.rules.memory.write(glyphs_at, &line.glyphs);
        line.call.rules.memory.write(colours_at, &line.colours);
        line.call.write("line_length", Range::BYTE, line.glyphs.len() as i64)
    }

    fn add(&mut self, glyphs: &[u8]) -> Driven<()> {
        for glyph in glyphs {
            self.glyphs.push(*glyph);
            self.colours.push(self.ink);
            if let Some(gap) = first_break(&self.glyphs) {
                self.show(gap)?;
            }
        }
        Ok(())
    }

    fn tab(&mut self, column: usize) -> Driven<()> {
        self.add(b" ")?;
        self.add(&vec![b' '; column.saturating_sub(self.glyphs.len())])
    }

    fn end(&mut self) -> Driven<()> {
        self.show(self.glyphs.len()..self.glyphs.len())
    }

    /// Shows what comes before the gap, and keeps what comes after it.
    fn show(&mut self, gap: std::ops::Range<usize>) -> Driven<()> {
        let call = &mut *self.call;
        if read(call, "area_pauses")? != 0 && read(call, "lines_printed")? >= BODY_LINES {
            call.call("page_turn", &[])?;
        }
        let printed = read(call, "lines_printed")?;
        call.write("lines_printed", Range::BYTE, printed as i64 + 1)?;
        let mut rows = AREAS[read(call, "area")?].clone();
        let row = printed.checked_sub(read(call, "lines_skipped")?).and_then(|line| rows.nth(line));
        let looks = self.glyphs.drain(..gap.end).zip(self.colours.drain(..gap.end));
        if let Some(row) = row {
            for (column, (glyph, colour)) in looks.take(gap.start).enumerate() {
                screen::put(&mut call.rules.memory, row * COLUMNS + column, Look { glyph, colour });
            }
        }
        Ok(())
    }
}
