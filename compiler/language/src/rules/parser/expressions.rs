//! Reads expressions and types.

use super::{Parsed, Parser};
use crate::rules::syntax::{Expr, Type};

/// From the loosest to the tightest.
const INFIX_SIGNS: [&[&str]; 9] = [
    &["||"],
    &["&&"],
    &["==", "!=", "<", "<=", ">", ">="],
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

impl<'a> Parser<'a> {
    pub(super) fn expr(&mut self) -> Parsed<Expr<'a>> {
        self.infix(0)
    }

    fn infix(&mut self, level: usize) -> Parsed<Expr<'a>> {
        let Some(signs) = INFIX_SIGNS.get(level) else { return self.conversion() };
        let mut left = self.infix(level + 1)?;
        while let Some(sign) = self.accept_any(signs) {
            left = Expr::Infix(left.into(), sign, self.infix(level + 1)?.into());
        }
        Ok(left)
    }

    fn conversion(&mut self) -> Parsed<Expr<'a>> {
        let mut value = self.prefix()?;
        while let Some(name) = self.after("as", Self::name)? {
            value = Expr::As(value.into(), name);
        }
        Ok(value)
    }

    fn prefix(&mut self) -> Parsed<Expr<'a>> {
        if let Some(sign) = self.accept_any(&["-", "!", "&"]) {
            return Ok(Expr::Prefix(sign, self.prefix()?.into()));
        }
        let mut value = self.operand()?;
        loop {
            if let Some(field) = self.after(".", Self::name)? {
                value = Expr::Field(value.into(), field);
            } else if let Some(index) = self.after("[", Self::expr)? {
                self.expect("]")?;
                value = Expr::Index(value.into(), index.into());
            } else {
                return Ok(value);
            }
        }
    }

    fn operand(&mut self) -> Parsed<Expr<'a>> {
        if let Some(number) = self.tokens[self.position].number {
            self.position += 1;
            return Ok(Expr::Number(number));
        }
        if let Some(inner) = self.after("(", Self::expr)? {
            self.expect(")")?;
            return Ok(inner);
        }
        if let Some(condition) = self.after("if", Self::expr)? {
            let then = self.in_braces()?;
            self.expect("else")?;
            let otherwise = if self.peek() == "if" { self.operand()? } else { self.in_braces()? };
            return Ok(Expr::If {
                condition: condition.into(),
                then: then.into(),
                otherwise: otherwise.into(),
            });
        }
        let name = self.name()?;
        if self.peek() == "(" {
            return Ok(Expr::Call(name, self.bracketed(["(", ")"], Self::expr)?));
        }
        Ok(Expr::Name(name))
    }

    fn in_braces(&mut self) -> Parsed<Expr<'a>> {
        self.expect("{")?;
        let value = self.expr()?;
        self.expect("}")?;
        Ok(value)
    }

    pub(super) fn written_type(&mut self) -> Parsed<Type<'a>> {
        if let Some(target) = self.after("&", Self::written_type)? {
            return Ok(Type::Reference(target.into()));
        }
        if let Some(entry) = self.after("list", Self::written_type)? {
            return Ok(Type::List(entry.into()));
        }
        if let Some(entry) = self.after("[", Self::written_type)? {
            self.expect(";")?;
            let index = self.written_type()?;
            self.expect("]")?;
            return Ok(Type::Array { entry: entry.into(), index: index.into() });
        }
        let first = self.expr()?;
        let plain = match (first, self.after("..", Self::expr)?) {
            (low, Some(high)) => Type::Range(low, high),
            (Expr::Name(name), None) => Type::Named(name),
            (length, None) => Type::Length(length),
        };
        Ok(if self.accept("?") { Type::Optional(plain.into()) } else { plain })
    }
}
