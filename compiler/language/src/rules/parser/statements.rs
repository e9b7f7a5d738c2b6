//! Reads the bodies of functions.

use super::{Parsed, Parser};
use crate::rules::syntax::{Action, Arm, Block, For, Statement};

const COMPOUND: [&str; 5] = ["if", "match", "while", "loop", "for"];
const SIMPLE: [&str; 6] = ["let", "clear", "break", "continue", "return", "leave"];
const ASSIGNMENTS: [&str; 6] = ["=", "+=", "-=", "&=", "|=", "^="];

impl<'a> Parser<'a> {
    pub(super) fn block(&mut self) -> Parsed<Block<'a>> {
        self.expect("{")?;
        let mut statements = Vec::new();
        while !self.accept("}") {
            statements.push(self.statement()?);
        }
        Ok(statements)
    }

    fn statement(&mut self) -> Parsed<Statement<'a>> {
        let site = self.site();
        let action = match self.accept_any(&COMPOUND) {
            Some("if") => self.conditional()?,
            Some("match") => self.selection()?,
            Some("while") => Action::While { condition: Some(self.expr()?), body: self.block()? },
            Some("loop") => Action::While { condition: None, body: self.block()? },
            Some(_) => self.counted_loop()?,
            None => {
                let action = self.simple_action()?;
                self.expect(";")?;
                action
            }
        };
        Ok(Statement { site, action })
    }

    fn simple_action(&mut self) -> Parsed<Action<'a>> {
        Ok(match self.accept_any(&SIMPLE) {
            Some("let") => {
                let name = self.name()?;
                let holds = self.after(":", Self::written_type)?;
                self.expect("=")?;
                Action::Let { name, holds, value: self.expr()? }
            }
            Some("clear") if self.accept("saved") => Action::ClearSaved,
            Some("clear") => Action::Clear(self.expr()?),
            Some("break") => Action::Break,
            Some("continue") => Action::Continue,
            Some("return") if self.peek() == ";" => Action::Return(None),
            Some("return") => Action::Return(Some(self.expr()?)),
            Some(_) => Action::Leave,
            None => {
                let first = self.expr()?;
                let Some(sign) = self.accept_any(&ASSIGNMENTS) else { return Ok(Action::Call(first)) };
                let operator = sign.strip_suffix('=').filter(|operator| !operator.is_empty());
                Action::Assign { place: first, operator, value: self.expr()? }
            }
        })
    }

    fn conditional(&mut self) -> Parsed<Action<'a>> {
        let condition = self.expr()?;
        let then = self.block()?;
        let otherwise = self.after("else", |parser| match parser.peek() {
            "if" => Ok(vec![parser.statement()?]),
            _ => parser.block(),
        })?;
        Ok(Action::If { condition, then, otherwise: otherwise.unwrap_or_default() })
    }

    fn selection(&mut self) -> Parsed<Action<'a>> {
        let value = self.expr()?;
        self.expect("{")?;
        let mut arms = Vec::new();
        while !self.accept("}") {
            let values = if self.accept("_") { Vec::new() } else { self.several(Self::expr)? };
            let guard = self.after("if", Self::expr)?;
            self.expect("=>")?;
            let body = if self.peek() == "{" { self.block()? } else { vec![self.statement()?] };
            arms.push(Arm { values, guard, body });
        }
        Ok(Action::Match { value, arms })
    }

    fn counted_loop(&mut self) -> Parsed<Action<'a>> {
        let name = self.name()?;
        self.expect("in")?;
        Ok(Action::For(For {
            name,
            is_reversed: self.accept("reverse"),
            over: self.expr()?,
            highest: self.after("..", Self::expr)?,
            body: self.block()?,
        }))
    }
}
