//! Checks names and types, and turns rule files into a [`Program`].
//!
//! A declaration is checked when it is first named, so files and items may come in any order. Each neighbouring
//! module adds the part of the checker that it is named for.

mod arithmetic;
mod declarations;
mod expressions;
mod functions;
mod loops;
mod places;
mod statements;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::parser::parse;
use super::program::{Expr, FunctionId, Kind, Program, VariableId};
use super::syntax::Item;
use super::types::{Scalar, Type};
use super::{Error, File, Site};
use crate::Range;
use functions::{Body, Signature};

type Checked<T> = Result<T, Error>;

/// `given` has the value of each `given const`.
pub fn check(files: &[File], given: &dyn Fn(&str) -> Option<i64>) -> Result<Program, Error> {
    let mut items = Vec::new();
    for file in files {
        items.extend(parse(*file)?);
    }
    let mut checker = Checker {
        given,
        items: FxHashMap::default(),
        in_order: &items,
        meanings: FxHashMap::default(),
        site: Site { file: "", line: 0 },
        body: Body::default(),
        program: Program::default(),
    };
    for item in &items {
        if let Some(other) = checker.items.insert(item.name, item) {
            let Site { file, line } = other.site;
            return Err(item.site.error(format!("`{}` is also declared at {file}:{line}", item.name)));
        }
    }
    for item in &items {
        checker.meaning(item.name)?;
    }
    for item in &items {
        checker.function_body(item)?;
    }
    functions::check_for_recursion(&checker.program)?;
    Ok(checker.program)
}

struct Checker<'a> {
    given: &'a dyn Fn(&str) -> Option<i64>,
    items: FxHashMap<&'a str, &'a Item<'a>>,
    in_order: &'a [Item<'a>],
    /// `None` while a declaration is being checked.
    meanings: FxHashMap<&'a str, Option<Meaning>>,
    /// What is being checked.
    site: Site<'a>,
    body: Body<'a>,
    program: Program,
}

/// What a declared name stands for.
#[derive(Clone)]
enum Meaning {
    Value(Value),
    Type(Type),
    Variable(VariableId),
    Function(FunctionId, Rc<Signature>),
    Event,
}

/// An expression with its type, which may be wider than the expression's range.
#[derive(Clone)]
struct Value {
    expr: Expr,
    scalar: Scalar,
}

impl Value {
    fn new(kind: Kind, scalar: Scalar) -> Self {
        Self { expr: Expr { kind, range: scalar.range() }, scalar }
    }

    fn constant(value: i64, scalar: Scalar) -> Self {
        Self { expr: Expr::constant(value), scalar }
    }

    fn number(value: i64) -> Self {
        Self::constant(value, Scalar::number(Range::only(value)))
    }

    fn truth(holds: bool) -> Self {
        Self::constant(holds.into(), Scalar::BOOL)
    }
}

impl Checker<'_> {
    fn fail<T>(&self, message: impl Into<String>) -> Checked<T> {
        Err(self.site.error(message))
    }

    fn meaning(&mut self, name: &str) -> Checked<Meaning> {
        match self.meanings.get(name) {
            Some(Some(meaning)) => return Ok(meaning.clone()),
            Some(None) => return self.fail(format!("`{name}` is declared through itself")),
            None => {}
        }
        let Some(&item) = self.items.get(name) else {
            return declarations::built_in(name)
                .map_or_else(|| self.fail(format!("`{name}` is not declared")), Ok);
        };
        self.meanings.insert(item.name, None);
        let user = std::mem::replace(&mut self.site, item.site);
        let meaning = self.declaration(item)?;
        self.site = user;
        self.meanings.insert(item.name, Some(meaning.clone()));
        Ok(meaning)
    }
}
