//! Glyphs that any pack may name without drawing them. A `glyph` with the same id replaces one.

use crate::pack::looks::SIDE;

/// The top row is the highest byte.
const SHAPES: [(&str, u64); 52] = [
    ("frame_top_left", 0x000000070F1C1818),
    ("frame_top_right", 0x000000E0F0381818),
    ("frame_bottom_left", 0x18181C0F07000000),
    ("frame_bottom_right", 0x181838F0E0000000),
    ("frame_across", 0x000000FFFF000000),
    ("frame_down", 0x1818181818181818),
    ("bar_full", 0x0000FFFFFFFF0000),
    ("bar_half", 0x0000F0F0F0F50000),
    ("bar_empty", 0x0000000000550000),
    ("grass", 0x0000200000020000),
    ("tufts", 0x0000140800A04000),
    ("tall_grass", 0x00125254D5A92A00),
    ("flowers", 0x00205020040A0400),
    ("path", 0x4400110044001100),
    ("water", 0x0066990000669900),
    ("flagstones", 0x0000001000000000),
    ("planks", 0x000000EF000000FE),
    ("leaves", 0x3C7EDFFBFFB77E3C),
    ("tree", 0x183C7E3C7EFF1818),
    ("bush", 0x003C6EFBDFF77E00),
    ("rock", 0x00183C767FFDFF00),
    ("fence", 0x0044FF4444FF4444),
    ("sign", 0x007E427E18181818),
    ("chest", 0x007EFFFF99E7FF00),
    ("open_chest", 0x7E8181FF99FFFF00),
    ("bricks", 0xFBFBFB00DFDFDF00),
    ("window", 0xFF9999FF9999FF00),
    ("door", 0x3C7E7E7E7A7E7E7E),
    ("roof", 0x777722DDDD887777),
    ("bridge", 0xFF00DBDBDBDB00FF),
    ("well", 0x3C4242FFC3FFFF00),
    ("stump", 0x00003C427E7EFF00),
    ("mushroom", 0x003C6EFF18183C00),
    ("cave", 0x3C7EE7C3C3C3C3C3),
    ("lamp", 0x183C3C181818183C),
    ("barrel", 0x3C7E427E7E427E3C),
    ("branches", 0x00024428102C4200),
    ("stones", 0x00003078060F6000),
    ("stairs_down", 0xC0C0D8D8DBDBDB00),
    ("stairs_up", 0x03031B1BDBDBDB00),
    ("bed", 0x0080B0BFFFFF8100),
    ("table", 0x0000FFFF42424200),
    ("spark", 0x1010543854101000),
    ("person", 0x18187E99183C2424),
    ("robed", 0x18183C7E3C3C7E7E),
    ("slime", 0x00003C7EDBFFFF7E),
    ("beast", 0x00A0E17EFE3E2222),
    ("bat", 0x0081DBFF7E5A0000),
    ("walker_up", 0x3C7E3C7EBD3C2466),
    ("walker_down", 0x3C5A3C7EBD3C2466),
    ("walker_left", 0x385838FC3A38286C),
    ("walker_right", 0x1C1A1C3F5C1C1436),
];

pub fn stock_shape(id: &str) -> Option<[u8; SIDE]> {
    drawn_shape(id).or_else(|| super::stock::as_a_glyph(id))
}

fn drawn_shape(id: &str) -> Option<[u8; SIDE]> {
    SHAPES.iter().find(|(known, _)| known.eq_ignore_ascii_case(id)).map(|(_, rows)| rows.to_be_bytes())
}
