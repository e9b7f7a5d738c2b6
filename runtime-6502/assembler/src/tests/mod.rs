mod parts;
mod random_programs;
mod shrinking;
mod text;
mod typed;

use crate::{Error, Image, Region, Source, link};

fn regions(room: usize) -> [Region; 2] {
    [
        Region::working("ZP", 0x10..0x20, &["ZEROPAGE"]),
        Region::loaded("MAIN", 0x1000..0x1000 + room, &["CODE", "RODATA"]),
    ]
}

fn link_within(text: &str, room: usize) -> Result<Image, Error> {
    link(&[Source::new("test.s", text)], &regions(room), &["main"])
}
