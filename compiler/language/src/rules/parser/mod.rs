//! Reads the tokens of a rule file as items. Each neighbouring module reads the part that it is named for.

mod expressions;
mod items;
mod statements;

use super::lexer::{Token, tokens};
use super::syntax::Item;
use super::{Error, File, Site};

type Parsed<T> = Result<T, Error>;

pub fn parse(file: File<'_>) -> Parsed<Vec<Item<'_>>> {
    let mut parser = Parser { tokens: tokens(file)?, position: 0 };
    let mut items = Vec::new();
    while !parser.peek().is_empty() {
        items.push(parser.item()?);
    }
    Ok(items)
}

struct Parser<'a> {
    /// The last is the end of the file, and is never passed.
    tokens: Vec<Token<'a>>,
    position: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a str {
        self.tokens[self.position].text
    }

    fn site(&self) -> Site<'a> {
        self.tokens[self.position].site
    }

    /// Passes the next token if it is `text`.
    fn accept(&mut self, text: &str) -> bool {
        self.accept_any(&[text]).is_some()
    }

    fn accept_any(&mut self, texts: &[&str]) -> Option<&'a str> {
        let next = Some(self.peek()).filter(|next| texts.contains(next))?;
        self.position += 1;
        Some(next)
    }

    fn unexpected(&self, wanted: &str) -> Error {
        self.site().error(format!("expected {wanted}, not `{}`", self.peek()))
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.accept(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    fn name(&mut self) -> Parsed<&'a str> {
        let name = self.peek();
        if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
            return Err(self.unexpected("a name"));
        }
        self.position += 1;
        Ok(name)
    }

    /// What `read` gives, if `opening` comes next.
    fn after<T>(&mut self, opening: &str, read: fn(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        if self.accept(opening) { read(self).map(Some) } else { Ok(None) }
    }

    /// One or more, with commas between them.
    fn several<T>(&mut self, read: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut entries = vec![read(self)?];
        while self.accept(",") {
            entries.push(read(self)?);
        }
        Ok(entries)
    }

    /// Any number between two brackets. A comma may follow the last.
    fn bracketed<T>(&mut self, [open, close]: [&str; 2], read: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.expect(open)?;
        let mut entries = Vec::new();
        while !self.accept(close) {
            entries.push(read(self)?);
            if self.peek() != close {
                self.expect(",")?;
            }
        }
        Ok(entries)
    }
}
