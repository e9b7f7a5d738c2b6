//! Reads what stands at the top of a file: constants, types, variables and functions.

use super::{Parsed, Parser};
use crate::rules::program::{FunctionKind, Storage};
use crate::rules::syntax::{Definition, Field, Function, Item, Parameter, Type, Variable};

const MODIFIERS: [&str; 7] = ["given", "zeropage", "fast", "rare", "entry", "driver", "assembly"];
const KEYWORDS: [&str; 13] = [
    "const", "address", "type", "id", "enum", "record", "table", "saved", "setting", "scratch", "external",
    "fn", "event",
];

impl<'a> Parser<'a> {
    pub(super) fn item(&mut self) -> Parsed<Item<'a>> {
        let site = self.site();
        let modifiers = Vec::from_iter(std::iter::from_fn(|| self.accept_any(&MODIFIERS)));
        let keyword = self.accept_any(&KEYWORDS).ok_or_else(|| self.unexpected("a declaration"))?;
        let name = self.name()?;
        let definition = match (modifiers.as_slice(), keyword) {
            ([], "const") => self.expect("=").and_then(|()| self.expr()).map(Definition::Constant)?,
            (["given"], "const") => Definition::GivenConstant(self.after(":", Self::written_type)?),
            (["given"], "address") => Definition::GivenAddress(self.type_after(":")?),
            ([], "type") => Definition::Alias(self.type_after("=")?),
            ([], "id") => {
                Definition::Id { values: self.type_after("=")?, step: self.after("step", Self::expr)? }
            }
            ([], "enum") => Definition::Enum {
                step: self.after("step", Self::expr)?,
                members: self.bracketed(["{", "}"], Self::name)?,
            },
            ([], "event") => Definition::Event,
            ([], "record") => Definition::Record(self.bracketed(["{", "}"], Self::field)?),
            ([], "table") => self.variable(Storage::Table(Vec::new()), &modifiers)?,
            (["given"], "table") => self.variable(Storage::GivenTable, &modifiers)?,
            ([] | ["zeropage"], "saved") => self.variable(Storage::Saved, &modifiers)?,
            ([] | ["zeropage"], "setting") => self.variable(Storage::Setting, &modifiers)?,
            ([] | ["zeropage"], "scratch") => self.variable(Storage::Scratch, &modifiers)?,
            ([] | ["zeropage"], "external") => self.variable(Storage::External, &modifiers)?,
            (
                []
                | ["fast" | "rare"]
                | ["fast" | "rare", "entry" | "assembly"]
                | ["entry" | "assembly" | "driver"],
                "fn",
            ) => Definition::Function(self.function(&modifiers)?),
            _ => return Err(site.error(format!("`{} {keyword}` declares nothing", modifiers.join(" ")))),
        };
        if !matches!(keyword, "enum" | "record" | "fn") {
            self.expect(";")?;
        }
        Ok(Item { name, site, definition })
    }

    fn type_after(&mut self, sign: &str) -> Parsed<Type<'a>> {
        self.expect(sign)?;
        self.written_type()
    }

    fn field(&mut self) -> Parsed<Field<'a>> {
        Ok(Field { name: self.name()?, holds: self.type_after(":")? })
    }

    fn variable(&mut self, storage: Storage, modifiers: &[&str]) -> Parsed<Definition<'a>> {
        self.expect(":")?;
        let is_split = self.accept("split");
        let holds = self.written_type()?;
        let cache = self.after("cached", |parser| parser.expect("in").and_then(|()| parser.name()))?;
        let mut values = Vec::new();
        if matches!(storage, Storage::Table(_)) {
            self.expect("=")?;
            values = self.bracketed(["[", "]"], Self::expr)?;
        }
        let is_in_zero_page = modifiers.contains(&"zeropage");
        Ok(Definition::Variable(Variable { storage, is_in_zero_page, is_split, holds, cache, values }))
    }

    fn parameter(&mut self) -> Parsed<Parameter<'a>> {
        let Field { name, holds } = self.field()?;
        self.passed(name, holds)
    }

    fn result(&mut self) -> Parsed<Parameter<'a>> {
        let holds = self.written_type()?;
        self.passed("", holds)
    }

    fn passed(&mut self, name: &'a str, holds: Type<'a>) -> Parsed<Parameter<'a>> {
        let passing = self.after("in", Self::name)?;
        let passing_when_wide = if passing.is_some() { self.after("or", Self::name)? } else { None };
        Ok(Parameter { name, holds, passing, passing_when_wide })
    }

    fn function(&mut self, modifiers: &[&str]) -> Parsed<Function<'a>> {
        let kind = match modifiers.last() {
            Some(&"driver") => FunctionKind::Driver,
            Some(&"assembly") => FunctionKind::RuleInAssembly,
            _ => FunctionKind::Rule,
        };
        let parameters = self.bracketed(["(", ")"], Self::parameter)?;
        let result = self.after("->", Self::result)?;
        let keeps = self.after("keeps", |parser| parser.several(Self::name))?.unwrap_or_default();
        let catches_leave = self.after("catches", |parser| parser.expect("leave"))?.is_some();
        let answers = self.after("on", Self::name)?;
        let body = match kind {
            FunctionKind::Driver => self.expect(";").map(|()| Vec::new())?,
            _ => self.block()?,
        };
        Ok(Function {
            kind,
            has_convention: kind != FunctionKind::Rule || modifiers.contains(&"entry"),
            is_fast: modifiers.contains(&"fast"),
            is_rare: modifiers.contains(&"rare"),
            catches_leave,
            parameters,
            result,
            keeps,
            answers,
            body,
        })
    }
}
