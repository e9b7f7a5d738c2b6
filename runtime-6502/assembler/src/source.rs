//! One file's worth of code and data: read from text, or built from typed pieces.

use std::sync::Arc;

use crate::code::{self, Code, Statement};
use crate::expr::{Expr, Name};
use crate::{Error, parser};

/// The comment that marks a `.proc` as cold: see [`Source::cold_procedure`].
pub const COLD_MARK: &str = "; cold";

/// Copies share their contents, so a source that is kept is parsed only once.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) name: Name,
    /// `None` if it was built.
    written: Option<Arc<str>>,
    pub(crate) lines: Arc<Vec<Line>>,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub number: usize,
    pub directive: Directive,
}

/// What a line says, before any constant is known.
#[derive(Clone, Debug)]
pub enum Directive {
    Statement(Statement),
    Constant(Name, Expr),
    Segment(Name),
    Proc {
        name: Name,
        is_cold: bool,
    },
    EndProc,
    /// The rest come only from text.
    Reserve(Expr),
    Assert {
        test: Expr,
        message: String,
    },
    If {
        test: Expr,
        then: Vec<Line>,
        otherwise: Vec<Line>,
    },
    Repeat {
        count: Expr,
        counter: Option<Name>,
        body: Vec<Line>,
    },
    /// Text that could not be read. It is reported when the source is linked.
    Fault(String),
}

impl Source {
    /// From assembly text. `name` stands in messages and listings.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let text = text.into();
        let lines = Arc::new(parser::parse(&text));
        Self { name: name.into().into(), written: Some(text.into()), lines }
    }

    /// An empty source to add pieces to. They go into `CODE` until another segment is named.
    pub fn named(name: impl AsRef<str>) -> Self {
        let mut source = Self { name: name.as_ref().into(), written: None, lines: Arc::default() };
        source.segment("CODE");
        source
    }

    /// Where the following pieces go.
    pub fn segment(&mut self, name: &str) -> &mut Self {
        self.push(Directive::Segment(name.into()))
    }

    /// `name = value`. The value may be a label, which then has a second name.
    pub fn constant(&mut self, name: impl AsRef<str>, value: impl Into<Expr>) -> &mut Self {
        self.push(Directive::Constant(name.as_ref().into(), value.into()))
    }

    pub fn constants<N: AsRef<str>, V: Into<Expr>>(
        &mut self,
        constants: impl IntoIterator<Item = (N, V)>,
    ) -> &mut Self {
        constants.into_iter().fold(self, |source, (name, value)| source.constant(name, value))
    }

    /// `size` bytes of working memory, or of zeros in a segment that is loaded.
    pub fn variable(&mut self, name: impl AsRef<str>, size: usize) -> &mut Self {
        self.data(name, Statement::Reserve(size))
    }

    /// Code must not run off its end, since pieces are dropped and moved one by one.
    pub fn procedure(&mut self, name: impl AsRef<str>, code: impl Into<Code>) -> &mut Self {
        self.any_procedure(name.as_ref(), code.into(), false)
    }

    /// A procedure that is no part of a turn, so that the linker may make it slower to save bytes.
    pub fn cold_procedure(&mut self, name: impl AsRef<str>, code: impl Into<Code>) -> &mut Self {
        self.any_procedure(name.as_ref(), code.into(), true)
    }

    /// A record of any shape, such as `code![bytes([3]), words(["first", "second"])]`.
    pub fn data(&mut self, name: impl AsRef<str>, data: impl Into<Code>) -> &mut Self {
        self.push(Directive::Statement(code::label(name))).statements(data.into())
    }

    pub fn byte_table(
        &mut self,
        name: impl AsRef<str>,
        values: impl IntoIterator<Item: Into<Expr>>,
    ) -> &mut Self {
        self.data(name, code::bytes(values))
    }

    pub fn word_table(
        &mut self,
        name: impl AsRef<str>,
        values: impl IntoIterator<Item: Into<Expr>>,
    ) -> &mut Self {
        self.data(name, code::words(values))
    }

    /// 16-bit values as the tables `NAME_low` and `NAME_high`.
    pub fn split_table(
        &mut self,
        name: impl AsRef<str>,
        values: impl IntoIterator<Item: Into<Expr>>,
    ) -> &mut Self {
        let name = name.as_ref();
        let values: Vec<Expr> = values.into_iter().map(Into::into).collect();
        self.byte_table(format!("{name}_low"), values.iter().map(Expr::low));
        self.byte_table(format!("{name}_high"), values.iter().map(Expr::high))
    }

    /// As ca65 reads it.
    pub fn text(&self) -> String {
        let mut text = self.written.as_deref().unwrap_or_default().to_owned();
        let written_lines = text.lines().count();
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        for line in self.lines.iter().filter(|line| line.number > written_lines) {
            text += &match &line.directive {
                Directive::Statement(statement) => format!("{statement}\n"),
                Directive::Constant(name, value) => format!("{name} = {value}\n"),
                Directive::Segment(name) => format!(".segment \"{name}\"\n"),
                Directive::Proc { name, is_cold: true } => format!(".proc {name} {COLD_MARK}\n"),
                Directive::Proc { name, is_cold: false } => format!(".proc {name}\n"),
                Directive::EndProc => ".endproc\n".to_owned(),
                _ => unreachable!("only text has such lines"),
            };
        }
        text
    }

    pub(crate) fn error(&self, line: usize, message: impl Into<String>) -> Error {
        Error::Source { file: self.name.to_string(), line, message: message.into() }
    }

    fn any_procedure(&mut self, name: &str, code: Code, is_cold: bool) -> &mut Self {
        self.push(Directive::Proc { name: name.into(), is_cold }).statements(code).push(Directive::EndProc)
    }

    fn statements(&mut self, code: Code) -> &mut Self {
        code.0.into_iter().map(Directive::Statement).fold(self, Self::push)
    }

    /// What is added to a source from text comes after that text.
    fn push(&mut self, directive: Directive) -> &mut Self {
        let written_lines = self.written.as_ref().map_or(0, |text| text.lines().count());
        let lines = Arc::make_mut(&mut self.lines);
        let number = lines.last().map_or(0, |line| line.number).max(written_lines) + 1;
        lines.push(Line { number, directive });
        self
    }
}
