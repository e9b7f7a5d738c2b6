//! A PRG that unpacks itself gives the very bytes that were linked.

use fastrand::Rng;
use rpg64_assembler::Source;
use rpg64_emu::{C64, Guard, Ram, Video};

use super::support::{Built, checked};
use crate::layout::booting;
use crate::layout::link::{Layout, Owners};
use crate::layout::shipping::Shipping;

fn crunched(built: &Built) -> Vec<u8> {
    checked(built.game.ship(&built.image, &Shipping { crunch: true, ..Shipping::default() }))
}

/// Noise, runs and repeats, whose lengths and distances lie around the bounds of a byte.
pub(super) fn motley(bytes: usize, rng: &mut Rng) -> Vec<u8> {
    let mut all = vec![rng.u8(..)];
    while all.len() < bytes {
        let length = rng.choice([1, 2, 3, 9, 255, 256, 257, 258, 512, 513]).unwrap();
        let back = rng.choice([0, 0, 1, 127, 128, 129, 256, 257, 2000]).unwrap().min(all.len());
        for _ in 0..length {
            all.push(if back == 0 { rng.u8(..) } else { all[all.len() - back] });
        }
    }
    all.truncate(bytes);
    all
}

#[test]
fn the_sample_crunches_to_three_quarters_and_plays() {
    let built = Built::upon("crawl", &[]);
    let (plain, crunched) = (built.image.prg(), crunched(&built));
    assert!(4 * crunched.len() <= 3 * plain.len(), "{} of {}", crunched.len(), plain.len());
    checked(built.verify(&crunched));
}

#[test]
fn a_game_of_any_size_unpacks_even_if_it_fills_the_memory() {
    let mut built = Built::with(&[]);
    let free = built.game.unlinked(built.seed).usage(&built.image, Layout::Extended).free;
    let rng = &mut Rng::with_seed(1);
    for bytes in [18_000, 30_000, free] {
        let mut game = built.game.unlinked(built.seed);
        let labels = Vec::from_iter((0..bytes.div_ceil(64)).map(|number| format!("filling{number}")));
        let mut filling = Source::named("filling");
        for (label, chunk) in labels.iter().zip(motley(bytes, rng).chunks(64)) {
            filling.segment("STORY").byte_table(label, chunk);
        }
        game.sources.push(filling);
        let roots = Vec::from_iter(labels.iter().map(String::as_str).chain(game.roots.iter().copied()));
        game.roots = &roots;
        built.image = checked(game.link(Layout::Extended, Owners::default));

        let mut c64 = C64::new(Video::Ntsc, Ram::Junk(2));
        c64.guard(Guard::ALL);
        assert_eq!(booting::boot(&mut c64, &crunched(&built), &built.image), Ok(()), "{bytes}");
    }
    checked(built.verify(&crunched(&built)));
}

#[test]
fn a_fault_in_the_packed_bytes_fails_verification() {
    let built = Built::with(&[]);
    let mut file = crunched(&built);
    let middle = file.len() / 2;
    file[middle] ^= 0x10;
    let failure = built.verify(&file).err().unwrap().message;
    assert!(failure.starts_with("verification failed on the shipped file"), "{failure}");
}
