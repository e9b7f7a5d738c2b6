//! JSON as authors write it, with the place of every value.
//!
//! The keys of an object are read through a view, which `kind!` declares.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use rpg64_language::diagnostics::{Checked, Location, did_you_mean};
use rpg64_language::formula::{self, Kind};

use num_rational::BigRational;

use super::object::{Member, Object};

const MAX_NESTING: usize = 64;

#[derive(Clone, Debug)]
pub struct Json {
    pub at: Location,
    pub(super) data: Data,
}

#[derive(Clone, Debug)]
pub(super) enum Data {
    Null,
    /// A string's contents, or a number or truth value as written. Each may stand for the others.
    Text(Arc<str>),
    List(Arc<[Json]>),
    Object(Arc<Object>),
}

pub fn parse(file: &Location) -> Checked<Json> {
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        ..ParseOptions::default()
    };
    let parsed =
        jsonc_parser::parse_to_ast(file.text(), &CollectOptions::default(), &options).map_err(|error| {
            let at = file.at(error.range().start..error.range().end);
            let hint = if at.text().starts_with(['“', '”', '„']) {
                "; JSON takes straight quotes"
            } else {
                ""
            };
            at.error(format!("invalid JSON: {}{hint}", error.kind()))
        })?;
    convert(&parsed.value.ok_or_else(|| file.error("invalid JSON: the file holds no value"))?, file, 0)
}

fn convert(value: &ast::Value, file: &Location, depth: usize) -> Checked<Json> {
    let at = file.at(value.start()..value.end());
    let data = match value {
        _ if depth > MAX_NESTING => return Err(at.error(format!("JSON may nest {MAX_NESTING} deep at most"))),
        ast::Value::NullKeyword(_) => Data::Null,
        ast::Value::StringLit(string) => Data::Text(string.value.as_ref().into()),
        ast::Value::NumberLit(_) | ast::Value::BooleanLit(_) => Data::Text(at.text().into()),
        ast::Value::Array(array) => Data::List(
            array.elements.iter().map(|element| convert(element, file, depth + 1)).collect::<Checked<_>>()?,
        ),
        ast::Value::Object(written) => {
            let mut object = Object::default();
            for ast::ObjectProp { name, value, .. } in &written.properties {
                let (key, key_at) = (name.as_str(), file.at(name.start()..name.end()));
                if object.written(key).is_some() {
                    return Err(key_at.error(format!("`{key}` is given twice in this object")));
                }
                object.set(key, &key_at, convert(value, file, depth + 1)?);
            }
            Data::Object(object.into())
        }
    };
    Ok(Json { at, data })
}

impl Json {
    /// A value that was written outside JSON.
    pub fn literal(text: &str, at: &Location) -> Self {
        Self { at: at.clone(), data: Data::Text(text.into()) }
    }

    pub(super) fn null(at: &Location) -> Self {
        Self { at: at.clone(), data: Data::Null }
    }

    pub(super) fn of_list(entries: Vec<Self>, at: &Location) -> Self {
        Self { at: at.clone(), data: Data::List(entries.into()) }
    }

    pub(super) fn of_object(object: Object, at: &Location) -> Self {
        Self { at: at.clone(), data: Data::Object(object.into()) }
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    pub(super) fn is_blank(&self) -> bool {
        matches!(&self.data, Data::Text(text) if text.trim().is_empty())
    }

    pub(super) fn as_object(&self) -> Option<&Object> {
        if let Data::Object(object) = &self.data { Some(object) } else { None }
    }

    pub(super) fn object(&self) -> Checked<&Object> {
        self.as_object().ok_or_else(|| self.at.error("expected an object in `{ }`"))
    }

    /// Its text as a place to read lines from. That of a string with escapes is a copy, named for where it stands.
    pub fn as_lines(&self) -> Checked<Location> {
        let text = self.text()?;
        let inside = self.place_of(&(0..text.len()));
        if inside.text() == text {
            return Ok(inside);
        }
        let lines_above = self.at.file.text[..self.at.bytes.start].matches('\n').count();
        let copy = Location::whole(&self.at.file.name, "\n".repeat(lines_above) + text);
        Ok(copy.at(lines_above..lines_above + text.len()))
    }

    /// For an object whose keys are the author's own, such as ids.
    pub fn members(&self) -> Checked<&[Member]> {
        Ok(self.object()?.members())
    }

    pub fn list(&self) -> Checked<&[Self]> {
        if let Data::List(items) = &self.data {
            Ok(items)
        } else {
            Err(self.at.error("expected a list in `[ ]`"))
        }
    }

    pub fn text(&self) -> Checked<&str> {
        if let Data::Text(text) = &self.data {
            Ok(text)
        } else {
            Err(self.at.error("expected text or a number"))
        }
    }

    /// Keys ignore case, and `null` counts as left out. This does not count as a use of the key.
    pub(super) fn peek(&self, key: &str) -> Option<&Self> {
        Some(&self.as_object()?.member(key)?.value)
    }

    /// Takes `5.0` and `"5"` too, as other tools write them.
    pub fn whole_number(&self, range: RangeInclusive<i64>) -> Checked<i64> {
        let number = self.text()?.trim().parse::<f64>().ok().filter(|number| number.fract() == 0.0);
        number.map(|number| number as i64).filter(|number| range.contains(number)).ok_or_else(|| {
            self.at.error(format!("expected a whole number from {} to {}", range.start(), range.end()))
        })
    }

    /// Exactly as written: `0.1` is a tenth.
    pub fn fraction(&self) -> Checked<BigRational> {
        let text = self.text()?.trim();
        let negated = text.strip_prefix(['-', '−']);
        match formula::parse(negated.unwrap_or(text)).map(|expr| expr.kind) {
            Ok(Kind::Number(value)) => Ok(if negated.is_some() { -value } else { value }),
            _ => Err(self.at.error("expected a number, such as `2` or `-1.5`")),
        }
    }

    pub fn flag(&self) -> Checked<bool> {
        self.text()?.trim().to_lowercase().parse().map_err(|_| self.at.error("expected `true` or `false`"))
    }

    /// The place in `names` of this text, whatever its case.
    pub fn one_of(&self, what: &str, names: &[&str]) -> Checked<usize> {
        let text = self.text()?.trim();
        let unknown = || self.at.error(format!("unknown {what} `{text}`{}", did_you_mean(text, names)));
        names.iter().position(|name| name.eq_ignore_ascii_case(text)).ok_or_else(unknown)
    }

    /// Where a stretch of this value's text stands in the file, which differs after an escape.
    pub fn place_of(&self, stretch: &Range<usize>) -> Location {
        if self.text().is_ok_and(|text| text == self.at.text()) {
            return self.at.at(self.at.bytes.start + stretch.start..self.at.bytes.start + stretch.end);
        }
        let (Data::Text(text), Some(written)) = (&self.data, self.at.text().strip_prefix('"')) else {
            return self.at.clone();
        };
        let offset = |end: usize| {
            let written_length =
                |offset: usize, character: char| match written.as_bytes().get(offset..offset + 2) {
                    Some(b"\\u") => 6 * character.len_utf16(),
                    Some([b'\\', _]) => 2,
                    _ => character.len_utf8(),
                };
            self.at.bytes.start
                + 1
                + text[..text.floor_char_boundary(end)]
                    .chars()
                    .fold(0, |offset, c| offset + written_length(offset, c))
        };
        self.at.at(offset(stretch.start)..offset(stretch.end))
    }
}
