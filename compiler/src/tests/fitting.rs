//! Every byte that is called free can be used, and the game still runs wherever its pieces then lie.

use rpg64_assembler::{Image, Source};
use rpg64_language::diagnostics::Checked;

use super::support::{Built, checked};
use crate::layout::link::{self, Layout, Owners, Usage};

/// Links the game with `bytes` more of `segment`, in pieces of at most `piece_size`, in front of its own.
fn padded(built: &Built, layout: Layout, segment: &str, bytes: usize, piece_size: usize) -> Checked<Image> {
    let sizes = (0..bytes).step_by(piece_size).map(|start| piece_size.min(bytes - start));
    let labels = Vec::from_iter((0..sizes.len()).map(|number| format!("padding{number}")));
    let pieces =
        String::from_iter(labels.iter().zip(sizes).map(|(label, size)| format!("{label}: .res {size}\n")));
    let mut sources = built.game.sources(built.seed);
    sources.insert(0, Source::new("padding", format!(".segment \"{segment}\"\n{pieces}")));
    let roots = Vec::from_iter(labels.iter().map(String::as_str));
    link::link(&sources, &roots, &built.game.shell().font, layout, Owners::default)
}

#[test]
fn a_game_can_grow_by_exactly_its_free_bytes() {
    for pack in ["tutorial", "ferry", "crawl"] {
        let built = Built::upon(pack, &[]);
        for (layout, piece_size) in [(Layout::Bank, 9000), (Layout::Bank, 90), (Layout::Extended, 90)] {
            let font = &built.game.shell().font;
            let free = Usage::of(&built.image, font, layout).free;
            let full = checked(padded(&built, layout, "STORY", free, piece_size));
            assert_eq!(Usage::of(&full, font, layout).free, 0, "{pack}");
            let refusal = padded(&built, layout, "STORY", free + 1, piece_size).err().unwrap().message;
            assert!(refusal.contains(" bytes, 1 more than the "), "{pack}: {refusal}");
        }
    }
}

#[test]
fn the_game_runs_wherever_its_code_lies() {
    let mut built = Built::with(&[]);
    let free = |layout| Usage::of(&built.image, &built.game.shell().font, layout).free;
    let [in_bank, extended] = [Layout::Bank, Layout::Extended].map(free);
    for (bytes, piece_size) in [(1, 1), (85, 85), (170, 170), (in_bank, in_bank), (extended, 4000)] {
        built.image = checked(padded(&built, Layout::Extended, "CODE", bytes, piece_size));
        built.verified();
    }
}
