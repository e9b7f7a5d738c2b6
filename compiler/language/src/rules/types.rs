//! The types of the rule language, with their sizes and the places of their parts.

use std::fmt;
use std::sync::Arc;

use super::program::NONE;
use crate::Range;

const ADDRESSES: Range = Range::new(0, 0xFFFF);

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Scalar(Scalar),
    Array(Arc<Array>),
    Record(Arc<Record>),
}

/// The type of one number.
#[derive(Clone, Debug, PartialEq)]
pub struct Scalar {
    /// Empty where a pack has none of something.
    pub values: Range,
    /// The distance between two values.
    pub step: i64,
    pub is_optional: bool,
    pub class: Class,
}

/// What a number stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Class {
    Number,
    Bool,
    /// An id or an enum, by its name.
    Id(Arc<str>),
    Reference(Arc<Type>),
    List(Arc<Type>),
}

#[derive(Debug, PartialEq)]
pub struct Array {
    pub entry: Type,
    pub index: Scalar,
    /// Each byte of the entries has an array of its own.
    pub is_split: bool,
    /// The bytes that the address grows by when the index grows by 1.
    pub stride: i64,
}

#[derive(Debug, PartialEq)]
pub struct Record {
    pub name: String,
    pub fields: Vec<Field>,
}

#[derive(Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub offset: usize,
    pub holds: Type,
}

impl Type {
    /// For a split array, the size of one of its arrays.
    pub fn size(&self) -> usize {
        match self {
            Self::Scalar(scalar) => scalar.range().bytes(),
            Self::Array(array) => array.index.count() * (array.stride * array.index.step) as usize,
            Self::Record(record) => record.fields.last().map_or(0, |last| last.offset + last.holds.size()),
        }
    }
}

impl Scalar {
    pub const BOOL: Self = Self::of(Class::Bool, Range::BOOLEAN);

    pub const fn of(class: Class, values: Range) -> Self {
        Self { values, step: 1, is_optional: false, class }
    }

    pub fn number(values: Range) -> Self {
        Self::of(Class::Number, values)
    }

    pub fn address(class: Class) -> Self {
        Self::of(class, ADDRESSES)
    }

    /// What its bytes may hold. It is never empty.
    #[inline]
    pub fn range(&self) -> Range {
        let values = Range::new(self.values.low, self.values.high.max(self.values.low));
        if self.is_optional { values.hull(Range::only(NONE)) } else { values }
    }

    /// Of its values, without `none`.
    fn count(&self) -> usize {
        ((self.values.high - self.values.low).div_euclid(self.step) + 1).max(0) as usize
    }

    /// Every value but `none`, from the lowest.
    pub fn all(&self) -> impl Iterator<Item = i64> + use<> {
        (self.values.low..=self.values.high).step_by(self.step as usize)
    }
}

impl Class {
    /// A plain number mixes with anything but a `bool`.
    pub fn mixes_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number, other) | (other, Self::Number) => *other != Self::Bool,
            _ => self == other,
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number => write!(out, "a number"),
            Self::Bool => write!(out, "a `bool`"),
            Self::Id(name) => write!(out, "a `{name}`"),
            Self::Reference(_) => write!(out, "an address"),
            Self::List(_) => write!(out, "a list"),
        }
    }
}

impl Array {
    pub fn new(entry: Type, index: Scalar, is_split: bool) -> Self {
        let stride = if is_split || index.step > 1 { 1 } else { entry.size() as i64 };
        Self { entry, index, is_split, stride }
    }

    pub fn offset_of(&self, index: i64) -> i64 {
        (index - self.index.values.low) * self.stride
    }
}

impl Record {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }
}
