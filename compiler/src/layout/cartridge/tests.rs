//! Starting from a cartridge, and loading parts that are made up for the purpose.

use fastrand::Rng;
use rpg64_emu::{C64, Guard, Key, Ram, Roms, Stop, Video};
use rpg64_runtime::memory::WINDOW;

use super::*;
use crate::layout::booting;
use crate::pack::Layout;
use crate::tests::big_games;
use crate::tests::support::{Built, checked};

const ON_CARTRIDGE: &str = r#"{"depends": ["tutorial"], "settings": {"layout": "cartridge"}}"#;
const LIMIT: u64 = 20_000_000;

fn built() -> Built {
    checked(Built::of(&[("manifest.json", ON_CARTRIDGE)], "en"))
}

fn noise(sizes: impl IntoIterator<Item = usize>) -> Vec<Vec<u8>> {
    let rng = &mut Rng::with_seed(1);
    sizes.into_iter().map(|size| (0..size).map(|_| rng.u8(..)).collect()).collect()
}

/// `filler` makes the resident game larger.
fn linked(parts: &[Vec<u8>], filler: &[u8]) -> Image {
    let built = built();
    let mut game = built.game.unlinked(built.seed);
    let names = Vec::from_iter((1..=parts.len()).map(|number| format!("MADE_UP{number}")));
    let mut source = Source::named("made up");
    source.segment("RODATA").byte_table("filler", filler);
    for (name, bytes) in names.iter().zip(parts) {
        source.segment(name).byte_table(name, bytes);
    }
    game.sources.push(source);
    let window = Layout::Cartridge.window();
    game.parts = names.iter().map(|name| Region::part(name, window.clone(), &[name], &[])).collect();
    let roots = Vec::from_iter(names.iter().map(String::as_str).chain(["part_load", "filler"]));
    game.roots = &roots;
    checked(game.link(Layout::Cartridge, Owners::default))
}

fn at_the_title(mut c64: C64, image: &Image) -> C64 {
    c64.guard(Guard::ALL);
    booting::boot(&mut c64, &checked(ship(image, &Shipping::default(), Owners::default)), image).unwrap();
    c64.run_until_idle(LIMIT).unwrap();
    let key_wait = image.address("key_wait").unwrap();
    c64.run_until(LIMIT, |c64| c64.registers().pc == key_wait).unwrap();
    c64
}

#[test]
fn a_game_on_a_cartridge_passes_its_verification() {
    built().verified();
}

#[test]
fn each_part_of_a_full_cartridge_arrives_within_a_tenth_of_a_second() {
    let filler = &noise([0xCD00 - 0x4000]).remove(0);
    let sizes = [1, 255, 256, 257, 3000].into_iter().chain([WINDOW.len(); 206]);
    let mut parts = noise(sizes);
    let free = free_bytes(&linked(&parts, filler));
    parts.extend(noise([free as usize]));
    let image = linked(&parts, filler);
    assert_eq!(free_bytes(&image), 0);

    let mut c64 = at_the_title(C64::new(Video::Pal, Ram::Junk(1)), &image);
    for (part, number) in parts.iter().zip(1..) {
        let start = c64.cycles();
        c64.call(image.address("part_load").unwrap(), [number, 0, 0, 0], LIMIT).unwrap();
        assert!(c64.cycles() - start < 75_000, "{}", c64.cycles() - start);
        assert!(c64.ram()[WINDOW.start.into()..].starts_with(part), "part {number}");
    }

    parts.push(vec![1]);
    let refusal = ship(&linked(&parts, filler), &Shipping::default(), Owners::default).unwrap_err();
    assert_eq!(
        refusal.message,
        "the game takes 901376 bytes, 256 more than the 901120 that a cartridge has room for"
    );
}

#[test]
#[ignore = "takes a minute"]
fn a_million_characters_and_two_hundred_floors_fit() {
    let files = big_games::crawl("cartridge", 200, 5000);
    let files = Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_str())));
    let image = checked(Built::of(&files, "en")).image;
    println!("{} parts, and {} bytes free", image.parts().len(), free_bytes(&image));
    checked(ship(&image, &Shipping::default(), Owners::default));
}

#[test]
fn the_file_has_its_name_and_eapi_where_flashing_tools_look() {
    let shipping =
        Shipping { name: "Lång road to the far, far northern sea".to_owned(), ..Shipping::default() };
    let cartridge = Cartridge::from_crt(&checked(ship(&built().image, &shipping, Owners::default))).unwrap();
    assert_eq!(cartridge.kind(), CartridgeKind::EasyFlash);
    assert_eq!(cartridge.name(), "L?NG ROAD TO THE FAR, FAR NORTHE");
    let first_bank = cartridge.bank_bytes(1, 0).unwrap();
    assert!(first_bank[0x1800..].starts_with(b"eapi"));
    assert_eq!(&first_bank[0x1B00..0x1B18], b"\x65\x66\x2d\x6e\x41\x4d\x45\x3al?NG ROAD TO THE");
}

fn expect_the_keys_to_leave_to_basic(machine: impl Fn() -> C64) {
    let file = built().file();
    for key in Key::parse_all("{stop}q{commodore}").unwrap() {
        let mut c64 = machine();
        booting::insert(&mut c64, &file).unwrap();
        c64.hold(Some(key));
        // The built-in KERNAL gets to the prompt at once.
        let mut stop = c64.run(20_000);
        c64.hold(None);
        if stop == Stop::Limit {
            stop = c64.run(LIMIT);
        }
        assert_eq!(stop, Stop::Basic, "{key:?}");
    }
}

#[test]
fn run_stop_q_or_the_commodore_key_at_the_start_leaves_to_basic() {
    expect_the_keys_to_leave_to_basic(|| C64::new(Video::Pal, Ram::Junk(1)));
}

#[test]
#[ignore = "needs ROMs, in C64_ROMS"]
fn with_real_roms_it_starts_and_leaves_to_basic() {
    let roms = Roms::read(std::env::var("C64_ROMS").unwrap().as_ref()).unwrap();
    let machine = || C64::with_roms(Video::Ntsc, Ram::Junk(1), roms.clone()).unwrap();
    expect_the_keys_to_leave_to_basic(machine);
    let mut c64 = at_the_title(machine(), &built().image);
    println!("the title screen comes after {} cycles", c64.cycles());
    c64.hold(Key::from_petscii(b'X'));
    assert_eq!(c64.run(LIMIT), Stop::Basic);
}
