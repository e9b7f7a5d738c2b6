//! A map's files, as the crate `tiled` reads them.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use tiled::{Error, Loader, ResourceReader};

use super::{Open, guard, json, xml};
use crate::formats::png;
use crate::{Fault, Fit, Image, fault};

/// For all that one map reads, as it can name the same file again and again.
const MAX_MEGABYTES: usize = 32;
const MAX_MEGAPIXELS: usize = 32;

pub struct Files<'a> {
    open: Open<'a>,
    bytes_read: usize,
    pixels_read: usize,
    fit: Fit,
    /// What the crate has asked for, starting with the map.
    asked: Vec<PathBuf>,
    images: HashMap<(PathBuf, Option<u32>), Rc<Image>>,
}

/// Reads the map with its tilesets and templates. Its images are read when they are needed.
pub fn load<'a>(path: &Path, fit: Fit, open: Open<'a>) -> Result<(tiled::Map, Files<'a>), Fault> {
    let files = Files { open, bytes_read: 0, pixels_read: 0, fit, asked: Vec::new(), images: HashMap::new() };
    let mut loader = Loader::with_reader(files);
    let outcome = loader.load_tmx_map(path);
    let (cache, files) = loader.into_inner();
    let why = match outcome {
        Ok(map) => return Ok((map, files)),
        Err(Error::ResourceLoadingError { err, .. }) => fault!("{err}"),
        // The crate takes an embedded tileset that it cannot read for a reference to a file.
        Err(Error::MalformedAttributes(why)) if why == "Missing attribute: source" => {
            fault!("a tileset in it is damaged")
        }
        Err(error) => fault!("it is not as Tiled writes it: {error}"),
    };
    // The fault is in the last file that was begun and not finished.
    let is_finished =
        |path: &PathBuf| cache.tilesets.contains_key(path) || cache.templates.contains_key(path);
    Err(match files.asked.iter().skip(1).rfind(|path| !is_finished(path)) {
        Some(path) => unusable(path, &why),
        None => why,
    })
}

impl ResourceReader for Files<'_> {
    type Resource = Cursor<String>;
    type Error = Fault;

    fn read_from(&mut self, path: &Path) -> Result<Cursor<String>, Fault> {
        self.asked.push(path.to_owned());
        let bytes = self.bytes(&direct(path))?;
        let text = str::from_utf8(&bytes).map_err(|_| fault!("it is not one of Tiled's files"))?;
        let text = text.trim_start_matches('\u{FEFF}');
        let mut root = if text.trim_start().starts_with('<') { xml::parse(text) } else { json::parse(text) }?;
        guard::prepare(&mut root)?;
        Ok(Cursor::new(root.to_string()))
    }
}

impl Files<'_> {
    fn bytes(&mut self, path: &Path) -> Result<Vec<u8>, Fault> {
        let bytes = (self.open)(path).map_err(Fault)?;
        self.bytes_read += bytes.len();
        if self.bytes_read > MAX_MEGABYTES << 20 {
            return Err(fault!("the map's files come to more than {MAX_MEGABYTES} MB"));
        }
        Ok(bytes)
    }

    pub fn image(&mut self, image: &tiled::Image) -> Result<Rc<Image>, Fault> {
        let key = image.transparent_colour.map(|it| u32::from_be_bytes([0, it.red, it.green, it.blue]));
        let path = direct(&image.source);
        if let Some(image) = self.images.get(&(path.clone(), key)) {
            return Ok(image.clone());
        }
        let image = self.bytes(&path).and_then(|bytes| {
            let is_png = bytes.starts_with(png::SIGNATURE);
            if is_png { png::read(&bytes, self.fit, key) } else { Err(fault!("it is not a PNG file")) }
        });
        let image = image.map_err(|why| unusable(&path, &why))?;
        self.pixels_read += image.pixels.len();
        if self.pixels_read > MAX_MEGAPIXELS * 1_000_000 {
            return Err(fault!("the map's images come to more than {MAX_MEGAPIXELS} million pixels"));
        }
        Ok(self.images.entry((path, key)).or_insert(Rc::new(image)).clone())
    }
}

fn unusable(path: &Path, why: &Fault) -> Fault {
    fault!("`{}` cannot be used: {why}", direct(path).display())
}

/// The same path, with `..` only at its start, where it leaves the root.
fn direct(winding: &Path) -> PathBuf {
    let mut path = PathBuf::new();
    for part in winding.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() => _ = path.pop(),
            _ => path.push(part),
        }
    }
    path
}
