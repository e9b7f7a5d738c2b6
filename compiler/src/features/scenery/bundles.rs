//! Packs wardrobes and pictures, each as a *bundle* of pieces, and finds them their parts.

use rayon::prelude::*;
use rpg64_art::bitmap::Bitmap;
use rpg64_assembler::code::{Expr, Source};
use rpg64_runtime::memory::{FONT, SCREEN};

use super::memory::{BITMAP, GALLERY};
use crate::features::bench::screen::COLOUR_RAM;
use crate::features::parts::{PartNumber, Parts, Plan, RESIDENT, Tie, Unit, segment};
use crate::layout::packing::{Effort, pack};
use crate::pack::Layout;

/// For the processor's port.
const WITH_THE_CHIPS: u8 = 0x35;
const ONLY_RAM: u8 = 0x34;
/// Of a bitmap. However badly it packs, it then fits a part.
const PIECE_BYTES: usize = 3072;

struct Piece {
    address: Expr,
    port: u8,
    packed: Vec<u8>,
    /// It must be in the part of the piece before it.
    follows_at_once: bool,
    part: PartNumber,
}

pub struct Bundle {
    /// What the author is told that it is.
    pub name: String,
    pieces: Vec<Piece>,
}

impl Bundle {
    fn of(
        name: String,
        layout: Layout,
        pieces: Vec<(Expr, Vec<u8>)>,
        port_for: impl Fn(&Expr) -> u8 + Sync,
    ) -> Self {
        let piece = |(address, bytes): (Expr, Vec<u8>)| Piece {
            port: port_for(&address),
            address,
            packed: match layout {
                // It has the room, and copying is five times as fast.
                Layout::Cartridge => [&(bytes.len() as u16).to_le_bytes(), &bytes[..]].concat(),
                _ => pack(&bytes, Effort::Quick).bytes,
            },
            follows_at_once: false,
            part: RESIDENT,
        };
        Self { name, pieces: pieces.into_par_iter().map(piece).collect() }
    }

    pub fn of_a_wardrobe(name: String, layout: Layout, pieces: Vec<(Expr, Vec<u8>)>) -> Self {
        let is_hidden = |address: &Expr| GALLERY.iter().any(|stretch| *address == stretch.start.into());
        Self::of(name, layout, pieces, |address| if is_hidden(address) { ONLY_RAM } else { WITH_THE_CHIPS })
    }

    /// What covers the font and the screen comes last and all at once, since a load shows a notice there.
    pub fn of_a_picture(name: String, layout: Layout, bitmap: &Bitmap) -> Self {
        let (stage, font) = bitmap.pixels.split_at(usize::from(FONT) - BITMAP);
        let stage = stage.chunks(PIECE_BYTES).zip((BITMAP..).step_by(PIECE_BYTES));
        let last = [(font, FONT), (&bitmap.screen, SCREEN), (&bitmap.colours, COLOUR_RAM)];
        let pieces = stage.chain(last.map(|(bytes, address)| (bytes, address.into())));
        let pieces = pieces.map(|(bytes, address)| (address.into(), bytes.to_vec())).collect();
        let mut bundle = Self::of(name, layout, pieces, |_| WITH_THE_CHIPS);
        bundle.pieces.iter_mut().rev().take(last.len() - 1).for_each(|piece| piece.follows_at_once = true);
        bundle
    }

    /// Gives the unit of each piece. A bundle has its parts to itself, so that no load is longer than it must be.
    pub fn add_to(&self, plan: &mut Plan) -> Vec<usize> {
        let place = plan.add_place(self.name.clone());
        let mut units = Vec::<usize>::new();
        for piece in &self.pieces {
            let unit = match units.last() {
                Some(earlier) if piece.follows_at_once => *earlier,
                _ => plan.add_unit(Unit { place, keeps_apart: true, ..Unit::default() }),
            };
            plan.units[unit].bytes += piece.packed.len();
            units.last().into_iter().for_each(|earlier| plan.link(*earlier, unit, Tie::Instant));
            units.push(unit);
        }
        units
    }

    /// `units` are what `add_to` gave.
    pub fn settle_in(&mut self, parts: &mut Parts, units: &[usize]) {
        for (piece, unit) in self.pieces.iter_mut().zip(units) {
            piece.part = parts.home_of(*unit);
            ["piece_data_low", "piece_data_high"]
                .iter()
                .for_each(|table| parts.add_loader(piece.part, table));
        }
    }
}

pub fn label(bundle: usize) -> String {
    format!("art{bundle}")
}

pub fn count_of_pieces(bundles: &[Bundle]) -> usize {
    bundles.iter().map(|bundle| bundle.pieces.len()).sum()
}

/// As `art.rules` declares them.
pub fn tables(bundles: &[Bundle]) -> Source {
    let mut source = Source::named("the art");
    let (mut labels, mut firsts) = (Vec::<Expr>::new(), vec![0]);
    for (number, bundle) in bundles.iter().enumerate() {
        for (place, piece) in bundle.pieces.iter().enumerate() {
            let name = format!("{}_piece{place}", label(number));
            source
                .segment(if piece.part == RESIDENT { "RODATA" } else { segment(piece.part) })
                .byte_table(&name, &piece.packed);
            labels.push(name.into());
        }
        firsts.push(labels.len());
    }
    let pieces = || bundles.iter().flat_map(|bundle| &bundle.pieces);
    source
        .segment("RODATA")
        .split_table("piece_data", labels)
        .split_table("piece_address", pieces().map(|piece| piece.address.clone()))
        .byte_table("piece_part", pieces().map(|piece| piece.part))
        .byte_table("piece_port", pieces().map(|piece| piece.port))
        .split_table("bundle_first_piece", firsts);
    source
}
