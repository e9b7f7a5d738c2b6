//! Every byte that is called free can be used, and the game still runs wherever its pieces then lie.

use rpg64_assembler::{Image, Source};
use rpg64_language::diagnostics::Checked;

use super::support::{Built, checked};
use crate::layout::link::{Layout, Owners, ROMS_HIDE, Unlinked, Usage};

/// Links the game with `bytes` more of `segment`, in pieces of at most `piece_size`, in front of its own.
fn padded(
    built: &Built,
    layout: Layout,
    segment: &str,
    bytes: usize,
    piece_size: usize,
) -> Checked<(Image, Usage)> {
    let sizes = (0..bytes).step_by(piece_size).map(|start| piece_size.min(bytes - start));
    let labels = Vec::from_iter((0..sizes.len()).map(|number| format!("padding{number}")));
    let pieces =
        String::from_iter(labels.iter().zip(sizes).map(|(label, size)| format!("{label}: .res {size}\n")));
    let mut sources = built.game.sources(built.seed);
    sources.insert(0, Source::new("padding", format!(".segment \"{segment}\"\n{pieces}")));
    let roots = Vec::from_iter(
        labels.iter().map(String::as_str).chain(built.game.unlinked(None).roots.iter().copied()),
    );
    let game = Unlinked { sources, roots: &roots, ..built.game.unlinked(built.seed) };
    let image = game.link(layout, Owners::default)?;
    let usage = game.usage(&image, layout);
    Ok((image, usage))
}

fn free_bytes(built: &Built, layout: Layout) -> usize {
    built.game.unlinked(built.seed).usage(&built.image, layout).free
}

#[test]
fn a_game_can_grow_by_exactly_its_free_bytes() {
    for pack in ["tutorial", "ferry", "crawl"] {
        let built = Built::upon(pack, &[]);
        for (layout, piece_size) in [(Layout::Bank, 9000), (Layout::Bank, 90), (Layout::Extended, 90)] {
            let free = free_bytes(&built, layout);
            let (_, full) = checked(padded(&built, layout, "STORY", free, piece_size));
            assert_eq!(full.free, 0, "{pack}");
            let refusal = padded(&built, layout, "STORY", free + 1, piece_size).err().unwrap().message;
            assert!(refusal.contains(" bytes, 1 more than the "), "{pack}: {refusal}");
        }
    }
}

#[test]
fn the_game_runs_wherever_its_code_lies() {
    let mut built = Built::with(&[]);
    let free = |layout| free_bytes(&built, layout);
    let [in_bank, extended] = [Layout::Bank, Layout::Extended].map(free);
    for (bytes, piece_size) in [(1, 1), (85, 85), (170, 170), (in_bank, in_bank), (extended, 4000)] {
        built.image = checked(padded(&built, Layout::Extended, "CODE", bytes, piece_size)).0;
        built.verified();
    }
}

#[test]
fn an_extended_game_holds_48000_bytes() {
    for pack in ["ferry", "crawl"] {
        let mut built = Built::upon(pack, &[]);
        let free = free_bytes(&built, Layout::Extended);
        let (image, usage) = checked(padded(&built, Layout::Extended, "STORY", free, 90));
        assert!(usage.used >= 48_000, "{pack}: {}", usage.used);
        built.image = image;
        built.verified();
    }
}

#[test]
fn the_roms_are_hidden_only_when_the_room_is_needed() {
    let built = Built::with(&[]);
    let hides_roms =
        |bytes| checked(padded(&built, Layout::Extended, "STORY", bytes, 90)).0.address(ROMS_HIDE).is_some();
    assert_eq!([0, 30_000, 36_000].map(hides_roms), [false, false, true]);
}

#[test]
fn variables_that_have_no_room_under_the_kernal_lie_below_the_chips() {
    let mut built = Built::with(&[]);
    let (image, usage) = checked(padded(&built, Layout::Extended, "BSS", 36_000, 3000));
    // Two of the pieces and the game's own variables lie under the KERNAL.
    assert!(usage.used + usage.free > 48_000 - 30_000, "{}", usage.free);
    built.image = image;
    built.verified();
}

#[test]
fn the_samples_are_no_larger_than_when_they_were_released() {
    for (pack, released) in [("tutorial", 2823), ("crawl", 12_752)] {
        let built = Built::upon(pack, &[]);
        let image = checked(built.game.link(None, Layout::Bank));
        let used = built.game.unlinked(None).usage(&image, Layout::Bank).used;
        assert!(
            used <= released,
            "{pack} takes {used} bytes, so a pack that fitted the bank may no longer fit"
        );
    }
}
