//! Gathers the lines of all sources into pieces and symbols.
//!
//! It carries out `.if` and `.repeat`, and gives each local label a name of its own.

use crate::code::Statement;
use crate::expr::{Expr, Name};
use crate::program::{Item, Origin, Piece};
use crate::source::{Directive, Line};
use crate::symbols::{Symbol, Symbols};
use crate::{Error, Source};

/// So that nested `.repeat`s cannot run for ever.
const MAX_REPEATED_LINES: usize = 1_000_000;

pub struct Gathered {
    pub pieces: Vec<Piece>,
    pub symbols: Symbols,
}

pub fn gather(sources: &[Source]) -> Result<Gathered, Error> {
    let mut gatherer = Gatherer { segment: "CODE".into(), ..Gatherer::default() };
    for (number, source) in sources.iter().enumerate() {
        gatherer.source = number;
        gatherer.block(&source.lines).map_err(|message| source.error(gatherer.line, message))?;
        if let Some(start) = gatherer.open_proc {
            return Err(source.error(start, "this `.proc` has no `.endproc`"));
        }
    }
    Ok(Gathered { pieces: gatherer.pieces, symbols: gatherer.symbols })
}

#[derive(Default)]
struct Gatherer {
    pieces: Vec<Piece>,
    symbols: Symbols,
    source: usize,
    line: usize,
    segment: Name,
    /// The line on which it starts.
    open_proc: Option<usize>,
    piece_is_open: bool,
    /// Of the enclosing `.repeat`s, each with its round.
    counters: Vec<(Option<Name>, u16)>,
    lines_repeated: usize,
}

impl Gatherer {
    fn block(&mut self, lines: &[Line]) -> Result<(), String> {
        if !self.counters.is_empty() {
            self.lines_repeated += lines.len() + 1;
        }
        if self.lines_repeated > MAX_REPEATED_LINES {
            return Err("`.repeat` makes too many lines".into());
        }
        lines.iter().try_for_each(|line| {
            self.line = line.number;
            self.directive(&line.directive)
        })
    }

    fn directive(&mut self, directive: &Directive) -> Result<(), String> {
        match directive {
            Directive::Statement(Statement::Label(name)) => self.label(name, false)?,
            Directive::Statement(statement) => {
                let mut statement = statement.clone();
                statement.expressions_mut().iter_mut().for_each(|expr| self.resolve(expr));
                self.push(statement)?;
            }
            Directive::Constant(name, value) => {
                let value = self.resolved(value);
                self.symbols.define(name.clone(), Symbol::Constant(value))?;
            }
            Directive::Segment(name) if self.open_proc.is_none() => {
                self.segment = name.clone();
                self.piece_is_open = false;
            }
            Directive::Proc { name, is_cold } if self.open_proc.is_none() => {
                self.label(name, *is_cold)?;
                self.open_proc = Some(self.line);
            }
            Directive::EndProc if self.open_proc.is_some() => {
                self.open_proc = None;
                self.piece_is_open = false;
            }
            Directive::Segment(_) | Directive::Proc { .. } => return Err("a `.proc` is still open".into()),
            Directive::EndProc => return Err("no `.proc` is open".into()),
            Directive::Reserve(count) => self.push(Statement::Reserve(self.count(count)?.into()))?,
            Directive::Assert { test, message } => {
                if self.constant(test)? == 0 {
                    return Err(message.clone());
                }
            }
            Directive::If { test, then, otherwise } => {
                self.block(if self.constant(test)? != 0 { then } else { otherwise })?;
            }
            Directive::Repeat { count, counter, body } => {
                for round in 0..self.count(count)? {
                    self.counters.push((counter.clone(), round));
                    self.block(body)?;
                    self.counters.pop();
                }
            }
            Directive::Fault(message) => return Err(message.clone()),
        }
        Ok(())
    }

    fn label(&mut self, name: &Name, is_cold: bool) -> Result<(), String> {
        if !name.starts_with('@') {
            if self.open_proc.is_some() {
                return Err(format!("a label inside a `.proc` is local: write `@{name}`"));
            }
            let segment = self.segment.clone();
            let source = self.source;
            self.pieces.push(Piece { name: name.clone(), segment, source, is_cold, items: Vec::new() });
            self.piece_is_open = true;
        }
        let name = self.qualified(name).unwrap_or_else(|| name.clone());
        self.push(Statement::Label(name.clone()))?;
        self.symbols.define(name, Symbol::Label { piece: self.pieces.len() - 1 })
    }

    fn push(&mut self, statement: Statement) -> Result<(), String> {
        let piece = self.pieces.last_mut().filter(|_| self.piece_is_open);
        let piece = piece.ok_or("code and data need a label or a `.proc` before them")?;
        let origin = Some(Origin { source: self.source, line: self.line });
        piece.items.push(Item { statement, origin });
        Ok(())
    }

    /// `@loop` in `print` is `print__loop`, a form that VICE's monitor also accepts.
    fn qualified(&self, name: &str) -> Option<Name> {
        let local = name.strip_prefix('@')?;
        Some([&self.pieces.last()?.name, "__", local].concat().into())
    }

    /// Fills in counters, and the full names of local labels.
    fn resolve(&self, expr: &mut Expr) {
        expr.substitute(
            &|name| match self.counters.iter().find(|(counter, _)| counter.as_ref() == Some(name)) {
                Some((_, round)) => Some(round.into()),
                None => self.qualified(name).map(Expr::Name),
            },
        );
    }

    fn resolved(&self, expr: &Expr) -> Expr {
        let mut expr = expr.clone();
        self.resolve(&mut expr);
        expr
    }

    fn constant(&self, expr: &Expr) -> Result<i64, String> {
        self.symbols.value(&self.resolved(expr), &|_| None)
    }

    fn count(&self, expr: &Expr) -> Result<u16, String> {
        let count = self.constant(expr)?;
        count.try_into().map_err(|_| format!("{count} is not a count from 0 to 65535"))
    }
}
