//! A file as a tree of XML elements, which can be checked and mended before the crate `tiled` reads it.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt;

use quick_xml::escape::{escape, unescape};
use quick_xml::events::Event;

use crate::{Fault, fault};

const MAX_DEPTH: usize = 64;

#[derive(Default)]
pub struct Element {
    pub tag: String,
    pub attributes: BTreeMap<String, String>,
    pub children: Vec<Element>,
    pub text: String,
}

impl Element {
    pub fn new(tag: &str) -> Self {
        Self { tag: tag.to_owned(), ..Self::default() }
    }

    /// Empty if there is no such attribute.
    pub fn get(&self, name: &str) -> &str {
        self.attributes.get(name).map_or("", String::as_str)
    }

    pub fn set(&mut self, name: &str, value: impl ToString) {
        self.attributes.insert(name.to_owned(), value.to_string());
    }

    pub fn number(&self, name: &str) -> Result<u32, Fault> {
        self.get(name).parse().map_err(|_| fault!("the {} needs a whole number as its `{name}`", self.tag))
    }
}

impl fmt::Display for Element {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "<{}", self.tag)?;
        self.attributes.iter().try_for_each(|(name, value)| write!(out, r#" {name}="{}""#, escape(value)))?;
        if self.text.is_empty() && self.children.is_empty() {
            return out.write_str("/>");
        }
        write!(out, ">{}", escape(&self.text))?;
        self.children.iter().try_for_each(|child| child.fmt(out))?;
        write!(out, "</{}>", self.tag)
    }
}

pub fn parse(text: &str) -> Result<Element, Fault> {
    let mut reader = quick_xml::Reader::from_str(text);
    root(&mut reader).map_err(|error| {
        let line = 1 + text.bytes().take(reader.buffer_position() as usize).filter(|it| *it == b'\n').count();
        fault!("its XML is damaged in line {line}: {error}")
    })
}

fn root(reader: &mut quick_xml::Reader<&[u8]>) -> Result<Element, Box<dyn Error>> {
    reader.config_mut().expand_empty_elements = true;
    let mut open = Vec::new();
    loop {
        let text = match reader.read_event()? {
            Event::Start(_) if open.len() == MAX_DEPTH => return Err("it is nested too deeply".into()),
            Event::Start(start) => {
                let mut element = Element::new(str::from_utf8(start.name().0)?);
                for attribute in start.attributes() {
                    let attribute = attribute?;
                    let value = unescape(str::from_utf8(&attribute.value)?)?;
                    element.set(str::from_utf8(attribute.key.0)?, value);
                }
                open.push(element);
                continue;
            }
            Event::End(_) => {
                let element = open.pop().ok_or("an element ends that never began")?;
                let Some(parent) = open.last_mut() else { return Ok(element) };
                parent.children.push(element);
                continue;
            }
            Event::Text(text) => str::from_utf8(&text)?.replace("\r\n", "\n"),
            Event::CData(text) => str::from_utf8(&text)?.to_owned(),
            Event::GeneralRef(name) => unescape(&format!("&{};", str::from_utf8(&name)?))?.into_owned(),
            Event::Eof => return Err("it ends too soon".into()),
            _ => continue,
        };
        if let Some(element) = open.last_mut() {
            element.text += &text;
        }
    }
}
