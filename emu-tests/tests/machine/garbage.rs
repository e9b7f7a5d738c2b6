//! A program under test may be arbitrarily broken. The machine must not be.

use rpg64_emu::*;

use crate::support::*;

/// With junk in the KERNAL's variables and in every chip.
fn scrambled(rng: &mut fastrand::Rng) -> C64 {
    let mut c64 = C64::new(Video::Pal, Ram::Junk(rng.u64(..)));
    c64.insert_disk(Disk::blank(Format::STANDARD, "garbage"));
    for address in
        (0x90..0x100).chain(0x200..0x300).chain(0xD000..0xD040).chain(0xD400..0xD420).chain(0xDC00..0xDE00)
    {
        let any = rng.u8(..);
        c64.poke(address, rng.choice([0, 3, 8, 0xFF, any, any]).unwrap());
    }
    c64
}

#[test]
fn garbage_runs_the_same_on_a_snapshot_and_never_panics() {
    let mut rng = fastrand::Rng::with_seed(1);
    let routines: Vec<u16> =
        (0xFF81..0xFFF4).step_by(3).chain([0xAB1E, 0xE5B4, 0xE8EA, 0xE9FF, 0xEA31]).collect();
    for _ in 0..100 {
        let mut first = scrambled(&mut rng);
        first.start_profiling();
        let results = [first.clone(), first].map(|mut c64| {
            let mut rng = rng.clone();
            for _ in 0..100 {
                let address = [rng.u16(..), CHROUT, *rng.choice(&routines).unwrap()][rng.usize(..3)];
                c64.hold(Key::from_petscii(rng.u8(..)));
                if let Err(stop) = c64.call(address, rng.u32(..).to_le_bytes(), 2000) {
                    assert!(!c64.explain(stop, &Labels::default()).is_empty());
                }
            }
            let routines = c64.profile().unwrap().routines(&Labels::default());
            (
                c64.cycles(),
                c64.ram().to_vec(),
                c64.screen_text(),
                c64.picture(),
                c64.trace(&Labels::default()),
                routines,
            )
        });
        assert!(results[0] == results[1]);
    }
}
