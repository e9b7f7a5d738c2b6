//! The author's own fonts and tiles.

use png::{BitDepth, ColorType};

use crate::workspace::Workspace;

type Cell = [u8; 8];

/// Each differs from all others, but the space is blank.
pub fn numbered_cells(count: usize) -> Vec<Cell> {
    let cell = |code: usize| if code == 32 { [0; 8] } else { [0x80, code as u8, 0, 0x18, 0, 0, 0, 0x01] };
    (0..count).map(cell).collect()
}

pub fn story() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("pack/a.scenario", "text \"Hello\"");
    workspace
}

/// As the running game has it.
pub fn built_font(workspace: &Workspace, options: &str) -> Vec<Cell> {
    let built = workspace.succeed(&format!("build pack --json{options}")).json();
    let font = built["sections"].as_array().unwrap().iter().find(|section| section["name"] == "FONT");
    workspace.succeed("run game.prg --frames 20 --dump ram.bin");
    let start = font.unwrap()["address"].as_u64().unwrap() as usize;
    workspace.read("ram.bin")[start..][..2048].as_chunks().0.to_vec()
}

/// 16 cells across. `colours` are the samples of the background and of the ink.
fn png(cells: &[Cell], kind: ColorType, depth: BitDepth, colours: [&[u8]; 2]) -> Vec<u8> {
    let rows =
        cells.chunks(16).flat_map(|band| (0..8).flat_map(move |y| band.iter().map(move |cell| cell[y])));
    let samples = |row: u8| (0..8).rev().flat_map(move |x| colours[usize::from(row >> x & 1)].to_vec());
    let data: Vec<u8> =
        if depth == BitDepth::One { rows.collect() } else { rows.flat_map(samples).collect() };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 128, cells.len() as u32 / 2);
    encoder.set_color(kind);
    encoder.set_depth(depth);
    if kind == ColorType::Indexed {
        encoder.set_palette(colours.concat());
    }
    encoder.write_header().unwrap().write_image_data(&data).unwrap();
    bytes
}

fn plain_png(cells: &[Cell]) -> Vec<u8> {
    png(cells, ColorType::Grayscale, BitDepth::Eight, [&[0], &[255]])
}

fn refusal(workspace: &Workspace, options: &str) -> String {
    let outcome = workspace.run(&format!("check pack{options}"));
    assert_eq!(outcome.status, 1, "{options}: {}", outcome.stderr);
    outcome.stderr
}

#[test]
fn a_png_gives_the_same_font_however_it_was_saved() {
    let plain = numbered_cells(128);
    let cells = Vec::from_iter(plain.iter().copied().chain(plain.iter().map(|cell| cell.map(|row| !row))));
    let forms: [(_, _, [&[u8]; 2]); 7] = [
        (ColorType::Grayscale, BitDepth::One, [&[], &[]]),
        (ColorType::Grayscale, BitDepth::Eight, [&[255], &[0]]),
        (ColorType::Grayscale, BitDepth::Sixteen, [&[0, 0], &[255, 255]]),
        (ColorType::GrayscaleAlpha, BitDepth::Eight, [&[0, 0], &[0, 255]]),
        (ColorType::Indexed, BitDepth::One, [&[64, 49, 141], &[120, 105, 196]]),
        (ColorType::Rgb, BitDepth::Eight, [&[255, 0, 255], &[255, 255, 255]]),
        (ColorType::Rgba, BitDepth::Eight, [&[255, 255, 255, 0], &[255, 255, 255, 255]]),
    ];
    for (kind, depth, colours) in forms {
        let workspace = story();
        workspace.write("pack/Art/Шрифт.PNG", png(&cells, kind, depth, colours));
        let font = built_font(&workspace, " --set font=.\\art\\шрифт.png");
        assert_eq!((&font[..64], &font[65..91]), (&cells[..64], &cells[65..91]), "{kind:?} {depth:?}");
    }
}

#[test]
fn a_font_of_64_glyphs_serves_both_cases_and_its_blanks_stay_stock() {
    let (workspace, mut cells) = (story(), numbered_cells(64));
    let stock = built_font(&workspace, "");
    cells[35] = [0; 8];
    workspace.write("pack/small.bin", cells.concat());
    let font = built_font(&workspace, " --set font=small.bin");
    assert_eq!([font[1], font[65], font[90], font[35]], [cells[1], cells[1], cells[26], stock[35]]);
}

#[test]
fn a_sheet_in_ascii_order_is_read_once_the_setting_says_so() {
    let (workspace, cells) = (story(), numbered_cells(128));
    workspace.write("pack/whole.png", plain_png(&cells));
    workspace.write("pack/from_space.png", plain_png(&cells[32..]));
    assert!(refusal(&workspace, " --set font=from_space.png").contains("`font.order`"));
    for name in ["whole", "from_space"] {
        let font = built_font(&workspace, &format!(" --set font={name}.png --set font.order=ascii"));
        assert_eq!([0, 1, 48, 65].map(|code| font[code]), b"@a0A".map(|code| cells[usize::from(code)]));
    }
}

fn glyphs(items: &str) -> String {
    format!(r#"{{ "Kind": "glyph", "Items": [{items}] }}"#)
}

#[test]
fn a_glyph_takes_a_cell_of_its_own_packs_file() {
    let (workspace, cells) = (Workspace::with_pack(), numbered_cells(48));
    workspace.write("pack/tiles.png", plain_png(&cells));
    workspace.write("pack/tiles.prg", [vec![0, 0x30], cells.concat()].concat());
    let items = r#"{ "Id": "goblin", "File": "tiles.png", "Index": 17 }, { "Id": "a", "File": "tiles.prg", "Index": "47" },
        { "Id": "b", "File": "tiles.prg" }"#;
    workspace.write("pack/z.json", glyphs(items));
    workspace.write("later/manifest.json", r#"{ "depends": ["tutorial"] }"#);
    workspace.write("later/tiles.prg", [0x55; 512]);
    let font = built_font(&workspace, " later");
    assert_eq!([font[1], font[2]], [cells[47], cells[0]]);
    assert!(font.contains(&cells[17]));
}

#[test]
fn a_file_that_cannot_be_used_is_refused_with_the_cause() {
    let (workspace, whole) = (story(), plain_png(&numbered_cells(16)));
    let mut uneven = Vec::new();
    png::Encoder::new(&mut uneven, 9, 8).write_header().unwrap().write_image_data(&[0; 72]).unwrap();
    for (bytes, keys, cause) in [
        (&whole[..], r#", "Index": 16"#, "from 0 to 15"),
        (&whole, r#", "Rows": []"#, "either `Rows` or a `File`"),
        (&whole[..whole.len() / 2], "", "damaged"),
        (&uneven, "", "9 by 8 pixels"),
        (&[1; 2049], "", "2049 bytes"),
        (&[1; 8192], "", "8192 bytes"),
        (&[], "", "0 bytes"),
        (b"!byte 0\n", "", "an assembler's source"),
        (b"CTM\x08\0\0\0\0", "", "CharPad"),
    ] {
        workspace.write("pack/tiles", bytes);
        workspace.write("pack/z.json", glyphs(&format!(r#"{{ "Id": "a", "File": "tiles"{keys} }}"#)));
        assert!(refusal(&workspace, "").contains(cause), "{cause}");
    }
    assert!(refusal(&workspace, " --set font=tile").contains("did you mean `tiles`"));
}

#[test]
fn a_file_outside_the_pack_is_never_read() {
    let workspace = story();
    workspace.write("outside.bin", numbered_cells(64).concat());
    for path in ["../outside.bin", "a\\..\\..\\outside.bin", workspace.path("outside.bin").to_str().unwrap()]
    {
        assert!(refusal(&workspace, &format!(" --set font={path}")).contains("inside the pack"), "{path}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_may_lead_anywhere_but_out_of_the_pack() {
    let workspace = story();
    let link = |target: &str, name: &str| std::os::unix::fs::symlink(target, workspace.path(name)).unwrap();
    workspace.write("art/font.bin", numbered_cells(64).concat());
    workspace.write("pack/own.bin", numbered_cells(64).concat());
    link("../art/font.bin", "pack/font.bin");
    link("../art", "pack/art");
    link("own.bin", "pack/alias.bin");
    workspace.succeed("check pack --set font=alias.bin");
    for path in ["font.bin", "art/font.bin"] {
        assert!(refusal(&workspace, &format!(" --set font={path}")).contains("out of the pack"), "{path}");
    }
    workspace.write("art/private.json", "a private note");
    let refused = refusal(&workspace, "");
    assert!(refused.contains("out of the pack") && !refused.contains("private note"), "{refused}");
}

#[test]
fn a_file_that_nothing_names_is_not_read() {
    let workspace = story();
    std::fs::File::create(workspace.path("pack/huge.bdf")).unwrap().set_len(17 << 20).unwrap();
    workspace.succeed("check pack");
    assert!(refusal(&workspace, " --set font=huge.bdf").contains("too large"));
}

#[test]
fn of_two_sets_the_second_is_used_unless_only_the_first_is_drawn() {
    let (workspace, drawn) = (story(), numbered_cells(256));
    let other = Vec::from_iter(drawn.iter().map(|cell| cell.map(u8::reverse_bits)));
    for (halves, used) in [
        ([&drawn, &vec![[0; 8]; 256]], &drawn),
        ([&drawn, &vec![[0xFF; 8]; 256]], &drawn),
        ([&drawn, &other], &other),
    ] {
        workspace.write("pack/font.bin", halves.map(|half| half.concat()).concat());
        let font = built_font(&workspace, " --set font=font.bin");
        assert_eq!([font[1], font[65]], [used[1], used[65]]);
    }
}

#[test]
fn an_upper_case_set_gives_its_letters_for_capitals_and_not_its_graphics() {
    let (workspace, mut cells) = (story(), numbered_cells(128));
    (cells[66], cells[67]) = ([0x18; 8], [0, 0, 0, 0xFF, 0xFF, 0, 0, 0]);
    // As a monitor saves it: with a load address, and one byte short.
    workspace.write("pack/font.64c", [&[0, 0x38], &cells.concat()[..1023]].concat());
    assert_eq!(built_font(&workspace, " --set font=font.64c")[65..91], cells[1..27]);
}

const MARK: Cell = [0x5A, 0xA5, 0x5A, 0xA5, 0x18, 0x24, 0x42, 0x81];

/// A font with one glyph. `size` is its `BBX`.
fn bdf(header: &str, code: &str, size: &str, rows: &[String]) -> String {
    let glyph = format!("STARTCHAR x\nENCODING {code}\nBBX {size}\nBITMAP\n{}\nENDCHAR", rows.join("\n"));
    format!("STARTFONT 2.1\n{header}\nFONTBOUNDINGBOX {size}\n{glyph}\nENDFONT\n")
}

fn code_page(registry: &str, encoding: &str) -> String {
    format!("CHARSET_REGISTRY \"{registry}\"\nCHARSET_ENCODING \"{encoding}\"")
}

#[test]
fn a_bdf_font_is_read_in_its_code_page() {
    let (workspace, rows) = (Workspace::new(), MARK.map(|row| format!("{row:02X}")));
    for (header, code, text, is_shown) in [
        (code_page("ISO8859", "7"), "233", "ι", true),
        (code_page("ISO8859", "7"), "233", "é", false),
        (code_page("microsoft", "cp1251"), "198", "Ж", true),
        (code_page("JISX0208.1990", "0"), "9250", "あ", true),
        (code_page("ISO8859", "1"), "953", "ι", true),
        (code_page("IBM", "CP437"), "233", "é", false),
        ("FONT -Test-Tiny-Medium-R-Normal--8-80-75-75-C-80-KOI8-R".to_owned(), "246", "Ж", true),
        ("FONT tiny".to_owned(), "-1  233", "é", true),
    ] {
        workspace.write("pack/font.bdf", bdf(&header, code, "8 8 0 0", &rows));
        workspace.write("pack/a.scenario", format!("text {text}"));
        assert_eq!(
            built_font(&workspace, " --set font=font.bdf").contains(&MARK),
            is_shown,
            "{header} {text}"
        );
    }
    workspace.write("pack/font.bdf", bdf(&code_page("IBM", "CP437"), "233", "8 8 0 0", &rows));
    workspace.write("pack/a.scenario", "text Θ");
    assert!(refusal(&workspace, " --set font=font.bdf").contains("its code page `IBM-CP437` is unknown"));
}

#[test]
fn a_bdf_glyph_in_a_large_box_is_taken_if_its_ink_fits() {
    let (workspace, blank) = (Workspace::new(), vec!["0000".to_owned(); 2]);
    let inked = MARK.map(|row| format!("{:04X}", u16::from(row) << 5)).to_vec();
    workspace.write("pack/font.bdf", bdf("", "953", "12 12 0 -2", &[blank.clone(), inked, blank].concat()));
    workspace.write("pack/a.scenario", "text ι");
    assert!(built_font(&workspace, " --set font=font.bdf").contains(&MARK));
}

/// The two cells of a PNG of 16 by 8 pixels. `paint` is told the cell, the row and the column.
fn cells_of(paint: impl Fn(usize, usize, usize) -> [u8; 4]) -> [Cell; 2] {
    let pixels = Vec::from_iter((0..128).flat_map(|index| paint(index / 8 % 2, index / 16, index % 8)));
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 16, 8);
    encoder.set_color(ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    let workspace = story();
    workspace.write("pack/tiles.png", bytes);
    let items = r#"{ "Id": "a", "File": "tiles.png" }, { "Id": "b", "File": "tiles.png", "Index": 1 }"#;
    workspace.write("pack/z.json", glyphs(items));
    let font = built_font(&workspace, "");
    [font[1], font[2]]
}

#[test]
fn the_ink_of_a_png_is_told_from_its_background_as_a_painter_means_it() {
    const CLEAR: [u8; 4] = [255, 255, 255, 0];
    const WHITE: [u8; 4] = [255; 4];
    const BLACK: [u8; 4] = [0, 0, 0, 255];
    const RED: [u8; 4] = [200, 0, 0, 255];
    const BLUE: [u8; 4] = [0, 0, 200, 255];
    let mark = |y: usize, x: usize, ink, paper| if MARK[y] << x & 0x80 != 0 { ink } else { paper };
    let stray_hole = |cell, y, x| if (cell, y, x) == (1, 0, 0) { CLEAR } else { mark(y, x, BLACK, WHITE) };
    assert_eq!(cells_of(stray_hole), [MARK; 2]);
    let unused_cell = |cell, y, x| [mark(y, x, BLACK, WHITE), CLEAR][cell];
    assert_eq!(cells_of(unused_cell), [MARK, [0; 8]]);
    let figure_and_tile = |cell, y, x| [mark(y, x, [RED, BLACK][y % 2], CLEAR), mark(y, x, RED, BLACK)][cell];
    assert_eq!(cells_of(figure_and_tile), [MARK; 2]);
    let two_papers = |cell, y, x| [mark(y, x, WHITE, BLACK), mark(y, x, RED, BLUE)][cell];
    assert_eq!(cells_of(two_papers), [MARK; 2]);
    let speckled = |_, y, x| {
        mark(y, x, [[RED, BLUE], [BLACK, BLACK]][y / 4][y % 2], [255, 255, 255 - (x / 7 * 6) as u8, 255])
    };
    assert_eq!(cells_of(speckled), [MARK; 2]);
    let faint = |_, y, x| mark(y, x, [0, 0, 0, 100], CLEAR);
    assert_eq!(cells_of(faint), [MARK; 2]);
    let wall_with_a_hole = |cell, y, x| if (cell, y, x) == (1, 0, 0) { CLEAR } else { RED };
    assert_eq!(cells_of(wall_with_a_hole), [[0xFF; 8], [0x7F, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF]]);
}

#[test]
fn the_letters_of_other_cyrillic_alphabets_and_dotted_latin_ones_read_back_as_written() {
    let (workspace, lines) = (Workspace::new(), ["ЂЉЊЋЏЃЅЌЀЍЎҐЁЇ", "ђљњћџѓѕќѐѝўґёї", "ËëÏïÈè"]);
    workspace.write("pack/a.scenario", format!("text \"{}\"", lines.join(" ")));
    workspace.succeed("build pack");
    let screen = workspace.succeed("run game.prg --keys {space}").stdout;
    assert!(lines.iter().all(|line| screen.contains(line)), "{screen}");
}
