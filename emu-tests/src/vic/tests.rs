//! The shortcuts of `line` and `stalls` against the cycle-by-cycle account, under random writes.

use super::registers::*;
use super::{Vic, Video};

const FRAMES: u64 = 3;

/// Values with which sprites are often in view and near each other, and the screen mostly on.
fn random_write(random: &mut fastrand::Rng) -> (usize, u8) {
    let register = random.usize(..=BANK);
    let value = match register {
        CONTROL if random.u8(..4) > 0 => random.u8(..) | SCREEN_ON,
        SPRITE_X_HIGH => random.u8(..) & random.u8(..) & random.u8(..),
        ENABLED => 0,
        BANK => random.u8(..4),
        _ => random.u8(..),
    };
    (register, value)
}

fn compare(video: Video, seed: u64) -> [usize; 2] {
    let mut random = fastrand::Rng::with_seed(seed);
    // Few bits are set, so that not everything collides.
    let mut sparse = |_| (0..1 + seed % 5).fold(0xFF, |bits, _| bits & random.u8(..));
    let ram = std::array::from_fn(&mut sparse);
    let characters = std::array::from_fn(&mut sparse);
    let colours = std::array::from_fn(|_| random.u8(..16));
    let memory = &VideoMemory { ram: &ram, colours: &colours, characters: &characters, ultimax: None };
    let (mut lazy, mut exact) = (Vic::new(video), Vic::new(video));
    let mut free_from = 0;
    let [mut stalls, mut hits] = [0, 0];
    for time in 0..FRAMES * video.cycles_per_frame() {
        exact.run_through(time, memory);
        if time >= free_from && time >= lazy.next_stall {
            free_from = lazy.wait_for_bus(time, 0, memory);
        }
        let is_held = exact.cycles_stalled > 0;
        assert_eq!(time < free_from, is_held, "{video:?}, seed {seed}, time {time}");
        stalls += usize::from(is_held);
        if is_held || time > 200 && random.u32(..150) > 0 {
            continue;
        }
        if random.bool() {
            let (register, value) = random_write(&mut random);
            lazy.set(register, value, time, memory);
            exact.set(register, value, time, memory);
        } else {
            let register = [SPRITE_HITS, BACKGROUND_HITS][random.usize(..2)];
            let value = exact.read(register, time, memory);
            assert_eq!(lazy.read(register, time, memory), value, "{video:?}, seed {seed}, time {time}");
            hits += usize::from(value != 0);
        }
    }
    let end = FRAMES * video.cycles_per_frame();
    lazy.run_to_line_of(end, memory);
    exact.run_to_line_of(end, memory);
    assert_eq!((lazy.text, lazy.border), (exact.text, exact.border), "{video:?}, seed {seed}");
    [stalls, hits]
}

#[test]
fn whole_lines_give_the_same_stalls_and_collisions_as_single_cycles() {
    let runs = (0..60).flat_map(|seed| [Video::Pal, Video::Ntsc].map(|video| compare(video, seed)));
    let [stalls, hits] = runs.fold([0, 0], |sums, run| [sums[0] + run[0], sums[1] + run[1]]);
    assert!(stalls > 100_000 && hits > 1000, "only {stalls} stalls and {hits} hits were compared");
}
