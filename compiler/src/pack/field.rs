//! One declared key of one object: what the methods of a view give.
//!
//! An object remembers which keys were read, and `Catalogue::unused` reports the others. So a reader reads only
//! what it will use, and tests for a key with `is_given`. Merely to hold a field is no use of it.

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use num_rational::BigRational;
use rpg64_language::diagnostics::Checked;

use super::format::AnyItem;
use super::object::Member;
use super::{Catalogue, Json, Kind, Shape, View};

/// `Target` is the kind that its ids name, or the view of its entries.
pub struct Field<'a, Target = ()> {
    object: &'a Json,
    /// The key as it is declared.
    pub name: &'static str,
    shape: Shape,
    target: PhantomData<Target>,
}

impl<'a, Target> Field<'a, Target> {
    /// For `kind!` alone.
    pub fn declared(object: &'a Json, name: &'static str, shape: Shape) -> Self {
        Self { object, name, shape, target: PhantomData }
    }

    /// To stand in a list beside fields with other targets.
    pub fn untyped(&self) -> Field<'a> {
        Field::declared(self.object, self.name, self.shape)
    }

    /// The key with its place. This does not count as a use of it.
    pub(super) fn member(&self) -> Option<&'a Member> {
        Some(self.object.as_object()?.member(self.name)?)
    }

    /// This does not count as a use of the key.
    pub fn is_given(&self) -> bool {
        self.member().is_some()
    }

    /// Keys ignore case, and `null` counts as left out.
    pub fn get(&self) -> Option<&'a Json> {
        self.object.as_object()?.note_asked(self.name);
        self.object.peek(self.name)
    }

    /// Counts as a use of the key only if its value is one that `is_known`.
    pub fn peek_if(&self, is_known: impl Fn(&Json) -> bool) -> Option<&'a Json> {
        self.object.peek(self.name).filter(|value| is_known(value)).and_then(|_| self.get())
    }

    /// As `get`, but a blank text also counts as left out.
    pub fn filled(&self) -> Option<&'a Json> {
        self.get().filter(|value| !value.is_blank())
    }

    pub fn require(&self) -> Checked<&'a Json> {
        self.object.object()?;
        self.get().ok_or_else(|| self.object.at.error(format!("this object needs `{}`", self.name)))
    }

    /// The `Id` of the item that has this key.
    pub fn item_id(&self) -> Checked<&'a Json> {
        Field::<()>::declared(self.object, AnyItem::ID, Shape::Text).require()
    }

    /// False if the key is left out.
    pub fn flag(&self) -> Checked<bool> {
        self.get().map_or(Ok(false), Json::flag)
    }

    pub fn fraction(&self) -> Checked<Option<BigRational>> {
        self.get().map(Json::fraction).transpose()
    }

    /// A whole number in the declared range.
    pub fn number(&self) -> Checked<Option<i64>> {
        let range = match self.shape {
            Shape::Whole(low, high) => low..=high,
            _ => i32::MIN.into()..=i32::MAX.into(),
        };
        self.filled().map(|value| value.whole_number(range)).transpose()
    }

    pub fn number_or(&self, default: i64) -> Checked<i64> {
        Ok(self.number()?.unwrap_or(default))
    }

    /// As `number_or`, where this sort of game has a range of its own.
    pub fn number_within(&self, default: i64, range: RangeInclusive<i64>) -> Checked<i64> {
        self.filled().map_or(Ok(default), |value| value.whole_number(range))
    }

    /// Empty if the key is left out.
    pub fn list(&self, most: usize) -> Checked<&'a [Json]> {
        let Some(value) = self.get() else { return Ok(&[]) };
        let too_long = || value.at.error(format!("this list may have {most} entries at most"));
        Some(value.list()?).filter(|list| list.len() <= most).ok_or_else(too_long)
    }

    /// Of an object whose keys are the author's own. Empty if the key is left out.
    pub fn members(&self) -> Checked<&'a [Member]> {
        self.get().map_or(Ok(&[]), Json::members)
    }
}

impl<Target: View> Field<'_, Target> {
    /// The object that it holds.
    pub fn part(&self) -> Checked<Option<Target>> {
        self.get().map(|value| value.object().map(|_| Target::of(value))).transpose()
    }

    /// The objects in its list.
    pub fn entries(&self, most: usize) -> Checked<Vec<Target>> {
        Ok(self.list(most)?.iter().map(Target::of).collect())
    }
}

impl<Target: Kind> Field<'_, Target> {
    /// The item that it names. The key is required.
    pub fn find(&self, catalogue: &Catalogue) -> Checked<Target> {
        catalogue.named_by(self.require()?)
    }

    /// The items that its list names.
    pub fn find_all(&self, most: usize, catalogue: &Catalogue) -> Checked<Vec<Target>> {
        self.list(most)?.iter().map(|id| catalogue.named_by(id)).collect()
    }

    /// The place in the catalogue of the item that it names, unless it is left out or blank.
    pub fn place(&self, catalogue: &Catalogue) -> Checked<Option<usize>> {
        self.filled().map(|id| catalogue.position::<Target>(id.text()?, &id.at)).transpose()
    }
}
