//! Reads assembly text into directives. Nothing here depends on any other source.

use std::sync::Arc;

use crate::code::Statement;
use crate::expr::Expr;
use crate::instruction::{Instruction, Operand};
use crate::lexer::Token::{self, Number, Sign, Text, Word};
use crate::lexer::tokens;
use crate::opcodes::{Mnemonic, Mode};
use crate::source::{COLD_MARK, Directive, Line};

const MAX_NESTING: usize = 16;
/// Bounds the depth of an expression, and so the recursion over it.
const MAX_TOKENS: usize = 200;

/// With ca65's precedence, loosest binding first.
const BINARY: [&[&str]; 5] = [
    &["||"],
    &["&&"],
    &["=", "<>", "<", ">", "<=", ">="],
    &["+", "-", "|"],
    &["*", "/", "&", "^", "<<", ">>"],
];

/// Text with a fault gives that fault as its only line.
pub fn parse(text: &str) -> Vec<Line> {
    let mut parser = Parser { rest: text.lines(), number: 0 };
    match parser.block(&[], 0) {
        Ok(block) => block.lines,
        Err(message) => vec![Line { number: parser.number, directive: Directive::Fault(message) }],
    }
}

struct Parser<'a> {
    rest: std::str::Lines<'a>,
    /// Of the line last read, or of the one at fault.
    number: usize,
}

struct Block<'a> {
    lines: Vec<Line>,
    /// `None` at the end of the text.
    closed_by: Option<&'a str>,
}

impl<'a> Parser<'a> {
    /// Reads up to the first of `closers`.
    fn block(&mut self, closers: &[&str], depth: usize) -> Result<Block<'a>, String> {
        if depth > MAX_NESTING {
            return Err("`.if` and `.repeat` nest too deep".into());
        }
        let mut lines = Vec::new();
        while let Some(text) = self.rest.next() {
            self.number += 1;
            let number = self.number;
            let tokens = tokens(text)?;
            let mut tokens = tokens.as_slice();
            if let [Word(name), Sign(":"), rest @ ..] = tokens {
                let directive = Directive::Statement(Statement::Label((*name).into()));
                lines.push(Line { number, directive });
                tokens = rest;
            }
            let directive = match tokens {
                [] => continue,
                [Word(word)] if closers.contains(word) => return Ok(Block { lines, closed_by: Some(word) }),
                [Word(".if"), test @ ..] => self.condition(test, depth)?,
                [Word(".repeat"), arguments @ ..] => self.repeat(arguments, depth)?,
                _ => directive(tokens, text)?,
            };
            lines.push(Line { number, directive });
        }
        Ok(Block { lines, closed_by: None })
    }

    /// The body of the `opener` that was just read.
    fn body(&mut self, opener: &str, closers: &[&str], depth: usize) -> Result<Block<'a>, String> {
        let start = self.number;
        let block = self.block(closers, depth + 1)?;
        if block.closed_by.is_none() {
            self.number = start;
            return Err(format!("this `{opener}` has no `{}`", closers[0]));
        }
        Ok(block)
    }

    fn condition(&mut self, test: &[Token], depth: usize) -> Result<Directive, String> {
        let test = expression(test)?;
        let then = self.body(".if", &[".endif", ".else"], depth)?;
        let otherwise = match then.closed_by {
            Some(".else") => self.body(".else", &[".endif"], depth)?.lines,
            _ => Vec::new(),
        };
        Ok(Directive::If { test, then: then.lines, otherwise })
    }

    fn repeat(&mut self, arguments: &[Token], depth: usize) -> Result<Directive, String> {
        let (count, counter) = match arguments {
            [count @ .., Sign(","), Word(counter)] => (count, Some((*counter).into())),
            count => (count, None),
        };
        let count = expression(count)?;
        let body = self.body(".repeat", &[".endrepeat"], depth)?.lines;
        Ok(Directive::Repeat { count, counter, body })
    }
}

fn directive(tokens: &[Token], text: &str) -> Result<Directive, String> {
    Ok(match tokens {
        [Word(name), Sign("="), value @ ..] => Directive::Constant((*name).into(), expression(value)?),
        [Word(".segment"), Text(name)] => Directive::Segment((*name).into()),
        [Word(".proc"), Word(name)] => {
            Directive::Proc { name: (*name).into(), is_cold: text.trim_end().ends_with(COLD_MARK) }
        }
        [Word(".endproc")] => Directive::EndProc,
        [Word(".assert"), test @ .., _, Word("error"), _, Text(message)] => {
            Directive::Assert { test: expression(test)?, message: (*message).to_owned() }
        }
        [Word(".res"), count @ ..] => Directive::Reserve(expression(count)?),
        [Word(".byte"), values @ ..] => Directive::Statement(Statement::Bytes(list(values, true)?)),
        [Word(".word"), values @ ..] => Directive::Statement(Statement::Words(list(values, false)?)),
        [Word(name), operand @ ..] => {
            Directive::Statement(Statement::Instruction(instruction(name, operand)?))
        }
        _ => return Err("expected a label, an instruction or a directive".into()),
    })
}

fn list(tokens: &[Token], takes_strings: bool) -> Result<Vec<Expr>, String> {
    let mut values = Vec::new();
    for item in tokens.split(|token| *token == Sign(",")) {
        match item {
            [Text(text)] if takes_strings => values.extend(text.bytes().map(Expr::from)),
            _ => values.push(expression(item)?),
        }
    }
    Ok(values)
}

fn instruction(name: &str, tokens: &[Token]) -> Result<Instruction, String> {
    let mnemonic = Mnemonic::named(name).ok_or_else(|| format!("`{name}` is unknown, or out of place"))?;
    let (mode, value) = match tokens {
        [] | [Word("a" | "A")] => return Ok(Instruction::implied(mnemonic)),
        [Sign("#"), value @ ..] => (Mode::Immediate, value),
        [Sign("("), pointer @ .., Sign(","), Word("x" | "X"), Sign(")")] => (Mode::IndirectX, pointer),
        [Sign("("), pointer @ .., Sign(")"), Sign(","), Word("y" | "Y")] => (Mode::IndirectY, pointer),
        [Sign("("), pointer @ .., Sign(")")] => (Mode::Indirect, pointer),
        [address @ .., Sign(","), Word("x" | "X")] => (Mode::AbsoluteX, address),
        [address @ .., Sign(","), Word("y" | "Y")] => (Mode::AbsoluteY, address),
        address => (Mode::Absolute, address),
    };
    Ok(Instruction::new(mnemonic, Operand { mode, value: expression(value)? }))
}

/// Reads all of `tokens`.
fn expression(mut tokens: &[Token]) -> Result<Expr, String> {
    if tokens.len() > MAX_TOKENS {
        return Err(format!("an expression may have {MAX_TOKENS} parts at most"));
    }
    let expr = binary(&mut tokens, 0)?;
    if tokens.is_empty() { Ok(expr) } else { Err("expected an operator".into()) }
}

fn take(tokens: &mut &[Token], signs: &[&str]) -> Option<&'static str> {
    match tokens {
        [Sign(sign), rest @ ..] if signs.contains(sign) => {
            *tokens = rest;
            Some(sign)
        }
        _ => None,
    }
}

fn binary(tokens: &mut &[Token], level: usize) -> Result<Expr, String> {
    let Some(signs) = BINARY.get(level) else { return operand(tokens) };
    let mut left = binary(tokens, level + 1)?;
    while let Some(sign) = take(tokens, signs) {
        left = Expr::Binary(sign, Arc::new([left, binary(tokens, level + 1)?]));
    }
    Ok(left)
}

fn operand(tokens: &mut &[Token]) -> Result<Expr, String> {
    if let Some(sign) = take(tokens, &["<", ">", "-", "~"]) {
        return Ok(Expr::Unary(sign, Arc::new(operand(tokens)?)));
    }
    if take(tokens, &["("]).is_some() {
        let inner = binary(tokens, 0)?;
        take(tokens, &[")"]).ok_or("expected `)`")?;
        return Ok(inner);
    }
    match tokens.split_off_first() {
        Some(Number(value)) => Ok(Expr::Number(*value)),
        Some(Word(name)) => Ok(Expr::from(*name)),
        _ => Err("expected a number or a name".into()),
    }
}
