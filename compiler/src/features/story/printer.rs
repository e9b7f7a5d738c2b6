//! The host's work for the drivers of `print.rules`: what the screen must show, worked out from the texts' atoms.

use rpg64_backend::codegen::Address;
use rpg64_language::Range;
use rpg64_runtime::memory::SCREEN;

use super::Story;
use super::texts::{Atom, NO_TEXT};
use super::windows::{Area, Windows};
use super::wrapping::{LINE_BREAK, first_break};
use crate::assets::font::Look;
use crate::features::bench::screen::{self, CELLS, COLOUR_RAM, COLUMNS};
use crate::features::bench::{Driven, DriverCall};
use crate::features::menu::key_codes;

const NUMBERS: Range = Range::new(i32::MIN as i64, i32::MAX as i64);
const ADDRESSES: Range = Range::new(0, u16::MAX as i64);
/// Between the glyphs and the colours of the screen that is put aside.
const KEPT_GAP: usize = 24;

impl Story {
    /// `None` if the driver is not one of these.
    pub(super) fn print(&self, call: &mut DriverCall) -> Option<Driven<()>> {
        let argument = call.arguments.first().copied().unwrap_or(0);
        Some(match call.name {
            "area_open" => open_area(&self.windows, call),
            "area_clear" => clear_area(&self.windows, call),
            "print" => Line::with(&self.windows, call, |line| self.print_text(argument, line)),
            "print_glyph" => Line::with(&self.windows, call, |line| line.add(&[argument as u8])),
            "print_amount" => {
                Line::with(&self.windows, call, |line| line.add(argument.to_string().as_bytes()))
            }
            "print_newline" => Line::with(&self.windows, call, |line| line.end()),
            "print_tab" => Line::with(&self.windows, call, |line| line.tab(argument as usize)),
            "screen_keep" => copy_screen(&self.windows, call, |shown, kept| [kept, shown]),
            "screen_bring_back" => copy_screen(&self.windows, call, |shown, kept| [shown, kept]),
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

/// The one that is being printed in, and the columns that its frame takes on the left.
fn current_area<'w>(windows: &'w Windows, call: &DriverCall) -> Driven<(&'w Area, usize)> {
    let window = if windows.are_framed() { read(call, "window")? } else { 0 };
    Ok((windows.area(window, read(call, "area")?), window.min(1)))
}

fn open_area(windows: &Windows, call: &mut DriverCall) -> Driven<()> {
    call.write("area", Range::BYTE, call.arguments[0])?;
    call.write("ink", Range::BYTE, call.arguments[1])?;
    for label in ["line_length", "lines_skipped", "area_pauses"] {
        call.write(label, Range::BYTE, 0)?;
    }
    if windows.are_framed() {
        call.write("line_width", Range::BYTE, current_area(windows, call)?.0.columns as i64)?;
    }
    clear_area(windows, call)
}

fn clear_area(windows: &Windows, call: &mut DriverCall) -> Driven<()> {
    let (area, margin) = current_area(windows, call)?;
    for row in area.rows.clone() {
        screen::write(&mut call.rules.memory, row * COLUMNS + margin, &[b' '; COLUMNS][..area.columns]);
    }
    call.write("lines_printed", Range::BYTE, 0)
}

/// `direction` is given an address on the screen and where that is kept, and says which to copy to and from.
fn copy_screen(windows: &Windows, call: &mut DriverCall, direction: fn(u16, u16) -> [u16; 2]) -> Driven<()> {
    let (kept, first) = (call.address("saved_screen")?, windows.first_kept_cell());
    let kept_colours = kept + (CELLS - first + KEPT_GAP) as u16;
    for [to, from] in
        [direction(SCREEN + first as u16, kept), direction(COLOUR_RAM + first as u16, kept_colours)]
    {
        call.rules.memory.copy(to, from, CELLS - first);
    }
    Ok(())
}

/// The line that has been printed and is not yet shown.
struct Line<'l, 'c, 'a> {
    call: &'l mut DriverCall<'c, 'a>,
    windows: &'l Windows,
    width: usize,
    glyphs: Vec<u8>,
    colours: Vec<u8>,
    ink: u8,
}

impl<'l, 'c, 'a> Line<'l, 'c, 'a> {
    /// Takes it from the interpreter's memory, and puts it back after `work`.
    fn with(
        windows: &'l Windows,
        call: &'l mut DriverCall<'c, 'a>,
        work: impl FnOnce(&mut Self) -> Driven<()>,
    ) -> Driven<()> {
        let glyphs_at = call.address("line")?;
        let colours_at = call.address("line_inks")?;
        let length = read(call, "line_length")?;
        let stored = |address: u16| call.rules.memory.bytes()[address.into()..][..length].to_vec();
        let glyphs = stored(glyphs_at);
        let colours = stored(colours_at);
        let width = if windows.are_framed() { read(call, "line_width")? } else { COLUMNS };
        let mut line = Self { windows, width, glyphs, colours, ink: read(call, "ink")? as u8, call };
        work(&mut line)?;
        line.call.rules.memory.write(glyphs_at, &line.glyphs);
        line.call.rules.memory.write(colours_at, &line.colours);
        line.call.write("line_length", Range::BYTE, line.glyphs.len() as i64)
    }

    fn add(&mut self, glyphs: &[u8]) -> Driven<()> {
        for glyph in glyphs {
            self.glyphs.push(*glyph);
            self.colours.push(self.ink);
            if let Some(gap) = first_break(&self.glyphs, self.width) {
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
        let (area, margin) = current_area(self.windows, call)?;
        if read(call, "area_pauses")? != 0 && read(call, "lines_printed")? >= area.rows.len() {
            call.call("page_turn", &[])?;
        }
        let printed = read(call, "lines_printed")?;
        call.write("lines_printed", Range::BYTE, printed as i64 + 1)?;
        let mut rows = area.rows.clone();
        let row = printed.checked_sub(read(call, "lines_skipped")?).and_then(|line| rows.nth(line));
        let looks = self.glyphs.drain(..gap.end).zip(self.colours.drain(..gap.end));
        if let Some(row) = row {
            for (column, (glyph, colour)) in looks.take(gap.start).enumerate() {
                screen::put(&mut call.rules.memory, row * COLUMNS + margin + column, Look { glyph, colour });
            }
        }
        Ok(())
    }
}
