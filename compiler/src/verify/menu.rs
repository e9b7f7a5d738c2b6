//! What the title screen must show after each key, and the lines that a game shows below its map.

use crate::assets::font::Look;
use crate::features::menu::Shell;
use crate::features::menu::keys::{ACTIONS, NAMED_KEYS};
use crate::features::menu::lines::{COLUMNS, Part, ROWS};

pub const STOP: u8 = 0x03;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// The title screen, or the end of a game.
    Menu,
    /// Waiting for the key of this action, or after the last for Y or N.
    Redefining(usize),
    Playing,
}

pub struct Menu<'a> {
    shell: &'a Shell,
    pub mode: Mode,
    pub screen: [[Look; COLUMNS]; ROWS],
    pub keys: Vec<u8>,
    old_keys: Vec<u8>,
}

/// What the runtime's variables hold, by their labels.
pub struct Values<'a> {
    pub name: &'a dyn Fn(&str) -> Vec<u8>,
    pub number: &'a dyn Fn(&str) -> i64,
}

/// SHIFT makes no difference to a letter or SPACE.
pub fn unshifted(code: u8) -> u8 {
    if matches!(code, 0xA0 | 0xC1..=0xDA) { code - 0x80 } else { code }
}

impl<'a> Menu<'a> {
    pub fn new(shell: &'a Shell) -> Self {
        let screen = [[shell.frame; COLUMNS]; ROWS];
        let mut menu =
            Self { shell, mode: Mode::Menu, screen, keys: shell.keys.clone(), old_keys: Vec::new() };
        menu.title();
        menu
    }

    /// Takes any PETSCII code but the SPACE and the X that leave the menu.
    pub fn press(&mut self, code: u8) {
        match (self.mode, unshifted(code)) {
            (Mode::Menu, b'R') => {
                self.old_keys = self.keys.clone();
                self.start_redefining();
            }
            (Mode::Redefining(_), STOP) => {
                self.keys = self.old_keys.clone();
                self.title();
            }
            (Mode::Redefining(action), key) if action < self.keys.len() => self.bind(action, key),
            (Mode::Redefining(_), b'N') => self.start_redefining(),
            (Mode::Redefining(_), b'Y') | (Mode::Playing, STOP) => self.title(),
            _ => {}
        }
    }

    pub fn clear(&mut self) {
        self.screen = std::array::from_fn(|row| [self.ink(row, b' '); COLUMNS]);
    }

    fn backdrop(&mut self) {
        self.clear();
        [0, ROWS - 1].into_iter().for_each(|row| self.screen[row].fill(self.shell.frame));
        for (cell, look) in (self.shell.parade_start()..).step_by(3).zip(&self.shell.parade) {
            self.screen[cell / COLUMNS][cell % COLUMNS] = *look;
        }
        self.show_plain("title");
    }

    fn title(&mut self) {
        self.mode = Mode::Menu;
        self.backdrop();
        (0..self.keys.len()).for_each(|action| self.show_for("key", action));
        ["start", "redefine", "quit"].into_iter().for_each(|name| self.show_plain(name));
    }

    fn start_redefining(&mut self) {
        self.mode = Mode::Redefining(0);
        self.backdrop();
        self.show_for("ask", 0);
    }

    fn bind(&mut self, action: usize, key: u8) {
        if self.keys[..action].contains(&key) {
            self.show_plain("key_taken");
        } else if (b' '..=b'_').contains(&key) || NAMED_KEYS.iter().any(|(_, code)| *code == key) {
            (self.keys[action], self.mode) = (key, Mode::Redefining(action + 1));
            self.show_for("key", action);
            self.erase("key_taken");
            if action + 1 < self.keys.len() {
                self.show_for("ask", action + 1)
            } else {
                self.show_plain("confirm")
            }
        }
    }

    fn ink(&self, row: usize, glyph: u8) -> Look {
        Look { glyph, colour: self.shell.title_ink(row) }
    }

    fn show_for(&mut self, prefix: &str, action: usize) {
        self.show_plain(&format!("{prefix}_{}", ACTIONS[action].0.to_lowercase()));
    }

    fn show_plain(&mut self, name: &str) {
        self.show(name, &Values { name: &|_| Vec::new(), number: &|_| 0 });
    }

    pub fn show(&mut self, name: &str, values: &Values) {
        for text in self.shell.texts.iter().filter(|text| text.name == name) {
            self.fill_row(text.row, &self.codes(name, values));
        }
    }

    pub fn codes(&self, name: &str, values: &Values) -> Vec<u8> {
        let parts = self.shell.texts.iter().filter(|text| text.name == name).flat_map(|text| &text.parts);
        let codes = parts.flat_map(|part| match *part {
            Part::Codes(ref codes) => codes.clone(),
            Part::Spaces(count) => vec![b' '; count],
            Part::Name(label) => (values.name)(label),
            Part::Phrase => (values.name)("phrase"),
            Part::Key(action) => self.key_name(self.keys[action]),
            Part::Number { label, signed: true } => format!("{:+}", (values.number)(label)).into_bytes(),
            Part::Number { label, .. } => (values.number)(label).to_string().into_bytes(),
        });
        codes.collect()
    }

    pub fn erase(&mut self, name: &str) {
        self.shell
            .texts
            .iter()
            .filter(|text| text.name == name)
            .for_each(|text| self.fill_row(text.row, &[]));
    }

    fn fill_row(&mut self, row: usize, codes: &[u8]) {
        self.screen[row] =
            std::array::from_fn(|column| self.ink(row, codes.get(column).copied().unwrap_or(b' ')));
    }

    /// The key that the runtime keeps at this label. Outside a crawl, those of the sheet and the bag are fixed.
    pub fn key_at(&self, label: &str) -> u8 {
        let is_named = |(name, _): &(&str, u8)| label == format!("{}_key", name.to_lowercase());
        let action = ACTIONS.iter().position(is_named).expect("the label is an action's");
        self.keys.get(action).copied().unwrap_or(ACTIONS[action].1)
    }

    pub fn key_name(&self, key: u8) -> Vec<u8> {
        match (NAMED_KEYS.iter().position(|(_, code)| *code == key), key) {
            (Some(named), _) => self.shell.key_names[named].clone(),
            (None, b'@' | b'['..=b'_') => vec![key - b'@'],
            (None, _) => vec![key],
        }
    }
}
