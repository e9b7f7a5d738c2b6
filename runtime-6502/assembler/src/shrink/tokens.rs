//! Code as numbers that are equal where the instructions do the same, so that repeats are quick to find.

use rustc_hash::FxHashMap;

use super::body::{Bodies, Body};
use super::stack::Reaches;
use crate::symbols::{Symbol, Symbols};
use crate::{Expr, Mnemonic, Mode};

/// As deep as constants are followed.
const MAX_DEPTH: usize = 8;

/// What a step does.
#[derive(Clone, Copy)]
pub struct Token {
    /// `None` for data. A jump that leaves its procedure has the number of a call, where the two are alike.
    pub number: Option<u32>,
    /// The step that it branches or jumps to, if that is in its own procedure.
    pub goes_to: Option<usize>,
    /// It is a jump out of its procedure, and so as good as followed by `rts`.
    pub leaves: bool,
}

#[derive(PartialEq, Eq, Hash)]
enum Argument {
    Value(Expr),
    /// So many steps further on.
    Distance(isize),
}

/// For each body a token for each step. Bodies that are not free code have none.
pub fn tokens(bodies: &Bodies, reaches: &Reaches) -> Vec<Vec<Token>> {
    let mut numbers = FxHashMap::default();
    let mut all = vec![Vec::new(); bodies.all.len()];
    for (index, body) in bodies.free_code() {
        all[index] = tokens_of(body, bodies.symbols, reaches, &mut numbers);
    }
    all
}

fn tokens_of(
    body: &Body,
    symbols: &Symbols,
    reaches: &Reaches,
    numbers: &mut FxHashMap<(Mnemonic, Mode, Argument), u32>,
) -> Vec<Token> {
    let places = body.places();
    let tokens = body.steps.iter().enumerate().map(|(index, step)| {
        let Some(instruction) = step.instruction() else {
            return Token { number: None, goes_to: None, leaves: false };
        };
        let target = step.target().filter(|_| !step.is(Mnemonic::Jsr));
        let goes_to = target.and_then(|target| places.get(target)).copied();
        let leaves = step.is(Mnemonic::Jmp) && goes_to.is_none();
        let is_like_a_call = leaves && instruction.goes_to_operand() && reaches.is_plain(step);
        let mnemonic = if is_like_a_call { Mnemonic::Jsr } else { instruction.mnemonic };
        let argument = match goes_to {
            Some(place) => Argument::Distance(place as isize - index as isize),
            None => Argument::Value(plain_form(&instruction.operand, symbols)),
        };
        let next_number = numbers.len() as u32;
        let number = *numbers.entry((mnemonic, instruction.mode, argument)).or_insert(next_number);
        Token { number: Some(number), goes_to, leaves }
    });
    tokens.collect()
}

/// An expression without constants, so that two ways to write one value mostly come out equal.
pub fn plain_form(expr: &Expr, symbols: &Symbols) -> Expr {
    plain_form_within(expr, symbols, MAX_DEPTH)
}

fn plain_form_within(expr: &Expr, symbols: &Symbols, depth: usize) -> Expr {
    let plain = |inner: &Expr| plain_form_within(inner, symbols, depth);
    let form = match expr {
        Expr::Number(_) => return expr.clone(),
        Expr::Name(name) => match symbols.get(name) {
            Some(Symbol::Constant(meaning)) if depth > 0 => plain_form_within(meaning, symbols, depth - 1),
            _ => return expr.clone(),
        },
        Expr::Unary(sign, operand) => Expr::Unary(sign, plain(operand).into()),
        Expr::Binary("+", sides) => plain(&sides[0]) + plain(&sides[1]),
        Expr::Binary("-", sides) => plain(&sides[0]) - plain(&sides[1]),
        Expr::Binary(sign, sides) => Expr::Binary(sign, sides.each_ref().map(plain).into()),
    };
    form.value(&|_| Err(String::new())).map_or(form, Expr::Number)
}
