//! Labels and constants by name.

use rustc_hash::FxHashMap;

use crate::expr::{Expr, Name};

/// How deep constants may be defined through one another; it also ends a circular definition.
const MAX_INDIRECTION: usize = 8;

#[derive(Clone, Debug)]
pub enum Symbol {
    /// `piece` counts all pieces of the sources, before any is dropped.
    Label {
        piece: usize,
    },
    Constant(Expr),
}

/// Gives the address of a label, once it has one.
pub type Addresses<'a> = &'a dyn Fn(&str) -> Option<i64>;

#[derive(Clone, Debug, Default)]
pub struct Symbols(FxHashMap<Name, Symbol>);

impl Symbols {
    pub fn define(&mut self, name: Name, symbol: Symbol) -> Result<(), String> {
        match self.0.insert(name.clone(), symbol) {
            Some(_) => Err(format!("`{name}` is defined twice")),
            None => Ok(()),
        }
    }

    pub fn get(&self, name: &str) -> Option<&Symbol> {
        self.0.get(name)
    }

    pub fn value(&self, expr: &Expr, addresses: Addresses) -> Result<i64, String> {
        self.value_at(expr, addresses, 0)
    }

    fn value_at(&self, expr: &Expr, addresses: Addresses, depth: usize) -> Result<i64, String> {
        expr.value(&|name| match addresses(name).ok_or_else(|| self.0.get(name)) {
            Ok(address) => Ok(address),
            Err(Some(Symbol::Constant(_))) if depth == MAX_INDIRECTION => {
                Err(format!("`{name}` is defined through itself, or through too many others"))
            }
            Err(Some(Symbol::Constant(value))) => self.value_at(value, addresses, depth + 1),
            Err(Some(Symbol::Label { .. })) => Err(format!("`{name}` is not a constant")),
            Err(None) => Err(format!("`{name}` is not defined")),
        })
    }

    /// Visits each name in `expr` that is no constant, also those that constants stand for.
    pub fn each_label<'a>(&'a self, expr: &'a Expr, visit: &mut dyn FnMut(&'a Name)) {
        self.each_label_within(expr, visit, &mut Vec::new());
    }

    fn each_label_within<'a>(
        &'a self,
        expr: &'a Expr,
        visit: &mut dyn FnMut(&'a Name),
        constants_seen: &mut Vec<&'a Name>,
    ) {
        expr.each_name(&mut |name| match self.0.get(name) {
            Some(Symbol::Constant(Expr::Number(_))) => {}
            Some(Symbol::Constant(_)) if constants_seen.contains(&name) => {}
            Some(Symbol::Constant(value)) => {
                constants_seen.push(name);
                self.each_label_within(value, visit, constants_seen);
            }
            _ => visit(name),
        });
    }

    /// The number of the piece that has this label.
    pub fn piece_of(&self, label: &str) -> Option<usize> {
        if let Symbol::Label { piece } = self.get(label)? { Some(*piece) } else { None }
    }
}
