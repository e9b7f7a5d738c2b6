//! Checks what functions take and give, their calls, and that none of them calls itself.

use std::rc::Rc;

use cranelift_entity::{PrimaryMap, SecondaryMap};

use super::places::Located;
use super::{Checked, Checker, Meaning};
use crate::rules::program::{
    Action, Block, Call, Convention, Flag, Function, FunctionId, FunctionKind, Local, LocalId, Passing,
    Program, Register,
};
use crate::rules::syntax::{self, Definition, Item, Parameter};
use crate::rules::types::{Class, Scalar};
use crate::rules::{Error, Site};

pub(super) struct Signature {
    parameters: Vec<Scalar>,
    pub result: Option<Scalar>,
}

/// What a name stands for within a function.
#[derive(Clone)]
pub(super) enum Binding {
    Local {
        local: LocalId,
        scalar: Scalar,
        can_change: bool,
    },
    /// The record of a list that a loop has reached.
    Entry(Located),
}

/// The function whose statements are being checked.
#[derive(Default)]
pub(super) struct Body<'a> {
    pub locals: PrimaryMap<LocalId, Local>,
    /// The innermost is last.
    pub names: Vec<(&'a str, Binding)>,
    pub result: Option<Scalar>,
    pub loops_around: usize,
    callees: Vec<FunctionId>,
}

impl<'a> Body<'a> {
    pub fn add_local(&mut self, name: &str, scalar: &Scalar) -> LocalId {
        self.locals.push(Local { name: name.to_owned(), range: scalar.range() })
    }

    pub fn declare(&mut self, name: &'a str, scalar: Scalar, can_change: bool) -> LocalId {
        let local = self.add_local(name, &scalar);
        self.names.push((name, Binding::Local { local, scalar, can_change }));
        local
    }

    pub fn binding(&self, name: &str) -> Option<Binding> {
        self.names.iter().rfind(|(bound, _)| *bound == name).map(|(_, binding)| binding.clone())
    }
}

fn register(name: &str) -> Option<Register> {
    match name {
        "a" => Some(Register::A),
        "x" => Some(Register::X),
        "y" => Some(Register::Y),
        _ => None,
    }
}

fn flag(name: &str) -> Option<Passing> {
    let flag = match name.strip_prefix("no_").unwrap_or(name) {
        "carry" => Flag::Carry,
        "zero" => Flag::Zero,
        "negative" => Flag::Negative,
        _ => return None,
    };
    Some(Passing::Flag { flag, when_true: !name.starts_with("no_") })
}

impl<'a> Checker<'a> {
    pub(super) fn signature(&mut self, name: &str, written: &syntax::Function) -> Checked<Meaning> {
        if let Some(event) = written.answers
            && !matches!(self.meaning(event)?, Meaning::Event)
        {
            return self.fail(format!("`{event}` is not an event"));
        }
        let mut parameters = Vec::new();
        let mut locals = PrimaryMap::new();
        for parameter in &written.parameters {
            let scalar = self.scalar(&parameter.holds)?;
            locals.push(Local { name: parameter.name.to_owned(), range: scalar.range() });
            parameters.push(scalar);
        }
        let result = written.result.as_ref().map(|result| self.scalar(&result.holds)).transpose()?;
        let mut values = written.parameters.iter().chain(&written.result);
        let says_where = values.any(|value| value.passing.is_some()) || !written.keeps.is_empty();
        if says_where && !written.has_convention {
            return self.fail("only an `entry`, `driver` or `assembly` function says where its values are");
        }
        if written.catches_leave && (result.is_some() || !written.keeps.is_empty()) {
            return self.fail("a function that catches `leave` has no result, and keeps no register");
        }
        let convention = written.has_convention.then(|| self.convention(written)).transpose()?;
        let id = self.program.functions.push(Function {
            name: name.to_owned(),
            file: self.site.file.to_owned(),
            locals,
            parameters: parameters.len(),
            result: result.as_ref().map(Scalar::range),
            convention,
            kind: written.kind,
            is_fast: written.is_fast,
            is_rare: written.is_rare,
            catches_leave: written.catches_leave,
            callees: Vec::new(),
            body: Vec::new(),
        });
        Ok(Meaning::Function(id, Rc::new(Signature { parameters, result })))
    }

    fn convention(&mut self, written: &syntax::Function) -> Checked<Convention> {
        let parameters = written.parameters.iter().map(|parameter| self.passing(parameter));
        let parameters = parameters.collect::<Checked<_>>()?;
        let result = written.result.as_ref().map(|result| self.passing(result)).transpose()?;
        match written.keeps.iter().map(|name| register(name)).collect() {
            Some(keeps) => Ok(Convention { parameters, result, keeps }),
            None => self.fail("a function keeps `a`, `x` or `y`"),
        }
    }

    fn passing(&mut self, written: &Parameter) -> Checked<Passing> {
        let scalar = self.scalar(&written.holds)?;
        let when_wide = written.passing_when_wide.filter(|_| scalar.range().bytes() > 1);
        let Some(place) = when_wide.or(written.passing) else {
            return self.fail("each value needs `in` and a place");
        };
        let is_a_truth = written.name.is_empty() && scalar.class == Class::Bool;
        let (passing, room) = match (register(place), register(&place[..1]).zip(register(&place[1..]))) {
            (Some(only), _) => (Passing::Register(only), 1),
            (_, Some((low, high))) => (Passing::Pair(low, high), 2),
            _ if let Some(flag) = flag(place).filter(|_| is_a_truth) => (flag, 1),
            _ => {
                let variable = self.named_variable(place)?;
                let range = self.program.variables[variable].range;
                (Passing::Variable(variable), range.map_or(0, |range| range.bytes()))
            }
        };
        if scalar.range().bytes() > room {
            return self.fail(format!("`{place}` has no room for a number within {}", scalar.range()));
        }
        Ok(passing)
    }

    pub(super) fn function_body(&mut self, item: &'a Item<'a>) -> Checked<()> {
        let Definition::Function(written) = &item.definition else { return Ok(()) };
        let Meaning::Function(id, signature) = self.meaning(item.name)? else { return Ok(()) };
        self.body = Body { result: signature.result.clone(), ..Body::default() };
        for (parameter, scalar) in written.parameters.iter().zip(&signature.parameters) {
            self.body.declare(parameter.name, scalar.clone(), true);
        }
        let statements = self.block(&written.body)?;
        if signature.result.is_some() && written.kind != FunctionKind::Driver && can_end(&statements) {
            return Err(item.site.error(format!("`{}` can end without a result", item.name)));
        }
        let body = std::mem::take(&mut self.body);
        let function = &mut self.program.functions[id];
        function.locals = body.locals;
        function.callees = body.callees;
        function.body = statements;
        Ok(())
    }

    /// Gives the type of the result too.
    pub(super) fn call(&mut self, name: &str, written: &[syntax::Expr]) -> Checked<(Call, Option<Scalar>)> {
        let Meaning::Function(function, signature) = self.meaning(name)? else {
            return self.fail(format!("`{name}` is not a function"));
        };
        if written.len() != signature.parameters.len() {
            return self.fail(format!("`{name}` takes {} values", signature.parameters.len()));
        }
        let pairs = written.iter().zip(&signature.parameters);
        let arguments =
            pairs.map(|(argument, wanted)| self.converted(argument, wanted)).collect::<Checked<_>>()?;
        self.body.callees.push(function);
        Ok((Call { function, arguments }, signature.result.clone()))
    }

    /// A call as a statement. For an event, a call of each function that answers it.
    pub(super) fn calls_of(&mut self, name: &str, arguments: &[syntax::Expr]) -> Checked<Block> {
        let answers = |item: &&Item| match &item.definition {
            Definition::Function(function) => function.answers == Some(name),
            _ => false,
        };
        let names = match self.meaning(name)? {
            Meaning::Event => self.in_order.iter().filter(answers).map(|item| item.name).collect(),
            _ => vec![name],
        };
        let mut block = Vec::new();
        for name in names {
            let (call, _) = self.call(name, arguments)?;
            block.push(self.here(Action::Call(call)));
        }
        Ok(block)
    }

    /// How many calls the function has made so far.
    pub(super) fn calls(&self) -> usize {
        self.body.callees.len()
    }
}

/// Whether the statement after the block could come next.
fn can_end(block: &Block) -> bool {
    block.iter().all(|statement| match &statement.action {
        Action::Return(_) | Action::Leave | Action::Break | Action::Continue => false,
        Action::If { then, otherwise, .. } => can_end(then) || can_end(otherwise),
        Action::Loop(body) => has_break(body),
        _ => true,
    })
}

fn has_break(block: &Block) -> bool {
    block.iter().any(|statement| match &statement.action {
        Action::Break => true,
        Action::If { then, otherwise, .. } => has_break(then) || has_break(otherwise),
        _ => false,
    })
}

#[derive(Clone, Copy, Default)]
enum Visit {
    #[default]
    NotYet,
    UnderWay,
    Done,
}

pub(super) fn check_for_recursion(program: &Program) -> Result<(), Error> {
    let mut visits = SecondaryMap::new();
    program.functions.keys().try_for_each(|id| visit(program, id, &mut visits))
}

fn visit(
    program: &Program,
    id: FunctionId,
    visits: &mut SecondaryMap<FunctionId, Visit>,
) -> Result<(), Error> {
    let function = &program.functions[id];
    match std::mem::replace(&mut visits[id], Visit::UnderWay) {
        Visit::NotYet => function.callees.iter().try_for_each(|callee| visit(program, *callee, visits))?,
        Visit::UnderWay => {
            let site = Site { file: &function.file, line: function.body[0].line };
            return Err(site.error(format!("`{}` calls itself", function.name)));
        }
        Visit::Done => {}
    }
    visits[id] = Visit::Done;
    Ok(())
}
