//! Labels and constants by name.

use std::collections::BTreeMap;

use crate::expr::Expr;

/// How deep constants may be defined through one another; it also ends a circular definition.
const MAX_INDIRECTION: usize = 8;

#[derive(Debug)]
pub enum Symbol {
    Label { piece: usize },
    Constant(Expr),
}

/// Gives the address of a label, once it has one.
pub type Addresses<'a> = &'a dyn Fn(&str) -> Option<i64>;

#[derive(Debug, Default)]
pub struct Symbols(BTreeMap<String, Symbol>);

impl Symbols {
    pub fn define(&mut self, name: &str, symbol: Symbol) -> Result<(), String> {
        match self.0.insert(name.to_owned(), symbol) {
            Some(_) => Err(format!("`{name}` is defined twice")),
            None => Ok(()),
        }
    }

    pub fn value(&self, expr: &Expr, addresses: Addresses) -> Result<i64, String> {
        self.value_at(expr, addresses, 0)
    }

    fn value_at(&self, expr: &Expr, addresses: Addresses, depth: usize) -> Result<i64, String> {
        expr.value(&|name| match self.0.get(name) {
            Some(Symbol::Constant(_)) if depth == MAX_INDIRECTION => {
                Err(format!("`{name}` is defined through itself, or through too many others"))
            }
            Some(Symbol::Constant(value)) => self.value_at(value, addresses, depth + 1),
            Some(Symbol::Label { .. }) => addresses(name).ok_or(format!("`{name}` is not a constant")),
            None => addresses(name).ok_or(format!("`{name}` is not defined")),
        })
    }

    pub fn labels(&self) -> impl Iterator<Item = &String> {
        self.0.iter().filter(|(_, symbol)| matches!(symbol, Symbol::Label { .. })).map(|(name, _)| name)
    }

    pub fn get(&self, name: &str) -> Option<&Symbol> {
        self.0.get(name)
    }
}
