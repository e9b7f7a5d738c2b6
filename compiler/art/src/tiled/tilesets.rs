//! The files that a map refers to, and the pictures of their tiles.

use std::collections::{BTreeMap, HashMap};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use serde::de::DeserializeOwned;

use super::{MAX_FRAMES, Open, SIDE, documents};
use crate::formats::png;
use crate::{Fault, Fit, Image, fault};

const FLIPPED_ACROSS: u32 = 1 << 31;
const FLIPPED_DOWN: u32 = 1 << 30;
const TRANSPOSED: u32 = 1 << 29;
/// What is left of a tile's number without those, and without the flag of hexagonal maps.
pub const NUMBER: u32 = (1 << 28) - 1;

pub struct Files<'a> {
    open: Open<'a>,
    fit: Fit,
    images: HashMap<(PathBuf, Option<u32>), Rc<Image>>,
    tilesets: HashMap<PathBuf, Rc<Tileset>>,
}

pub struct Tileset {
    /// The file that its paths start from.
    file: PathBuf,
    pub document: documents::Tileset,
    /// Those that have more than their place in the image.
    pub tiles: BTreeMap<u32, documents::Tile>,
}

/// A map's tilesets, by the number of their first tile.
pub struct Tilesets(BTreeMap<u32, Rc<Tileset>>);

/// The path of what `file` calls `name`. It has `..` only at its start, where it leaves the root.
pub fn beside(file: &Path, name: &str) -> PathBuf {
    let mut path = PathBuf::new();
    for part in file.with_file_name(name).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() => _ = path.pop(),
            _ => path.push(part),
        }
    }
    path
}

impl<'a> Files<'a> {
    pub fn new(open: Open<'a>, fit: Fit) -> Self {
        Self { open, fit, images: HashMap::new(), tilesets: HashMap::new() }
    }

    fn read<T>(&mut self, path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, Fault>) -> Result<T, Fault> {
        let outcome = (self.open)(path).map_err(Fault).and_then(|bytes| parse(&bytes));
        outcome.map_err(|why| fault!("`{}` cannot be used: {why}", path.display()))
    }

    pub fn document<T: DeserializeOwned>(&mut self, path: &Path) -> Result<T, Fault> {
        self.read(path, documents::parse)
    }

    /// The tilesets that `file` holds or names.
    pub fn tilesets(&mut self, file: &Path, list: Vec<documents::Tileset>) -> Result<Tilesets, Fault> {
        let mut tilesets = BTreeMap::new();
        for entry in list {
            let first = entry.firstgid;
            let tileset = match entry.source.as_ref().map(|source| beside(file, source)) {
                None => Tileset::new(file, entry),
                Some(path) if self.tilesets.contains_key(&path) => self.tilesets[&path].clone(),
                Some(path) => {
                    let tileset = Tileset::new(&path, self.document(&path)?);
                    self.tilesets.entry(path).or_insert(tileset).clone()
                }
            };
            tilesets.insert(first, tileset);
        }
        Ok(Tilesets(tilesets))
    }

    fn image(&mut self, tileset: &Tileset, name: &str) -> Result<Rc<Image>, Fault> {
        let key = tileset.document.transparentcolor.as_ref();
        let key = key.and_then(|text| u32::from_str_radix(text.trim_start_matches('#'), 16).ok());
        let (path, fit) = (beside(&tileset.file, name), self.fit);
        if let Some(image) = self.images.get(&(path.clone(), key)) {
            return Ok(image.clone());
        }
        let image = self.read(&path, |bytes| {
            let is_png = bytes.starts_with(png::SIGNATURE);
            if is_png { png::read(bytes, fit, key) } else { Err(fault!("it is not a PNG file")) }
        })?;
        Ok(self.images.entry((path, key)).or_insert(Rc::new(image)).clone())
    }
}

impl Tilesets {
    /// A tile's tileset, and its number there.
    pub fn find(&self, gid: u32) -> Result<(&Tileset, u32), Fault> {
        let number = gid & NUMBER;
        let found = self.0.range(..=number).next_back();
        let (first, tileset) = found.ok_or_else(|| fault!("tile {number} is in no tileset"))?;
        Ok((tileset, number - first))
    }

    /// The frames of a tile as it lies in the map. Those of a long animation are taken at even steps.
    pub fn frames(&self, gid: u32, files: &mut Files) -> Result<Vec<Image>, Fault> {
        let (tileset, id) = self.find(gid)?;
        let animation = tileset.tiles.get(&id).map_or(&[][..], |tile| &tile.animation);
        let count = animation.len().clamp(1, MAX_FRAMES);
        let ids =
            (0..count).map(|step| animation.get(step * animation.len() / count).map_or(id, |it| it.tileid));
        ids.map(|id| Ok(flipped(&tileset.picture(id, files)?, gid))).collect()
    }
}

impl Tileset {
    fn new(file: &Path, mut document: documents::Tileset) -> Rc<Self> {
        let tiles = document.tiles.drain(..).map(|tile| (tile.id, tile)).collect();
        Rc::new(Self { file: file.to_owned(), document, tiles })
    }

    fn picture(&self, id: u32, files: &mut Files) -> Result<Image, Fault> {
        let documents::Tileset { name, margin, spacing, .. } = &self.document;
        let missing = || fault!("the tileset `{name}` has no tile {id}");
        let (image, [x, y], [width, height]) = if let Some(image) = &self.document.image {
            let image = files.image(self, image)?;
            let (margin, spacing) = (usize::from(*margin), usize::from(*spacing));
            let columns = match self.document.columns {
                0 => ((image.width + spacing).saturating_sub(margin) / (SIDE + spacing)).max(1),
                columns => columns.into(),
            };
            let place = [id as usize % columns, id as usize / columns].map(|n| margin + n * (SIDE + spacing));
            (image, place, [self.document.tilewidth, self.document.tileheight].map(usize::from))
        } else {
            let tile = self.tiles.get(&id).ok_or_else(missing)?;
            let image = files.image(self, tile.image.as_ref().ok_or_else(missing)?)?;
            let size =
                [tile.width.map_or(image.width, usize::from), tile.height.map_or(image.height, usize::from)];
            (image, [tile.x, tile.y].map(usize::from), size)
        };
        if [width, height] != [SIDE; 2] {
            Err(fault!(
                "the tileset `{name}` has tiles of {width} by {height}, but they must be {SIDE} by {SIDE}"
            ))
        } else if self.document.tileoffset != documents::Offset::default() {
            Err(fault!("the tileset `{name}` has a drawing offset, but tiles must lie on the grid"))
        } else if x + SIDE > image.width || y + SIDE > image.height {
            Err(missing())
        } else {
            Ok(image.crop(x, y, SIDE, SIDE))
        }
    }
}

/// Tiled transposes first, so this undoes that last.
fn flipped(image: &Image, gid: u32) -> Image {
    let flip = |place, flag| if gid & flag == 0 { place } else { SIDE - 1 - place };
    Image::from_fn(SIDE, SIDE, |x, y| {
        let (x, y) = (flip(x, FLIPPED_ACROSS), flip(y, FLIPPED_DOWN));
        if gid & TRANSPOSED == 0 { image.get(x, y) } else { image.get(y, x) }
    })
}
