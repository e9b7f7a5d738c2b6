//! Declared state in a memory, the machine's or the interpreter's: reading it by name, comparing it, and copying it.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::Memory;
use super::program::{NONE, Program, Storage, Variable, VariableId};
use super::types::{Class, Type};
use crate::Range;

/// Most programs keep nothing here.
const UNDER_KERNAL: Gap = 0xE000..0xFFFF;
const EMPTY_LIST: u16 = 0xFFFF;

/// Addresses that a program does not use. For the interpreter, variables that the linker dropped lie there.
type Gap = std::ops::Range<usize>;
type Symbols<'a> = Box<dyn Fn(&str) -> Option<u16> + Sync + 'a>;

/// Where a program's variables lie.
pub struct Addresses<'a> {
    pub program: &'a Program,
    symbols: Symbols<'a>,
    gaps: Vec<Gap>,
    by_name: FxHashMap<&'a str, VariableId>,
    /// One for each of a variable's labels. A driver's variable that was dropped has none.
    pub(super) labels: SecondaryMap<VariableId, Vec<u16>>,
    is_linked: SecondaryMap<VariableId, bool>,
    /// All the bytes that a comparison may look at.
    compared: Vec<std::ops::Range<usize>>,
}

impl<'a> Addresses<'a> {
    /// `symbols` has the address of each name that the linker kept.
    pub fn new(program: &'a Program, symbols: impl Fn(&str) -> Option<u16> + Sync + 'a) -> Self {
        Self::with_gaps(program, symbols, vec![UNDER_KERNAL])
    }

    /// The same for a program that may use the RAM under the KERNAL, and leaves only `gaps` unused.
    pub fn with_gaps(
        program: &'a Program,
        symbols: impl Fn(&str) -> Option<u16> + Sync + 'a,
        gaps: Vec<Gap>,
    ) -> Self {
        let mut labels = SecondaryMap::new();
        let mut is_linked = SecondaryMap::new();
        let mut left = gaps.clone();
        for (id, variable) in &program.variables {
            let is_ours = variable.storage != Storage::External;
            let mut spare_address = || {
                let gap =
                    left.iter_mut().filter(|gap| gap.len() >= variable.bytes).min_by_key(|gap| gap.len())?;
                gap.start += variable.bytes;
                u16::try_from(gap.start - variable.bytes).ok()
            };
            let place = |label: &String| symbols(label).or_else(|| is_ours.then(&mut spare_address)?);
            labels[id] = variable.labels.iter().map(place).collect::<Option<_>>().unwrap_or_default();
            is_linked[id] = variable.labels.iter().all(|label| symbols(label).is_some());
        }
        let by_name = program.variables.iter().map(|(id, variable)| (variable.name.as_str(), id)).collect();
        let mut addresses = Self {
            program,
            symbols: Box::new(symbols),
            by_name,
            labels,
            is_linked,
            gaps,
            compared: Vec::new(),
        };
        addresses.compared = addresses.compared_spans();
        addresses
    }

    fn compared_spans(&self) -> Vec<std::ops::Range<usize>> {
        let variables = &self.program.variables;
        let compared = variables.iter().filter(|(id, variable)| self.is_linked[*id] && is_compared(variable));
        let with_caches = compared.flat_map(|(id, variable)| [Some(id), variable.cache]).flatten();
        let spans = |id: VariableId| {
            self.labels[id]
                .iter()
                .map(move |start| usize::from(*start)..usize::from(*start) + variables[id].bytes)
        };
        with_caches.flat_map(spans).collect()
    }

    /// The address of a variable, or of anything else that the linker has a name for.
    pub fn of(&self, name: &str) -> Option<u16> {
        let declared = self.by_name.get(name).and_then(|id| self.labels[*id].first().copied());
        declared.or_else(|| (self.symbols)(name))
    }

    /// Fills the given tables that the linker dropped. The machine never reads one, so its values cannot matter,
    /// but the interpreter may read where the back end has seen that.
    pub(super) fn fill_dropped_tables(&self, memory: &mut Memory) {
        memory.write_byte(EMPTY_LIST, NONE as u8);
        for (id, variable) in &self.program.variables {
            if variable.storage == Storage::GivenTable && !self.is_linked[id] && !self.labels[id].is_empty() {
                self.in_ram(&[]).view(id).fill_spare_bytes(&self.gaps, memory);
            }
        }
    }

    /// The rules declare it, and the game has it.
    pub fn has(&self, name: &str) -> bool {
        self.by_name.get(name).is_some_and(|id| self.is_linked[*id])
    }

    /// `ram` is all 64 KB.
    #[inline]
    pub fn in_ram<'b>(&'b self, ram: &'b [u8]) -> State<'b> {
        State { addresses: self, ram }
    }

    /// The first byte of `saved` or `setting` state that the model has written, and the machine has otherwise.
    pub fn first_difference(&self, model: &Memory, ram: &[u8]) -> Option<Difference> {
        if self.compared.iter().all(|span| model.agrees_with(ram, span.clone())) {
            return None;
        }
        let expected = self.in_ram(model.bytes()).stretches(is_compared);
        let actual = self.in_ram(ram).stretches(is_compared);
        for (expected, actual) in expected.zip(actual) {
            if expected.bytes == actual.bytes {
                continue;
            }
            let differs = |offset: &usize| {
                model
                    .byte(expected.address + *offset as u16)
                    .is_some_and(|byte| byte != actual.bytes[*offset])
            };
            if let Some(offset) = (0..actual.bytes.len()).find(differs) {
                let variable = &self.program.variables[expected.variable];
                let path = path_to(&variable.holds, expected.offset + offset);
                return Some(Difference {
                    name: format!("{}{path}", expected.label),
                    expected: expected.bytes[offset],
                    actual: actual.bytes[offset],
                });
            }
        }
        None
    }
}

/// One byte of state that differs.
#[derive(Debug, PartialEq)]
pub struct Difference {
    /// Such as `records[2].level`.
    pub name: String,
    pub expected: u8,
    pub actual: u8,
}

/// The fields and indices that lead to the byte at `offset`.
fn path_to(holds: &Type, offset: usize) -> String {
    match holds {
        Type::Scalar(_) if offset == 0 => String::new(),
        Type::Scalar(_) => format!("+{offset}"),
        Type::Array(array) => {
            let index = array.index.all().take_while(|index| array.offset_of(*index) <= offset as i64).last();
            let index = index.unwrap_or_default();
            format!("[{index}]{}", path_to(&array.entry, offset - array.offset_of(index) as usize))
        }
        Type::Record(record) => match record.fields.iter().rfind(|field| field.offset <= offset) {
            Some(field) => format!(".{}{}", field.name, path_to(&field.holds, offset - field.offset)),
            None => String::new(),
        },
    }
}

/// Bytes of a variable that lie together.
struct Stretch<'a> {
    variable: VariableId,
    label: &'a str,
    /// From that label.
    offset: usize,
    address: u16,
    bytes: &'a [u8],
}

/// The variables as one memory has them.
#[derive(Clone, Copy)]
pub struct State<'a> {
    addresses: &'a Addresses<'a>,
    ram: &'a [u8],
}

impl<'a> State<'a> {
    pub fn has(self, name: &str) -> bool {
        self.addresses.has(name)
    }

    /// # Panics
    /// If the rules have no such variable, or it has no address. That is a mistake in the caller.
    pub fn variable(self, name: &str) -> View<'a> {
        let id =
            self.addresses.by_name.get(name).copied().filter(|id| !self.addresses.labels[*id].is_empty());
        self.view(id.unwrap_or_else(|| panic!("the game has no variable `{name}`")))
    }

    /// The value of a variable that is one number.
    pub fn get(self, name: &str) -> i64 {
        self.variable(name).get()
    }

    fn view(self, id: VariableId) -> View<'a> {
        let Variable { holds, cache, .. } = &self.addresses.program.variables[id];
        View { state: self, labels: &self.addresses.labels[id], offset: 0, holds, cache: *cache }
    }

    /// Those of each linked variable that `is_wanted`, in an order that does not depend on the memory.
    fn stretches(self, is_wanted: fn(&Variable) -> bool) -> impl Iterator<Item = Stretch<'a>> {
        let variables = self.addresses.program.variables.iter();
        let wanted =
            variables.filter(move |(id, variable)| self.addresses.is_linked[*id] && is_wanted(variable));
        wanted.flat_map(move |(id, variable)| {
            let stretch = |label, offset, address: u16, size: usize| Stretch {
                variable: id,
                label,
                offset,
                address,
                bytes: &self.ram[address.into()..][..size],
            };
            match &variable.holds {
                Type::Array(array) if variable.cache.is_some() => {
                    Vec::from_iter(array.index.all().map(|index| {
                        let address = self.view(id).entry(index).address();
                        stretch(&variable.name, array.offset_of(index) as usize, address, array.entry.size())
                    }))
                }
                _ => {
                    let labels = variable.labels.iter().zip(&self.addresses.labels[id]);
                    labels.map(|(label, address)| stretch(label, 0, *address, variable.bytes)).collect()
                }
            }
        })
    }

    /// All `saved` state, in an order that follows from its declarations alone.
    pub fn saved(self) -> Vec<u8> {
        self.stretches(is_saved).flat_map(|stretch| stretch.bytes).copied().collect()
    }

    /// Where each byte of [`Self::saved`] lies in this memory.
    pub fn saved_addresses(self) -> Vec<u16> {
        let spans = self.stretches(is_saved).map(|stretch| (stretch.address..).take(stretch.bytes.len()));
        spans.flatten().collect()
    }
}

fn is_compared(variable: &Variable) -> bool {
    matches!(variable.storage, Storage::Saved | Storage::Setting)
}

fn is_saved(variable: &Variable) -> bool {
    variable.storage == Storage::Saved
}

/// A variable or a part of one. Asking for a part that its type lacks is a mistake in the caller, and panics.
#[derive(Clone, Copy)]
pub struct View<'a> {
    state: State<'a>,
    labels: &'a [u16],
    offset: usize,
    holds: &'a Type,
    cache: Option<VariableId>,
}

impl<'a> View<'a> {
    pub fn field(self, name: &str) -> Self {
        let field = if let Type::Record(record) = self.holds { record.field(name) } else { None };
        let field = field.unwrap_or_else(|| panic!("there is no field `{name}`"));
        Self { offset: self.offset + field.offset, holds: &field.holds, ..self }
    }

    pub fn entry(self, index: i64) -> Self {
        let Type::Array(array) = self.holds else { panic!("this is not an array") };
        assert!(array.index.values.contains(index), "{index} is not within {}", array.index.values);
        let cache = self.cache.map(|cache| self.state.view(cache));
        match cache.filter(|cache| i64::from(self.state.ram[usize::from(cache.address())]) == index) {
            Some(cache) => cache,
            None => {
                let offset = self.offset + array.offset_of(index) as usize;
                Self { offset, holds: &array.entry, cache: None, ..self }
            }
        }
    }

    /// All of an array's, in order.
    pub fn entries(self) -> impl Iterator<Item = Self> {
        let Type::Array(array) = self.holds else { panic!("this is not an array") };
        array.index.all().map(move |index| self.entry(index))
    }

    #[inline]
    pub fn address(self) -> u16 {
        self.labels[0] + self.offset as u16
    }

    #[inline]
    pub fn spot(self) -> Spot {
        let Type::Scalar(scalar) = self.holds else { panic!("this is not one number") };
        Spot::new(self.labels, self.offset as u16, scalar.range())
    }

    /// Gives each number within this some value of its type.
    fn fill_spare_bytes(self, gaps: &[Gap], memory: &mut Memory) {
        match self.holds {
            Type::Array(_) => self.entries().for_each(|entry| entry.fill_spare_bytes(gaps, memory)),
            Type::Record(record) => {
                record.fields.iter().for_each(|field| self.field(&field.name).fill_spare_bytes(gaps, memory));
            }
            Type::Scalar(scalar) => {
                let Range { low, high } = scalar.range();
                let is_a_list = matches!(scalar.class, Class::List(_));
                let value = if is_a_list { EMPTY_LIST.into() } else { 0.clamp(low, high) };
                for (address, byte) in self.spot().bytes_of(value) {
                    if gaps.iter().any(|gap| gap.contains(&address.into())) {
                        memory.write_byte(address, byte);
                    }
                }
            }
        }
    }

    pub fn get(self) -> i64 {
        self.spot().read(self.state.ram)
    }
}

/// The bytes that hold one number.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    addresses: [u16; 4],
    count: usize,
    is_signed: bool,
}

impl Spot {
    /// The number's bytes follow each other from `address`.
    #[inline]
    pub fn at(address: u16, range: Range) -> Self {
        Self::new(&[address], 0, range)
    }

    /// With several labels, the number has a byte at `offset` from each.
    #[inline]
    pub(super) fn new(labels: &[u16], offset: u16, range: Range) -> Self {
        let mut addresses = [0; 4];
        for (place, address) in addresses.iter_mut().enumerate() {
            *address = match labels {
                [only] => only.wrapping_add(offset).wrapping_add(place as u16),
                _ => labels.get(place).map_or(0, |label| label.wrapping_add(offset)),
            };
        }
        Self { addresses, count: range.bytes(), is_signed: range.is_signed() }
    }

    /// From the lowest byte's.
    #[inline]
    pub fn addresses(&self) -> &[u16] {
        &self.addresses[..self.count]
    }

    #[inline]
    pub fn read(&self, ram: &[u8]) -> i64 {
        let byte = |address: &u16| i64::from(ram[usize::from(*address)]);
        let is_negative = self.is_signed && byte(&self.addresses[self.count - 1]) >= 0x80;
        self.addresses()
            .iter()
            .rev()
            .fold(-i64::from(is_negative), |value, address| value << 8 | byte(address))
    }

    /// Each address, with the byte of `value` that goes there.
    #[inline]
    pub fn bytes_of(self, value: i64) -> impl Iterator<Item = (u16, u8)> {
        self.addresses.into_iter().zip(value.to_le_bytes()).take(self.count)
    }
}
