//! Runs a checked program, and fails on any value or index that is out of its range.
//!
//! Variables lie at the addresses that the linker gave them, so its memory can be compared with the machine's.
//! Drivers are left to a [`Host`].

use cranelift_entity::EntityRef;

use super::program::{
    Action, Address, Base, Block, Call, Expr, For, FunctionId, FunctionKind, Kind, LocalId, Place, Program,
    Storage, VariableId,
};
use super::{Addresses, Error, Memory, Site, Spot, State};
use crate::Range;

/// Loops may go round this often between two calls of `refuel`.
const FUEL: u32 = 2_000_000;

/// Why a call did not return.
#[derive(Debug)]
pub enum Stop<E> {
    /// A `leave` is on its way to the function that catches it.
    Leave,
    Fault(Box<Error>),
    Host(Box<E>),
}

impl<E> Stop<E> {
    /// Every step of the interpreter returns an [`Outcome`], so what it seldom holds is boxed.
    pub fn host(error: E) -> Self {
        Self::Host(error.into())
    }
}

pub type Outcome<T, E> = Result<T, Stop<E>>;

/// Does the work of the drivers.
pub trait Host: Sized {
    type Error;

    /// Hears of each call before it is made.
    fn watch(&mut self, _rules: &Interpreter, _function: FunctionId, _arguments: &[i64]) {}

    /// Gives the driver's result, or anything if it has none. It may call rules in turn.
    fn drive(
        &mut self,
        rules: &mut Interpreter,
        driver: FunctionId,
        arguments: &[i64],
    ) -> Outcome<i64, Self::Error>;
}

/// What follows a statement.
enum Flow {
    Next,
    Break,
    Continue,
    Return(i64),
}

/// What an offset is counted from.
#[derive(Clone, Copy)]
enum Labels<'a> {
    OfAVariable(&'a [u16]),
    Pointer(u16),
}

impl Labels<'_> {
    #[inline]
    fn first(self) -> u16 {
        match self {
            Self::OfAVariable(labels) => labels[0],
            Self::Pointer(address) => address,
        }
    }

    #[inline]
    fn spot(self, offset: u16, range: Range) -> Spot {
        match self {
            Self::OfAVariable(labels) => Spot::new(labels, offset, range),
            Self::Pointer(address) => Spot::new(&[address], offset, range),
        }
    }
}

/// Most numbers are, and those need no [`Spot`].
#[inline]
fn is_a_plain_byte(range: Range) -> bool {
    range.low >= 0 && range.high <= u8::MAX.into()
}

#[derive(Clone, Copy)]
struct Frame {
    function: FunctionId,
    line: u32,
    first_local: usize,
}

#[derive(Clone)]
pub struct Interpreter<'a> {
    pub memory: Memory,
    addresses: &'a Addresses<'a>,
    /// The innermost call is last.
    frames: Vec<Frame>,
    locals: Vec<i64>,
    /// Kept for the arguments of later calls, so that a call allocates nothing.
    spare_lists: Vec<Vec<i64>>,
    fuel: u32,
}

impl<'a> Interpreter<'a> {
    /// `memory` has the tables that the compiler gives.
    pub fn new(addresses: &'a Addresses<'a>, mut memory: Memory) -> Self {
        addresses.fill_dropped_tables(&mut memory);
        for (id, variable) in &addresses.program.variables {
            if let Storage::Table(planes) = &variable.storage {
                for (address, bytes) in addresses.labels[id].iter().zip(planes) {
                    memory.write(*address, bytes);
                }
            }
        }
        Self {
            memory,
            addresses,
            frames: Vec::new(),
            locals: Vec::new(),
            spare_lists: Vec::new(),
            fuel: FUEL,
        }
    }

    #[inline]
    pub fn program(&self) -> &'a Program {
        self.addresses.program
    }

    pub fn addresses(&self) -> &'a Addresses<'a> {
        self.addresses
    }

    pub fn state(&self) -> State<'_> {
        self.addresses.in_ram(self.memory.bytes())
    }

    /// Sets a variable that is one number.
    pub fn set(&mut self, name: &str, value: i64) {
        let spot = self.state().variable(name).spot();
        self.memory.set(spot, value);
    }

    /// The names of the rules that are under way, the innermost first.
    pub fn callers(&self) -> impl Iterator<Item = &'a str> {
        self.frames.iter().rev().map(|frame| self.program().functions[frame.function].name.as_str())
    }

    /// The latest value of a local of the innermost rule under way that has one by this name.
    pub fn local(&self, name: &str) -> Option<i64> {
        self.frames.iter().rev().find_map(|frame| {
            let mut locals = self.program().functions[frame.function].locals.iter();
            let (id, _) = locals.find(|(_, local)| local.name == name)?;
            Some(self.locals[frame.first_local + id.index()])
        })
    }

    /// Says that the rules have got somewhere, as when they ask for a key.
    pub fn refuel(&mut self) {
        self.fuel = FUEL;
    }

    /// How often loops have gone round since [`Self::refuel`].
    pub fn rounds(&self) -> u32 {
        FUEL - self.fuel
    }

    /// A fault at the line that is being run.
    #[cold]
    pub fn fault<E>(&self, message: impl Into<String>) -> Stop<E> {
        let site = self.frames.last().map_or(Site { file: "the host", line: 0 }, |frame| Site {
            file: &self.program().functions[frame.function].file,
            line: frame.line,
        });
        Stop::Fault(site.error(message).into())
    }

    pub fn call_named<H: Host>(
        &mut self,
        host: &mut H,
        name: &str,
        arguments: &[i64],
    ) -> Outcome<i64, H::Error> {
        let function =
            self.program().function(name).ok_or_else(|| self.fault(format!("there is no `{name}`")))?;
        self.call(host, function, arguments)
    }

    /// Gives the result, or 0 if there is none.
    pub fn call<H: Host>(
        &mut self,
        host: &mut H,
        id: FunctionId,
        arguments: &[i64],
    ) -> Outcome<i64, H::Error> {
        let function = &self.program().functions[id];
        if arguments.len() != function.parameters {
            return Err(self.fault(format!("`{}` takes {} values", function.name, function.parameters)));
        }
        for (argument, parameter) in arguments.iter().zip(function.locals.values()) {
            self.within(*argument, parameter.range)?;
        }
        host.watch(self, id, arguments);
        if function.kind == FunctionKind::Driver {
            let result = host.drive(self, id, arguments)?;
            return function.result.map_or(Ok(0), |range| self.within(result, range));
        }
        let first_local = self.locals.len();
        self.locals.extend(arguments);
        self.locals.resize(first_local + function.locals.len(), 0);
        self.frames.push(Frame { function: id, line: 0, first_local });
        let outcome = match (self.run(host, &function.body), function.result) {
            (Ok(Flow::Return(result)), Some(range)) => self.within(result, range),
            (Err(Stop::Leave), _) if function.catches_leave => Ok(0),
            (other, _) => other.map(|_| 0),
        };
        self.frames.pop();
        self.locals.truncate(first_local);
        outcome
    }

    #[inline]
    fn within<E>(&self, value: i64, range: Range) -> Outcome<i64, E> {
        if range.contains(value) { Ok(value) } else { Err(self.out_of_range(value, range)) }
    }

    #[cold]
    fn out_of_range<E>(&self, value: i64, range: Range) -> Stop<E> {
        self.fault(format!("{value} is not within {range}"))
    }

    #[inline]
    fn frame(&mut self) -> &mut Frame {
        let innermost = self.frames.len() - 1;
        &mut self.frames[innermost]
    }

    #[inline]
    fn local_mut(&mut self, local: LocalId) -> &mut i64 {
        let place = self.frame().first_local + local.index();
        &mut self.locals[place]
    }

    fn run<H: Host>(&mut self, host: &mut H, block: &Block) -> Outcome<Flow, H::Error> {
        for statement in block {
            self.frame().line = statement.line;
            match self.act(host, &statement.action)? {
                Flow::Next => {}
                other => return Ok(other),
            }
        }
        Ok(Flow::Next)
    }

    fn act<H: Host>(&mut self, host: &mut H, action: &Action) -> Outcome<Flow, H::Error> {
        match action {
            Action::Assign(place, value) => {
                let value = self.value(host, value)?;
                self.store(host, place, value)?;
            }
            Action::Clear(address, bytes) => {
                let address = self.spot(host, address, Range::BYTE)?.addresses()[0];
                self.check_span(address, *bytes)?;
                self.memory.write(address, &vec![0; *bytes]);
            }
            Action::Copy { to, from, bytes } => {
                let from = self.spot(host, from, Range::BYTE)?.addresses()[0];
                let to = self.spot(host, to, Range::BYTE)?.addresses()[0];
                self.check_span(to.max(from), *bytes)?;
                self.memory.copy(to, from, *bytes);
            }
            Action::ClearSaved => self.clear_saved(),
            Action::Call(call) => _ = self.result(host, call)?,
            Action::If { condition, then, otherwise } => {
                let holds = self.value(host, condition)? != 0;
                return self.run(host, if holds { then } else { otherwise });
            }
            Action::Loop(body) => loop {
                if let Some(flow) = self.round(host, body)? {
                    return Ok(flow);
                }
            },
            Action::For(counted) => return self.count(host, counted),
            Action::Break => return Ok(Flow::Break),
            Action::Continue => return Ok(Flow::Continue),
            Action::Return(None) => return Ok(Flow::Return(0)),
            Action::Return(Some(value)) => return self.value(host, value).map(Flow::Return),
            Action::Leave => return Err(Stop::Leave),
        }
        Ok(Flow::Next)
    }

    fn check_span<E>(&self, start: u16, bytes: usize) -> Outcome<i64, E> {
        self.within(i64::from(start) + bytes as i64, Range::new(0, 0x1_0000))
    }

    fn clear_saved(&mut self) {
        for (id, variable) in &self.program().variables {
            if variable.storage == Storage::Saved {
                for address in &self.addresses.labels[id] {
                    self.memory.write(*address, &vec![0; variable.bytes]);
                }
            }
        }
    }

    /// Runs a loop's body once. Gives what follows the loop, if it has ended.
    fn round<H: Host>(&mut self, host: &mut H, body: &Block) -> Outcome<Option<Flow>, H::Error> {
        self.fuel = self.fuel.checked_sub(1).ok_or_else(|| self.fault("this loop does not end"))?;
        Ok(match self.run(host, body)? {
            Flow::Next | Flow::Continue => None,
            Flow::Break => Some(Flow::Next),
            returned => Some(returned),
        })
    }

    fn count<H: Host>(&mut self, host: &mut H, counted: &For) -> Outcome<Flow, H::Error> {
        let mut value = self.value(host, &counted.first)?;
        let last = self.value(host, &counted.last)?;
        while (last - value) * counted.step >= 0 {
            *self.local_mut(counted.local) = value;
            if let Some(flow) = self.round(host, &counted.body)? {
                return Ok(flow);
            }
            if self.value(host, &counted.last)? != last {
                return Err(self.fault("the end of this loop has moved"));
            }
            value += counted.step;
        }
        if counted.always_breaks {
            return Err(self.fault("this list has no end"));
        }
        Ok(Flow::Next)
    }

    fn store<H: Host>(&mut self, host: &mut H, place: &Place, value: i64) -> Outcome<(), H::Error> {
        match place {
            Place::Local(local) => {
                let function = self.frame().function;
                let range = self.program().functions[function].locals[*local].range;
                *self.local_mut(*local) = self.within(value, range)?;
            }
            Place::Memory { address, range } if is_a_plain_byte(*range) => {
                let (labels, offset) = self.locate(host, address)?;
                let value = self.within(value, *range)?;
                self.memory.write_byte(labels.first().wrapping_add(offset), value as u8);
            }
            Place::Memory { address, range } => {
                let spot = self.spot(host, address, *range)?;
                let value = self.within(value, *range)?;
                self.memory.set(spot, value);
            }
        }
        Ok(())
    }

    fn load<H: Host>(&mut self, host: &mut H, place: &Place) -> Outcome<i64, H::Error> {
        let (address, range) = match place {
            Place::Local(local) => return Ok(*self.local_mut(*local)),
            Place::Memory { address, range } => (address, *range),
        };
        let (labels, offset) = self.locate(host, address)?;
        if is_a_plain_byte(range)
            && let Some(byte) = self.memory.byte(labels.first().wrapping_add(offset))
        {
            return self.within(byte.into(), range);
        }
        let spot = labels.spot(offset, range);
        self.within(self.memory.get(spot).ok_or_else(|| self.unwritten(spot))?, range)
    }

    #[cold]
    fn unwritten<E>(&self, spot: Spot) -> Stop<E> {
        let mut addresses = spot.addresses().iter().copied();
        let address = addresses.find(|address| self.memory.byte(*address).is_none()).unwrap_or_default();
        self.fault(format!("this reads ${address:04X}, which nothing has written"))
    }

    #[inline(always)]
    fn spot<H: Host>(&mut self, host: &mut H, address: &Address, range: Range) -> Outcome<Spot, H::Error> {
        self.locate(host, address).map(|(labels, offset)| labels.spot(offset, range))
    }

    #[inline(always)]
    fn locate<H: Host>(&mut self, host: &mut H, address: &Address) -> Outcome<(Labels<'a>, u16), H::Error> {
        let labels = match &address.base {
            Base::Variable(variable) => Labels::OfAVariable(self.labels(*variable)?),
            Base::Pointer(value) => {
                let value = self.value(host, value)?;
                Labels::Pointer(self.within(value, Range::new(0, u16::MAX.into()))? as u16)
            }
        };
        let mut offset = address.offset;
        if let Some(index) = &address.index {
            let value = self.value(host, &index.value)?;
            offset += self.within(value, index.range)? * index.stride;
        }
        Ok((labels, offset as u16))
    }

    fn labels<E>(&self, variable: VariableId) -> Outcome<&'a [u16], E> {
        match self.addresses.labels[variable].as_slice() {
            [] => Err(self.fault(format!("`{}` has no address", self.program().variables[variable].name))),
            labels => Ok(labels),
        }
    }

    fn result<H: Host>(&mut self, host: &mut H, call: &Call) -> Outcome<i64, H::Error> {
        let mut arguments = self.spare_lists.pop().unwrap_or_default();
        arguments.clear();
        for argument in &call.arguments {
            arguments.push(self.value(host, argument)?);
        }
        let outcome = self.call(host, call.function, &arguments);
        self.spare_lists.push(arguments);
        outcome
    }

    /// Most operands are constants or locals, and those take no call.
    #[inline(always)]
    fn value<H: Host>(&mut self, host: &mut H, expr: &Expr) -> Outcome<i64, H::Error> {
        match expr.kind {
            Kind::Constant(value) => Ok(value),
            Kind::Load(Place::Local(local)) => Ok(*self.local_mut(local)),
            _ => self.evaluate(host, expr),
        }
    }

    fn evaluate<H: Host>(&mut self, host: &mut H, expr: &Expr) -> Outcome<i64, H::Error> {
        let Range { low, high } = expr.range;
        Ok(match &expr.kind {
            Kind::Constant(value) => *value,
            Kind::Symbol(name) => {
                self.addresses.of(name).ok_or_else(|| self.fault(format!("`{name}` has no address")))?.into()
            }
            Kind::Load(place) => self.load(host, place)?,
            Kind::AddressOf(address) => self.spot(host, address, Range::BYTE)?.addresses()[0].into(),
            Kind::Call(call) => self.result(host, call)?,
            Kind::Binary(operation, a, b) => operation.apply(self.value(host, a)?, self.value(host, b)?),
            Kind::Compare(comparison, a, b) => {
                comparison.holds(self.value(host, a)?, self.value(host, b)?).into()
            }
            Kind::And(a, b) => (self.value(host, a)? != 0 && self.value(host, b)? != 0).into(),
            Kind::Or(a, b) => (self.value(host, a)? != 0 || self.value(host, b)? != 0).into(),
            Kind::Choose { condition, then, otherwise } => {
                let holds = self.value(host, condition)? != 0;
                self.value(host, if holds { then } else { otherwise })?
            }
            Kind::Not(a) => (self.value(host, a)? == 0).into(),
            Kind::Clamp(a) => self.value(host, a)?.clamp(low, high),
            Kind::Wrap(a) => low + (self.value(host, a)? - low).rem_euclid(high - low + 1),
            Kind::Narrow(a) => {
                let value = self.value(host, a)?;
                self.within(value, expr.range)?
            }
        })
    }
}
