//! The drivers, called one by one in a game that waits at its title screen.

mod disk;
mod flash;

use fastrand::Rng;
use rpg64_assembler::{Image, Source};
use rpg64_emu::{C64, Guard, Ram, Registers, Video};

use super::Storage;
use crate::features::Feature;
use crate::layout::booting;
use crate::layout::link::Owners;
use crate::layout::shipping::Shipping;
use crate::pack::Layout;
use crate::tests::support::{Built, checked};

const LIMIT: u64 = 60_000_000;
const STACK: u16 = 0x0100;
const SLOTS: usize = 3;
const DRIVERS: [&str; 7] = [
    "storage_write_open",
    "storage_put",
    "storage_write_close",
    "storage_read_open",
    "storage_get",
    "storage_read_close",
    "storage_read_drop",
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    Empty = 1,
    Damaged,
    Full,
    Protected,
    NoDrive,
}

const FAULTS: [(&str, Fault); 5] = [
    ("STORAGE_FAULT_EMPTY", Fault::Empty),
    ("STORAGE_FAULT_DAMAGED", Fault::Damaged),
    ("STORAGE_FAULT_FULL", Fault::Full),
    ("STORAGE_FAULT_PROTECTED", Fault::Protected),
    ("STORAGE_FAULT_NO_DRIVE", Fault::NoDrive),
];

/// Different for each seed.
fn bytes(seed: u64, length: usize) -> Vec<u8> {
    let mut rng = Rng::with_seed(seed);
    (0..length).map(|_| rng.u8(..)).collect()
}

/// The tutorial, with the drivers.
struct Game {
    storage: Storage,
    image: Image,
    file: Vec<u8>,
}

impl Game {
    fn of(layout: Layout, id: &str) -> Self {
        let manifest =
            format!(r#"{{"depends": ["tutorial"], "settings": {{"layout": "{}"}}}}"#, layout.name());
        let built = checked(Built::of(&[("manifest.json", &manifest)], "en"));
        let (storage, mut faults) = (Storage::of(layout, id, SLOTS), Source::named("the faults"));
        faults.constant("STORAGE_FAULT_NONE", 0);
        faults.constants(FAULTS.map(|(name, fault)| (name, fault as u8)));
        let mut game = built.game.unlinked(built.seed);
        game.sources.push(faults);
        game.sources.extend(storage.sources());
        game.roots = &DRIVERS;
        let image = checked(game.link(layout, Owners::default));
        let file = checked(Shipping::default().ship(&image, layout, &storage.save_files(), Owners::default));
        Self { storage, image, file }
    }

    fn player(&self) -> Player<'_> {
        self.player_on(C64::new(Video::Pal, Ram::Junk(7)), &self.file)
    }

    /// `file` is the game's own, or what saving has made of it.
    fn player_on(&self, mut c64: C64, file: &[u8]) -> Player<'_> {
        c64.guard(Guard::ALL);
        booting::boot(&mut c64, file, &self.image).unwrap();
        if c64.is_at_prompt() {
            c64.start().unwrap();
        }
        let home = self.image.address("key_wait").unwrap();
        c64.run_until(LIMIT, |c64| c64.registers().pc == home).unwrap();
        Player { c64, image: &self.image, home }
    }
}

#[derive(Clone)]
struct Player<'a> {
    c64: C64,
    image: &'a Image,
    /// Where the processor stands between calls.
    home: u16,
}

impl Player<'_> {
    /// `look` sees the machine before each instruction.
    fn call_watched(&mut self, driver: &str, a: u8, look: &mut impl FnMut(&C64)) -> u8 {
        let (before, home) = (self.c64.registers(), self.home);
        for (byte, place) in (home - 1).to_le_bytes().into_iter().zip([before.sp - 1, before.sp]) {
            self.c64.poke(STACK + u16::from(place), byte);
        }
        let pc = self.image.address(driver).unwrap();
        self.c64.set_registers(Registers { a, pc, sp: before.sp - 2, ..before });
        let outcome = self.c64.run_until(LIMIT, |c64| {
            look(c64);
            c64.registers().pc == home
        });
        outcome.unwrap_or_else(|stop| panic!("{driver}: {stop} at ${:04X}", self.c64.registers().pc));
        self.c64.registers().a
    }

    fn call(&mut self, driver: &str, a: u8) -> u8 {
        self.call_watched(driver, a, &mut |_| ())
    }

    fn outcome(&self) -> Result<(), Fault> {
        let fault = self.c64.ram()[usize::from(self.image.address("storage_fault").unwrap())];
        if fault == 0 { Ok(()) } else { Err(FAULTS[usize::from(fault) - 1].1) }
    }

    fn save_watched(&mut self, slot: u8, bytes: &[u8], look: &mut impl FnMut(&C64)) -> Result<(), Fault> {
        self.call_watched("storage_write_open", slot, look);
        for byte in bytes {
            self.call_watched("storage_put", *byte, look);
        }
        self.call_watched("storage_write_close", 0, look);
        self.outcome()
    }

    fn save(&mut self, slot: u8, bytes: &[u8]) -> Result<(), Fault> {
        self.save_watched(slot, bytes, &mut |_| ())
    }

    fn read(&mut self, slot: u8, length: usize, close: &str) -> Result<Vec<u8>, Fault> {
        self.call("storage_read_open", slot);
        let bytes = (0..length).map(|_| self.call("storage_get", 0)).collect();
        self.call(close, 0);
        self.outcome().map(|()| bytes)
    }

    fn load(&mut self, slot: u8, length: usize) -> Result<Vec<u8>, Fault> {
        self.read(slot, length, "storage_read_close")
    }

    /// What holds on every medium, which is blank at first.
    fn expect_slots_to_keep_their_bytes(&mut self) {
        let game_memory = |c64: &C64| [0x03..0x90, 0x0400..0x0800].map(|range| c64.ram()[range].to_vec());
        let before = game_memory(&self.c64);
        let mut slots = [const { Err(Fault::Empty) }; SLOTS];
        // With its count and checksum, a file of 250 bytes just fills a block.
        for (turn, (slot, length)) in
            [(1, 250), (1, 1), (0, 254), (2, 600), (1, 251), (0, 249)].into_iter().enumerate()
        {
            let new = bytes(turn as u64, length);
            assert_eq!(self.save(slot, &new), Ok(()));
            slots[usize::from(slot)] = Ok(new);
            for (expected, slot) in slots.iter().zip(0..) {
                assert_eq!(&self.load(slot, expected.as_ref().map_or(9, Vec::len)), expected, "turn {turn}");
            }
        }
        assert_eq!(self.read(2, 40, "storage_read_drop"), Ok(bytes(3, 40)));
        assert_eq!(self.load(2, 599), Err(Fault::Damaged));
        assert_eq!(self.read(2, 603, "storage_read_drop"), Err(Fault::Damaged));
        assert_eq!(game_memory(&self.c64), before);
    }
}
