//! CharPad's CTM, versions 5 to 9.
//!
//! Every version has a header, the characters, the tiles if they are used, and the map. Version 5 has all counts
//! in its header. Later ones have them in blocks, each of which starts with a numbered marker.

use super::{Bytes, MAX_SIDE, Sheet, TileMap};
use crate::{Fault, Image, fault, inks};

/// In characters.
const MAX_TILE_SIDE: usize = 10;
const MAX_MAP_SIDE: usize = 8192;
const MARKER: [u8; 2] = [0xDA, 0xB0];

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Hires,
    Multicolour,
    HiresBitmap,
    MulticolourBitmap,
}

/// What has colours of its own.
#[derive(Clone, Copy, PartialEq)]
enum Colouring {
    Project,
    Tile,
    Char,
}

/// The colour RAM, and the low and the high half of the screen's byte. Only bitmaps use the last two.
type OwnColours = [u8; 3];

struct Header {
    version: u8,
    mode: Mode,
    colouring: Colouring,
    has_tiles: bool,
    shared: [u8; 3],
    own: OwnColours,
    /// The first form of version 8 has four bytes wherever there are own colours.
    is_prototype: bool,
    /// Version 5 may give each tile its own run of characters, and then does not list them.
    is_expanded: bool,
}

struct Tiles {
    size: [usize; 2],
    chars: Vec<usize>,
}

struct Project<'a> {
    chars: &'a [u8],
    tiles: Option<Tiles>,
    /// By character or by tile, as the header says.
    colours: Vec<OwnColours>,
    map: TileMap,
}

/// Takes what follows the signature.
///
/// The sheet's cells are the tiles. Without tiles it is the map's picture, or else the characters.
pub fn read(file: &[u8]) -> Result<Sheet, Fault> {
    let mut file = Bytes(file);
    let header = Header::read(&mut file)?;
    let project = if header.version == 5 { read_flat(&header, file)? } else { read_blocks(&header, file)? };
    let has_map = project.map.tiles.iter().any(|tile| *tile != project.map.tiles[0]);
    let sheet = draw(&header, project)?;
    let picture = (has_map && !header.has_tiles).then(|| sheet.map_picture()).flatten();
    Ok(match picture {
        Some(picture) => Sheet { shared: sheet.shared, ..Sheet::of_picture(picture) },
        None => sheet,
    })
}

impl Header {
    fn read(file: &mut Bytes) -> Result<Self, Fault> {
        let version = file.byte()?;
        let (mut is_prototype, mut is_expanded) = (false, false);
        let (mode, colouring, tiles_flag, shared, own) = match version {
            5 | 6 => {
                let [background, one, two, own, colouring, flags] = file.array()?;
                let (mode, tiles) = if version == 5 { (flags >> 2, flags) } else { (flags, flags >> 1) };
                is_expanded = version == 5 && flags & 2 != 0;
                (mode & 1, colouring, tiles, [background, one, two], [own, 0, 0])
            }
            7 => {
                let [background, one, two, _three, own, colouring, mode, flags] = file.array()?;
                (mode, colouring, flags, [background, one, two], [own, 0, 0])
            }
            8 | 82 | 9 => {
                let [mode, colouring, flags] = file.array()?;
                let _grid = file.take(if version == 9 { 5 } else { 0 })?;
                let (shared, _three, mut own) = (file.array()?, file.byte()?, file.array()?);
                is_prototype = version == 8 && !file.0.starts_with(&MARKER);
                if is_prototype {
                    own = [file.byte()?, 0, 0];
                }
                (mode, colouring, flags, shared, own)
            }
            _ => return Err(fault!("it is version {version} of CharPad's format: 5 to 9 are read")),
        };
        let mode = match mode {
            0 => Mode::Hires,
            1 => Mode::Multicolour,
            2 => return Err(fault!("it is in extended colour mode, which is not read")),
            3 | 4 if is_prototype => return Err(fault!("its bitmap must be saved again by a newer CharPad")),
            3 if version >= 8 => Mode::HiresBitmap,
            4 if version >= 8 => Mode::MulticolourBitmap,
            _ => return Err(fault!("the file is damaged: CharPad has no display mode {mode}")),
        };
        let has_tiles = tiles_flag & 1 == 1;
        let colouring = match colouring {
            1 if has_tiles => Colouring::Tile,
            0 | 1 => Colouring::Project,
            2 => Colouring::Char,
            _ => return Err(fault!("the file is damaged: CharPad has no colouring method {colouring}")),
        };
        let shared = shared.map(|colour| colour & 15);
        Ok(Self { version, mode, colouring, has_tiles, shared, own, is_prototype, is_expanded })
    }

    /// Until version 7, a character's byte has its material in the high half.
    fn read_colours(&self, file: &mut Bytes, count: usize) -> Result<Vec<OwnColours>, Fault> {
        let one = |_| match self.mode {
            _ if self.is_prototype => file.array().map(|[_, _, _, colour]| [colour, 0, 0]),
            Mode::Hires | Mode::Multicolour => file.array().map(|[colour]| [colour, 0, 0]),
            Mode::HiresBitmap => file.array().map(|[low, high]| [0, low, high]),
            Mode::MulticolourBitmap => file.array(),
        };
        (0..count).map(one).collect()
    }

    fn inks(&self, own: OwnColours) -> Vec<Option<u8>> {
        let ([background, one, two], [colour, low, high]) = (self.shared, own.map(|colour| colour & 15));
        let inks: &[u8] = match self.mode {
            Mode::Multicolour if colour >= 8 => &[background, one, two, colour - 8],
            Mode::Hires | Mode::Multicolour => &[background, colour],
            Mode::HiresBitmap => &[low, high],
            Mode::MulticolourBitmap => &[background, high, low, colour],
        };
        inks.iter().copied().map(Some).collect()
    }
}

/// Version 5.
fn read_flat<'a>(header: &Header, mut file: Bytes<'a>) -> Result<Project<'a>, Fault> {
    let (char_count, tile_count) = (file.word()? + 1, file.word()? + 1);
    let (tile_size, map_size) = (file.array()?, [file.word()?, file.word()?]);
    let chars = file.take(8 * char_count)?;
    let mut colours = header.read_colours(&mut file, char_count)?;
    let mut tiles = None;
    if header.has_tiles {
        let size = checked_tile_size(tile_size, tile_count)?;
        let count = tile_count * size[0] * size[1];
        let chars = if header.is_expanded { (0..count).collect() } else { file.words(count)? };
        tiles = Some(Tiles { size, chars });
    }
    if header.colouring == Colouring::Tile {
        colours = header.read_colours(&mut file, tile_count)?;
    }
    Ok(Project { chars, tiles, colours, map: read_map(&mut file, map_size)? })
}

/// Versions 6 to 9.
fn read_blocks<'a>(header: &Header, mut file: Bytes<'a>) -> Result<Project<'a>, Fault> {
    let mut blocks = 0;
    let mut start = |file: &mut Bytes, what: &str| {
        let marker = [MARKER[0], MARKER[1] + blocks];
        blocks += 1;
        let is_there = file.array()? == marker;
        is_there.then_some(()).ok_or_else(|| fault!("the file is damaged: the block of {what} is missing"))
    };
    start(&mut file, "characters")?;
    let char_count = file.word()? + 1;
    let chars = file.take(8 * char_count)?;
    if header.version >= 8 {
        start(&mut file, "materials")?;
        file.take(char_count)?;
    }
    let (mut colours, mut tiles) = (Vec::new(), None);
    if header.version < 8 || header.colouring == Colouring::Char {
        start(&mut file, "the characters' colours")?;
        colours = header.read_colours(&mut file, char_count)?;
    }
    if header.has_tiles {
        start(&mut file, "tiles")?;
        let count = file.word()? + 1;
        let size = checked_tile_size(file.array()?, count)?;
        tiles = Some(Tiles { size, chars: file.words(count * size[0] * size[1])? });
        if header.colouring == Colouring::Tile {
            start(&mut file, "the tiles' colours")?;
            colours = header.read_colours(&mut file, count)?;
        }
        start(&mut file, "tags")?;
        file.take(count)?;
        start(&mut file, "names")?;
        for _ in 0..count {
            while file.byte()? != 0 {}
        }
    }
    start(&mut file, "the map")?;
    let size = [file.word()?, file.word()?];
    Ok(Project { chars, tiles, colours, map: read_map(&mut file, size)? })
}

fn checked_tile_size(size: [u8; 2], count: usize) -> Result<[usize; 2], Fault> {
    let size @ [width, height] = size.map(usize::from);
    if size.iter().any(|side| !(1..=MAX_TILE_SIDE).contains(side)) {
        Err(fault!("its tiles are {width} by {height} characters, but a side may be 1 to {MAX_TILE_SIDE}"))
    } else if 64 * width * height * count > MAX_SIDE * MAX_SIDE {
        Err(fault!("its {count} tiles have more pixels than the limit of {MAX_SIDE} by {MAX_SIDE}"))
    } else {
        Ok(size)
    }
}

fn read_map(file: &mut Bytes, [width, height]: [usize; 2]) -> Result<TileMap, Fault> {
    if width.max(height) > MAX_MAP_SIDE {
        return Err(fault!(
            "its map is {width} by {height}, and the limit is {MAX_MAP_SIDE} by {MAX_MAP_SIDE}"
        ));
    }
    Ok(TileMap { width, height, tiles: file.words(width * height)? })
}

fn draw(header: &Header, Project { chars, tiles, colours, map }: Project) -> Result<Sheet, Fault> {
    let (chars, _) = chars.as_chunks::<8>();
    let tiles = tiles.unwrap_or_else(|| Tiles { size: [1, 1], chars: (0..chars.len()).collect() });
    if let Some(char) = tiles.chars.iter().find(|char| **char >= chars.len()) {
        return Err(fault!("a tile has character {char}, but there are only {}", chars.len()));
    }
    let draw_char = |tile: usize, char: usize| {
        let own = match header.colouring {
            Colouring::Project => header.own,
            Colouring::Tile => colours[tile],
            Colouring::Char => colours[char],
        };
        Image { width: 8, height: 8, pixels: inks::unpack(&chars[char], &header.inks(own)) }
    };
    let [width, height] = tiles.size;
    let cells = Vec::from_iter(tiles.chars.chunks(width * height).enumerate().map(|(tile, chars)| {
        Image::of_cells(&Vec::from_iter(chars.iter().map(|char| draw_char(tile, *char))), width)
    }));
    if let Some(tile) = map.tiles.iter().find(|tile| **tile >= cells.len()) {
        return Err(fault!("the map has tile {tile}, but there are only {}", cells.len()));
    }
    let shared = matches!(header.mode, Mode::Hires | Mode::Multicolour).then_some(header.shared);
    Ok(Sheet { map: Some(map).filter(|map| !map.tiles.is_empty()), ..Sheet::of_cells(&cells, shared) })
}
