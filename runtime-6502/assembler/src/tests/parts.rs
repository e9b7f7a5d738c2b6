//! Parts that take turns in one window.

use pretty_assertions::assert_eq;
use rpg64_emu::{C64, Crash, Ram, Stop, Video};

use crate::code::*;
use crate::{Error, Image, Region, link};

const WINDOW: u16 = 0x1100;
/// Where the test puts the part that the program is to load, as a cartridge would show it.
const SHELF: u16 = 0x8000;

/// The window lies inside the PRG, between the code and the tables.
fn regions() -> Vec<Region> {
    let window = usize::from(WINDOW)..usize::from(WINDOW) + 0x100;
    vec![
        Region::loaded("MAIN", 0x1000..0x1100, &["CODE"]),
        Region::part("town", window.clone(), &["TOWN"], &["enter_town"]),
        Region::part("cave", window, &["CAVE"], &["enter_cave"]),
        Region::loaded("TABLES", 0x1200..0x1300, &["RODATA"]),
        Region::working("WORK", 0xC000..0xC100, &["BSS"]),
    ]
}

/// The town pays 10 gold and the cave doubles it. `more` is added to the town's code.
fn linked(more: Code) -> Result<Image, Error> {
    let mut source = Source::named("parts");
    let copy =
        code![ldx(imm(0)), label("@byte"), lda(at(SHELF).x()), sta(at(WINDOW).x()), inx(), bne("@byte")];
    source.procedure("load", copy + rts());
    source.procedure("enter_town", code![jsr("load"), jmp("town")]);
    source.procedure("enter_cave", code![jsr("load"), jmp("cave")]);
    source.procedure("earn", code![clc(), adc("gold"), sta("gold"), rts()]);
    source.segment("TOWN").procedure("town", code![more, lda("wage"), jmp("earn")]);
    source.segment("CAVE").procedure("hoard", code![lda("gold"), rts()]);
    source.procedure("cave", code![jsr("hoard"), jmp("earn")]).constant("TREASURE", at("hoard") + 1);
    source.segment("RODATA").byte_table("wage", [10]);
    source.segment("BSS").variable("gold", 1);
    link(&[source], &regions(), &["enter_town", "enter_cave"])
}

fn machine(image: &Image) -> C64 {
    let mut c64 = C64::new(Video::Pal, Ram::Junk(1));
    c64.load(&image.prg()).unwrap();
    c64.poke(image.address("gold").unwrap(), 0);
    c64.protect(image.read_only().into_iter().flatten().map(|address| address as u16));
    c64
}

fn enter(c64: &mut C64, image: &Image, name: &str) -> Result<u8, Stop> {
    let mut part = image.parts().into_iter().find(|part| part.name == name).unwrap();
    part.bytes.resize(0x100, 0);
    (SHELF..).zip(part.bytes).for_each(|(address, byte)| c64.poke(address, byte));
    c64.call(image.address(&format!("enter_{name}")).unwrap(), [0; 4], 10_000)?;
    Ok(c64.peek(image.address("gold").unwrap()))
}

#[test]
fn two_parts_run_in_one_window() {
    let image = linked(code![]).unwrap();
    assert_eq!(
        Vec::from_iter(image.parts().iter().map(|part| part.addresses())),
        [0x1100..0x1106, 0x1100..0x110A]
    );
    let mut c64 = machine(&image);
    let gold = ["town", "cave", "cave", "town"].map(|name| enter(&mut c64, &image, name).unwrap());
    assert_eq!(gold, [10, 20, 40, 50]);
}

#[test]
fn all_of_the_prg_is_read_only_but_the_window() {
    let image = linked(sta("wage").into()).unwrap();
    assert_eq!(image.read_only(), [0x1000..0x1100, 0x1200..0x1201]);
    let outcome = enter(&mut machine(&image), &image, "town");
    assert_eq!(outcome, Err(Stop::Crash(Crash::ProtectedWrite(0x1200))));
}

#[test]
fn only_its_loader_may_refer_to_a_part() {
    let error = linked(lda("TREASURE").into()).unwrap_err().to_string();
    assert!(error.ends_with("`town` refers to `hoard`, but part cave may be absent"), "{error}");
    assert!(linked(jmp("enter_cave").into()).is_ok());
}

#[test]
fn a_window_is_for_parts_only() {
    let refusal = |region: Region| {
        let regions = [regions(), vec![region]].concat();
        link(&[Source::new("test.s", "main: rts")], &regions, &["main"]).unwrap_err().to_string()
    };
    let in_window = Region::loaded("GAP", 0x11F0..0x1200, &["CODE"]).spare();
    assert_eq!(refusal(in_window), "regions town and GAP overlap");
    let beside_it = Region::loaded("GAP", 0x2000..0x2100, &["TOWN"]).spare();
    assert_eq!(refusal(beside_it), "segment TOWN is in part town and in another region");
}
