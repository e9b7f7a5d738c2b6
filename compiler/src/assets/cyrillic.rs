//! The project's own Cyrillic glyphs, drawn to match the stock Latin ones.

/// Pairs of a Cyrillic letter and the Latin letter of the same shape.
const TWINS: &str = "АAВBЕEКKМMНHОOРPСCТTХXаaеeоoрpсcуyхxІIіiЈJјjЅSѕs";

/// The rows from the top, the leftmost pixel of each in bit 7.
#[rustfmt::skip]
const DRAWN: [(char, u64); 74] = [
    ('Б', 0xFE62607C6666FC00), ('Г', 0xFE6260606060F000), ('Д', 0x3E3636366666FFC3), ('Ж', 0xD6D67C387CD6D600),
    ('З', 0x7CC6063C06C67C00), ('И', 0xC6C6CEDEF6E6C600), ('Й', 0x38C6CEDEF6E6C600), ('Л', 0x3E6666666666C600),
    ('П', 0xFEC6C6C6C6C6C600), ('У', 0xC6C6C67E06C67C00), ('Ф', 0x107CD6D6D67C1000), ('Ц', 0xCCCCCCCCCCCCFE06),
    ('Ч', 0xC6C6C67E06060600), ('Ш', 0xD6D6D6D6D6D6FE00), ('Щ', 0xD6D6D6D6D6D6FF03), ('Ъ', 0xF0B0303C36363C00),
    ('Ы', 0xC6C6C6F6D6D6F600), ('Ь', 0xC0C0C0FCC6C6FC00), ('Э', 0x7CC6063E06C67C00), ('Ю', 0xCEDBDBFBDBDBCE00),
    ('Я', 0x7EC6C67E3666C600), ('Є', 0x7CC6C0F8C0C67C00),
    ('б', 0x0C78C0F8CCCC7800), ('в', 0x0000F8CCF8CCF800), ('г', 0x0000FCC0C0C0C000), ('д', 0x00003C6C6C6CFEC6),
    ('ж', 0x0000D6547C54D600), ('з', 0x000078CC18CC7800), ('и', 0x0000CCDCFCECCC00), ('й', 0x4830CCDCFCECCC00),
    ('к', 0x0000CCD8F0D8CC00), ('л', 0x00003C6C6C6CCC00), ('м', 0x0000C6EEFED6C600), ('н', 0x0000CCCCFCCCCC00),
    ('п', 0x0000FCCCCCCCCC00), ('т', 0x0000FC3030303000), ('ф', 0x00107CD6D67C1010), ('ц', 0x0000CCCCCCCCFE06),
    ('ч', 0x0000CCCC7C0C0C00), ('ш', 0x0000D6D6D6D6FE00), ('щ', 0x0000D6D6D6D6FF03), ('ъ', 0x0000F0303C363C00),
    ('ы', 0x0000C6C6F6D6F600), ('ь', 0x0000C0C0F8CCF800), ('э', 0x0000F80C7C0CF800), ('ю', 0x0000CEDBFBDBCE00),
    ('я', 0x00007CCC7C6CCC00), ('є', 0x00007CC0F8C07C00),
    // The letters of Russian's neighbours, and those with marks.
    ('Ё', 0x6C00FC607860FC00), ('Ї', 0xCC00783030307800), ('Ґ', 0x06FE60606060F000), ('Ў', 0x6C38C6C67E067C00),
    ('Ђ', 0xFC30303E33333600), ('Ћ', 0xFC30303E33333300), ('Љ', 0x78D8D8DEDBDB9E00), ('Њ', 0xD8D8D8FEDBDBDE00),
    ('Џ', 0xC6C6C6C6C6C6FE10), ('Ѓ', 0x0C18FE626060F000), ('Ќ', 0x0C18E66C786CE600), ('Ѐ', 0x6030FE607860FE00),
    ('Ѝ', 0x6030C6CEDEF6E600),
    ('ё', 0xCC0078CCFCC07800), ('ї', 0xCC00703030307800), ('ґ', 0x000CFCC0C0C0C000), ('ў', 0x4830CCCCCC7C0CF8),
    ('ђ', 0x60F8607C6666060C), ('ћ', 0x60F8607C66666600), ('љ', 0x000078D8DEDB9E00), ('њ', 0x0000D8D8FEDBDE00),
    ('џ', 0x0000CCCCCCCCFC30), ('ѓ', 0x1830FCC0C0C0C000), ('ќ', 0x1830CCD8F0D8CC00), ('ѐ', 0x603078CCFCC07800),
    ('ѝ', 0x6030CCDCFCECCC00),
];

fn twins() -> impl Iterator<Item = (char, char)> {
    TWINS.chars().step_by(2).zip(TWINS.chars().skip(1).step_by(2))
}

pub fn letters() -> impl Iterator<Item = char> {
    DRAWN.into_iter().map(|(letter, _)| letter).chain(twins().map(|(letter, _)| letter))
}

pub fn drawn(letter: char) -> Option<[u8; 8]> {
    DRAWN.iter().find(|(known, _)| *known == letter).map(|(_, rows)| rows.to_be_bytes())
}

pub fn latin_twin(letter: char) -> Option<char> {
    twins().find(|(known, _)| *known == letter).map(|(_, latin)| latin)
}
