//! Visits every part of a checked statement or expression, for questions such as "does it call
//! anything?".

use rpg64_language::rules::program::{Action, Address, Base, Call, Expr, Kind, Place, Statement};

#[derive(Clone, Copy)]
pub enum Part<'a> {
    Statement(&'a Statement),
    Expr(&'a Expr),
    Address(&'a Address),
    Place(&'a Place),
    Call(&'a Call),
}

impl<'a> Part<'a> {
    /// Visits it and all that is in it.
    pub fn walk(self, visit: &mut impl FnMut(Part<'a>)) {
        visit(self);
        let mut enter = |part: Part<'a>| part.walk(visit);
        match self {
            Self::Statement(statement) => enter_action(&statement.action, &mut enter),
            Self::Expr(expr) => enter_kind(&expr.kind, &mut enter),
            Self::Address(address) => {
                if let Base::Pointer(pointer) = &address.base {
                    enter(Self::Expr(pointer));
                }
                address.index.iter().for_each(|index| enter(Self::Expr(&index.value)));
            }
            Self::Place(Place::Memory { address, .. }) => enter(Self::Address(address)),
            Self::Place(Place::Local(_)) => {}
            Self::Call(call) => call.arguments.iter().map(Self::Expr).for_each(enter),
        }
    }

    pub fn has(self, is_wanted: impl Fn(Part) -> bool) -> bool {
        let mut is_found = false;
        self.walk(&mut |part| is_found |= is_wanted(part));
        is_found
    }

    pub fn has_call(self) -> bool {
        self.has(|part| matches!(part, Part::Call(_)))
    }
}

fn enter_action<'a>(action: &'a Action, enter: &mut dyn FnMut(Part<'a>)) {
    match action {
        Action::Assign(place, value) => {
            enter(Part::Expr(value));
            enter(Part::Place(place));
        }
        Action::Clear(address, _) => enter(Part::Address(address)),
        Action::Copy { to, from, .. } => [from, to].into_iter().map(Part::Address).for_each(enter),
        Action::Call(call) => enter(Part::Call(call)),
        Action::If { condition, then, otherwise } => {
            enter(Part::Expr(condition));
            then.iter().chain(otherwise).map(Part::Statement).for_each(enter);
        }
        Action::Loop(body) => body.iter().map(Part::Statement).for_each(enter),
        Action::For(counted) => {
            enter(Part::Expr(&counted.first));
            enter(Part::Expr(&counted.last));
            counted.body.iter().map(Part::Statement).for_each(enter);
        }
        Action::Return(value) => value.iter().map(Part::Expr).for_each(enter),
        Action::ClearSaved | Action::Break | Action::Continue | Action::Leave => {}
    }
}

fn enter_kind<'a>(kind: &'a Kind, enter: &mut dyn FnMut(Part<'a>)) {
    match kind {
        Kind::Constant(_) | Kind::Symbol(_) => {}
        Kind::Load(place) => enter(Part::Place(place)),
        Kind::AddressOf(address) => enter(Part::Address(address)),
        Kind::Call(call) => enter(Part::Call(call)),
        Kind::Binary(_, a, b) | Kind::Compare(_, a, b) | Kind::And(a, b) | Kind::Or(a, b) => {
            enter(Part::Expr(a));
            enter(Part::Expr(b));
        }
        Kind::Choose { condition, then, otherwise } => {
            [condition, then, otherwise].into_iter().for_each(|operand| enter(Part::Expr(operand)));
        }
        Kind::Not(a) | Kind::Clamp(a) | Kind::Wrap(a) | Kind::Narrow(a) => enter(Part::Expr(a)),
    }
}
