//! A reader who pages through paragraphs and the sheet, and checks the screen before each key.

use fastrand::Rng;
use rpg64_language::diagnostics::Diagnostic;
use rpg64_runtime::memory::SCREEN;

use super::menu::STOP;
use super::pages::{BODY_LINES, Lines, Page, wrap};
use super::party::Party;
use super::session::{RETURN, Session};
use crate::features::menu::lines::COLUMNS;
use crate::features::stats::book::Act;
use crate::features::story::Story;
use crate::features::story::texts::Atom;

const BAG_PAGE: usize = 9;

/// Why a reading ends early.
pub enum Break {
    Failure(Diagnostic),
    /// It has used up its keys.
    Enough,
}

impl From<Diagnostic> for Break {
    fn from(failure: Diagnostic) -> Self {
        Self::Failure(failure)
    }
}

pub type Reading<T = ()> = Result<T, Break>;

pub struct Reader<'a, 'b> {
    pub story: &'a Story,
    pub session: &'b mut Session<'a>,
    pub party: &'b mut Party<'a>,
    pub rng: &'b mut Rng,
    pub page: Page,
    /// The last paragraph did not wait for a key.
    pub is_unread: bool,
    pub keys_left: usize,
    /// Whether to try the keys of the sheet, which can take gear off.
    pub is_curious: bool,
}

impl Reader<'_, '_> {
    /// The machine is waiting for a key by now.
    pub fn compare(&mut self) -> Reading {
        let machine = &self.session.machine;
        for (row, expected) in self.page.rows().enumerate() {
            let actual = &machine.c64.ram()[usize::from(SCREEN) + row * COLUMNS..][..COLUMNS];
            if expected != actual {
                machine.expect(&format!("row {row} of the screen"), &expected[..], actual)?;
            }
        }
        Ok(self.party.state().compare(machine)?)
    }

    pub fn footer(&self, word: &str) -> Lines {
        let menu = &self.session.menu;
        let key_name =
            |atom| if let Atom::Key(label) = atom { menu.key_name(menu.key_at(label)) } else { Vec::new() };
        wrap(&self.story.filled(self.story.words[word], &key_name))
    }

    pub fn key(&mut self, code: u8) -> Reading {
        self.compare()?;
        if self.keys_left == 0 {
            self.session.press(STOP)?;
            return Err(Break::Enough);
        }
        self.keys_left -= 1;
        Ok(self.session.type_key(code)?)
    }

    /// Now and then looks at the sheet first, or presses a key that does nothing.
    pub fn dialogue_key(&mut self, code: u8) -> Reading {
        let sheet_key = self.session.menu.key_at("sheet_key");
        match self.rng.u8(..24) {
            0 if self.is_curious && !matches!(sheet_key, b' ' | RETURN | b'1'..=b'9') => {
                self.key(sheet_key)?;
                let dialogue = self.page.clone();
                self.sheet("sheet_keys")?;
                self.page = dialogue;
            }
            1 if sheet_key != b'0' => self.key(b'0')?,
            _ => {}
        }
        self.key(code)
    }

    pub fn print(&mut self, text: &[u8]) -> Reading {
        for line in wrap(text) {
            if self.page.body.len() == BODY_LINES {
                self.key(b' ')?;
                self.page.body.clear();
            }
            self.page.body.push(line);
        }
        Ok(())
    }

    /// A page that has been read is cleared if it has more than `keep_lines`.
    pub fn start_paragraph(&mut self, keep_lines: usize) -> Reading {
        if !self.is_unread && self.page.body.len() > keep_lines {
            self.page.body.clear();
        }
        if self.page.body.is_empty() { Ok(()) } else { self.print(&[]) }
    }

    pub fn finish_paragraph(&mut self) -> Reading {
        let key = [b' ', RETURN][self.rng.usize(..2)];
        if std::mem::take(&mut self.is_unread) { self.dialogue_key(key) } else { Ok(()) }
    }

    /// Ends after the last page.
    pub fn sheet(&mut self, keys: &str) -> Reading {
        let (mut member, mut skipped) = (0, 0);
        loop {
            let (lines, members) = (self.story.sheet_lines(self.party, member)?, self.party.members());
            let body = lines.iter().skip(skipped).cloned().collect();
            self.page = Page { head: self.story.party_lines(self.party), body, foot: self.footer(keys) };
            let [left, right, bag] =
                ["left_key", "right_key", "bag_key"].map(|label| self.session.menu.key_at(label));
            let key = [left, right, bag, b'1' + self.rng.u8(..4), b' ', b' ', b' ']
                [self.rng.usize(if self.is_curious { 0..7 } else { 6..7 })];
            self.key(key)?;
            let slot = usize::from(key.wrapping_sub(b'1'));
            match key {
                b' ' | RETURN if skipped + BODY_LINES >= lines.len() => return Ok(()),
                b' ' | RETURN => skipped += BODY_LINES,
                _ if slot < self.story.view.slots.len() => _ = self.party.act(member, &Act::Unequip(slot))?,
                _ if key == bag => self.bag(member, None)?,
                _ if key == left || key == right => {
                    let step = if key == left { members.len() - 1 } else { 1 };
                    let place = members.iter().take_while(|who| **who != member).count();
                    (member, skipped) = (members[(place + step) % members.len()], 0);
                }
                _ => {}
            }
        }
    }

    /// With no item `wanted`, any may be tried.
    pub fn bag(&mut self, member: usize, wanted: Option<usize>) -> Reading {
        let held = Vec::from_iter((0..self.party.bag.len()).filter(|item| self.party.bag[*item] > 0));
        self.page.foot = self.footer("bag_keys");
        for listed in held.chunks(BAG_PAGE).chain(held.is_empty().then_some(&[][..])) {
            self.page.body = self.story.bag_lines(self.party, listed);
            let any = self.rng.choice(0..listed.len()).filter(|_| self.rng.u8(..4) > 0);
            if let Some(place) = wanted.map_or(any, |wanted| listed.iter().position(|item| *item == wanted)) {
                self.key(b'1' + place as u8)?;
                if self.party.act(member, &Act::UseItem(listed[place]))? {
                    return Ok(());
                }
                self.page.body.extend([vec![Vec::new()], wrap(&self.story.word("cannot_use"))].concat());
            }
            self.key(b' ')?;
        }
        Ok(())
    }
}
