//! Keys: their names, their places in the matrix, and their PETSCII codes.

/// Each table is indexed by `8 * column + row`, and holds PETSCII. 0 marks a modifier key.
const PLAIN: &[u8; 64] =
    b"\x14\r\x1d\x88\x85\x86\x87\x113WA4ZSE\x005RD6CFTX7YG8BHUV9IJ0MKON+PL-.:@,\\*;\x13\x00=^/1_\x002 \x00Q\x03";
const SHIFTED: &[u8; 64] = b"\x94\x8d\x9d\x8c\x89\x8a\x8b\x91#\xd7\xc1$\xda\xd3\xc5\x00%\xd2\xc4&\xc3\xc6\xd4\xd8\
    '\xd9\xc7(\xc2\xc8\xd5\xd6)\xc9\xca0\xcd\xcb\xcf\xce\xdb\xd0\xcc\xdd>[\xba<\xa9\xc0]\x93\x00=\xde?!_\x00\"\xa0\x00\xd1\x83";
const WITH_COMMODORE: &[u8; 64] = b"\x94\x8d\x9d\x8c\x89\x8a\x8b\x91\x96\xb3\xb0\x97\xad\xae\xb1\x00\x98\xb2\xac\x99\xbc\xbb\xa3\xbd\
    \x9a\xb7\xa5\x9b\xbf\xb4\xb8\xbe)\xa2\xb50\xa7\xa1\xb9\xaa\xa6\xaf\xb6\xdc>[\xa4<\xa8\xdf]\x93\x00=\xde?\x81_\x00\x95\xa0\x00\xab\x83";
/// CTRL with the digits 0 to 9: reverse off, eight colours, and reverse on.
const DIGITS_WITH_CONTROL: [u8; 10] = [0x92, 0x90, 0x05, 0x1C, 0x9F, 0x9C, 0x1E, 0x1F, 0x9E, 0x12];

const LEFT_SHIFT: u64 = 1 << 15;
const RIGHT_SHIFT: u64 = 1 << 52;
const CONTROL: u64 = 1 << 58;
const COMMODORE: u64 = 1 << 61;

/// The keys that give no code.
const SILENT: [(&str, Key); 5] = [
    ("shift", Key::at(LEFT_SHIFT)),
    ("rshift", Key::at(RIGHT_SHIFT)),
    ("ctrl", Key::at(CONTROL)),
    ("commodore", Key::at(COMMODORE)),
    ("restore", Key { matrix: 0, restore: true }),
];

const NAMED: [(&str, u8); 19] = [
    ("space", 0x20),
    ("return", 0x0D),
    ("stop", 0x03),
    ("del", 0x14),
    ("home", 0x13),
    ("clear", 0x93),
    ("inst", 0x94),
    ("up", 0x91),
    ("down", 0x11),
    ("left", 0x9D),
    ("right", 0x1D),
    ("f1", 0x85),
    ("f2", 0x89),
    ("f3", 0x86),
    ("f4", 0x8A),
    ("f5", 0x87),
    ("f6", 0x8B),
    ("f7", 0x88),
    ("f8", 0x8C),
];

/// What the KERNAL's tables hold for a key that gives nothing, and after their last key.
pub const NO_CODE: u8 = 0xFF;

/// The codes that the keys give while a modifier is held.
#[derive(Clone, Copy)]
pub enum Layout {
    Plain,
    Shifted,
    Commodore,
    Control,
}

impl Layout {
    pub const ALL: [Self; 4] = [Self::Plain, Self::Shifted, Self::Commodore, Self::Control];

    /// `modifiers` has SHIFT, the Commodore key and CTRL as bits 0 to 2.
    pub fn of(modifiers: u8) -> Self {
        match modifiers {
            0 | 3 => Self::Plain,
            1 => Self::Shifted,
            2 => Self::Commodore,
            _ => Self::Control,
        }
    }

    /// What the KERNAL's table has for a position in the matrix. For a modifier key, that is its bit.
    pub fn entry(self, index: usize) -> Option<u8> {
        let Some(&plain) = PLAIN.get(index) else { return (index == PLAIN.len()).then_some(NO_CODE) };
        Some(match self {
            Self::Control => with_control(plain),
            _ if plain == 0 => Key::at(1 << index).modifiers(),
            Self::Plain => plain,
            Self::Shifted => SHIFTED[index],
            Self::Commodore => WITH_COMMODORE[index],
        })
    }
}

fn with_control(plain: u8) -> u8 {
    match plain {
        b'0'..=b'9' => DIGITS_WITH_CONTROL[usize::from(plain - b'0')],
        b'@'..=b'^' => plain - b'@',
        b'_' => 0x06,
        b':' => 0x1B,
        b';' => 0x1D,
        b'=' => 0x1F,
        _ => NO_CODE,
    }
}

/// A key, or several held together. Keys combine with `|`, and the default is no key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Key {
    matrix: u64,
    /// RESTORE is wired to the NMI line, not to the matrix.
    pub(crate) restore: bool,
}

impl std::ops::BitOr for Key {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { matrix: self.matrix | other.matrix, restore: self.restore | other.restore }
    }
}

/// Text that names no key.
#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a key: write a character, keys joined as in {{ctrl+1}}, or one of {names}", names = key_names())]
pub struct UnknownKey(String);

fn key_names() -> String {
    let names = NAMED.iter().map(|(name, _)| name).chain(SILENT.iter().map(|(name, _)| name));
    names.map(|name| format!("{{{name}}}")).collect::<Vec<_>>().join(" ")
}

impl Key {
    const fn at(matrix: u64) -> Self {
        Self { matrix, restore: false }
    }

    /// The key, with SHIFT or the Commodore key if need be, for which GETIN gives `code`.
    pub fn from_petscii(code: u8) -> Option<Self> {
        [(PLAIN, 0), (SHIFTED, LEFT_SHIFT), (WITH_COMMODORE, COMMODORE)].into_iter().find_map(
            |(table, modifier)| {
                let index = table.iter().position(|entry| *entry == code && code != 0)?;
                Some(Self::at(1 << index | modifier))
            },
        )
    }

    /// Reads text such as `qaop{space}{ctrl+1}`. A capital letter is typed with SHIFT.
    pub fn parse_all(mut text: &str) -> Result<Vec<Self>, UnknownKey> {
        let mut keys = Vec::new();
        while let Some(first) = text.chars().next() {
            let length = if first == '{' {
                text.find('}').map_or(text.len(), |end| end + 1)
            } else {
                first.len_utf8()
            };
            let (word, rest) = text.split_at(length);
            let key = match word.strip_prefix('{') {
                Some(names) => names.strip_suffix('}').and_then(|names| Self::chord(&names.to_lowercase())),
                None => petscii_of(first).and_then(Self::from_petscii),
            };
            keys.push(key.ok_or_else(|| UnknownKey(word.to_owned()))?);
            text = rest;
        }
        Ok(keys)
    }

    fn chord(names: &str) -> Option<Self> {
        let names = names.replace("++", "+plus");
        names.split('+').try_fold(Self::default(), |chord, name| Some(chord | Self::named(name.trim())?))
    }

    fn named(name: &str) -> Option<Self> {
        let character = if name == "plus" { Some('+') } else { name.parse().ok() };
        let code = NAMED.iter().find(|(known, _)| *known == name).map(|(_, code)| *code);
        let silent = SILENT.iter().find(|(known, _)| *known == name).map(|(_, key)| *key);
        silent.or_else(|| Self::from_petscii(code.or(character.and_then(petscii_of))?))
    }

    pub(crate) fn rows_by_column(self) -> [u8; 8] {
        self.matrix.to_le_bytes()
    }

    /// SHIFT, the Commodore key and CTRL as bits 0 to 2, as the KERNAL keeps them.
    fn modifiers(self) -> u8 {
        let held = |keys: u64| u8::from(self.matrix & keys != 0);
        held(LEFT_SHIFT | RIGHT_SHIFT) | held(COMMODORE) << 1 | held(CONTROL) << 2
    }
}

fn petscii_of(character: char) -> Option<u8> {
    match character {
        'a'..='z' => Some(character.to_ascii_uppercase() as u8),
        'A'..='Z' => Some(character as u8 | 0x80),
        ' '..='@' | '[' | ']' | '^' => Some(character as u8),
        '\n' => Some(b'\r'),
        '£' => Some(b'\\'),
        '↑' => Some(b'^'),
        '←' => Some(b'_'),
        _ => None,
    }
}
