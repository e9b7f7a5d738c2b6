//! Gives the pieces of a program their addresses, and encodes them.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::code::Statement;
use crate::expr::{Expr, Name};
use crate::image::{Filled, Image, Placed};
use crate::opcodes::Mode;
use crate::region::{Contents, Region, around_the_fixed, check_apart};
use crate::slot::{self, Slot};
use crate::{Error, Program, packing, parts};

pub type Labels = FxHashMap<Name, usize>;

/// Pieces of one segment that lie and move together.
type Run = Vec<Slot>;

impl Program {
    /// A branch that cannot reach its target becomes the opposite branch over a `jmp`.
    pub fn link(&self, regions: &[Region]) -> Result<Image, Error> {
        let regions = &around_the_fixed(regions)?;
        check_apart(regions)?;
        parts::check_references(self, regions)?;
        let mut linker = Linker::new(self, regions)?;
        // Sizes only ever grow and pieces move only once, so this ends.
        while {
            linker.place();
            linker.grow()? || linker.spill()
        } {}
        linker.check_fit()?;
        linker.encode()
    }

    pub(crate) fn value(&self, expr: &Expr, labels: &Labels) -> Result<i64, String> {
        self.symbols.value(expr, &|name| labels.get(name).map(|address| *address as i64))
    }

    pub(crate) fn placed(&self, slot: &Slot) -> Placed {
        let piece = &self.pieces[slot.piece];
        Placed {
            name: piece.name.to_string(),
            segment: piece.segment.to_string(),
            source: self.sources[piece.source].name.to_string(),
            address: slot.address() as u16,
            size: slot.size(),
        }
    }
}

struct Linker<'a> {
    program: &'a Program,
    regions: &'a [Region],
    /// What each region holds, in order.
    runs: Vec<Vec<Run>>,
    labels: Labels,
}

fn size_of(run: &Run) -> usize {
    run.iter().map(Slot::size).sum()
}

impl<'a> Linker<'a> {
    fn new(program: &'a Program, regions: &'a [Region]) -> Result<Self, Error> {
        let mut runs = vec![Vec::new(); regions.len()];
        let mut homes = FxHashMap::default();
        for (number, region) in regions.iter().enumerate().rev().filter(|(_, region)| !region.is_spare) {
            homes.extend(region.segments.iter().map(|segment| (segment.as_str(), number)));
        }
        for run in &program.runs {
            let first = &program.pieces[run.start];
            let home = *homes.get(&*first.segment).ok_or_else(|| {
                Error::Layout(format!("no region takes segment {} of `{}`", first.segment, first.name))
            })?;
            let slots = run.clone().map(|number| Slot::new(number, &program.pieces[number]));
            runs[home].push(Run::from_iter(slots));
        }
        for (region, runs) in regions.iter().zip(&mut runs) {
            runs.sort_by_cached_key(|run| region.rank_of(&program.pieces[run[0].piece].segment));
        }
        Ok(Self { program, regions, runs, labels: Labels::default() })
    }

    fn place(&mut self) {
        for (region, runs) in self.regions.iter().zip(&mut self.runs) {
            let mut next = region.addresses.start;
            for slot in runs.iter_mut().flatten() {
                let statements = self.program.pieces[slot.piece].statements();
                for (statement, spot) in statements.zip(&mut slot.spots) {
                    if let Statement::Label(name) = statement {
                        self.labels.insert(name.clone(), next);
                    }
                    spot.address = next;
                    next += spot.size;
                }
            }
            self.labels.insert(format!("__{}_LAST__", region.name).into(), next);
        }
    }

    /// Widens the instructions that do not reach, and says whether there were any.
    fn grow(&mut self) -> Result<bool, Error> {
        let program = self.program;
        let mut grew = false;
        for slot in self.runs.iter_mut().flatten().flatten() {
            let piece = &program.pieces[slot.piece];
            for (item, spot) in piece.items.iter().zip(&mut slot.spots) {
                let Statement::Instruction(instruction) = &item.statement else { continue };
                let is_branch = instruction.mode == Mode::Relative;
                if spot.is_wide || !(is_branch || instruction.mode.in_zero_page().is_some()) {
                    continue;
                }
                let value = program.value(&instruction.operand, &self.labels);
                let value = value.map_err(|why| program.error(piece, item, why))?;
                spot.is_wide = match is_branch {
                    true => i8::try_from(spot.branch_offset(value)).is_err(),
                    false => u8::try_from(value).is_err(),
                };
                spot.size = slot::size(&item.statement, spot.is_wide);
                grew |= spot.is_wide;
            }
        }
        Ok(grew)
    }

    fn bytes_in(&self, region: usize) -> usize {
        self.runs[region].iter().map(size_of).sum()
    }

    fn excess_in(&self, region: usize) -> usize {
        self.bytes_in(region).saturating_sub(self.regions[region].addresses.len())
    }

    /// Moves pieces from the regions that overflow to the spare ones, and says whether any moved.
    fn spill(&mut self) -> bool {
        let (spares, others): (Vec<_>, Vec<_>) =
            (0..self.regions.len()).partition(|index| self.regions[*index].is_spare);
        let mut moved = false;
        for from in others {
            for &to in &spares {
                moved |= self.spill_between(from, to);
            }
        }
        moved
    }

    fn spill_between(&mut self, from: usize, to: usize) -> bool {
        let spare = &self.regions[to];
        let excess = self.excess_in(from);
        let room = spare.addresses.len().saturating_sub(self.bytes_in(to));
        if excess == 0 || room == 0 {
            return false;
        }
        let rank = |run: &Run| spare.rank_of(&self.program.pieces[run[0].piece].segment);
        let mut movable = Vec::from_iter(self.runs[from].iter().filter(|run| rank(run).is_some()));
        // Large pieces go first, which keeps the small ones for filling the last gaps.
        movable.sort_by_cached_key(|run| (rank(run), Reverse(size_of(run))));
        let sizes = Vec::from_iter(movable.iter().map(|run| size_of(run)));
        let chosen = packing::choose(&sizes, excess, room);
        let leaving = Vec::from_iter(chosen.into_iter().map(|index| movable[index][0].piece));
        let left = Vec::from_iter(self.runs[from].extract_if(.., |run| leaving.contains(&run[0].piece)));
        self.runs[to].extend(left);
        !leaving.is_empty()
    }

    fn check_fit(&self) -> Result<(), Error> {
        for (index, region) in self.regions.iter().enumerate() {
            let excess = self.excess_in(index);
            if excess > 0 {
                let slots = self.runs.iter().flatten().flatten();
                let pieces = slots.map(|slot| self.program.placed(slot)).collect();
                return Err(Error::Overflow { segments: region.segments.clone(), excess, pieces });
            }
        }
        Ok(())
    }

    fn encode(self) -> Result<Image, Error> {
        let Self { program, regions, runs, labels } = self;
        let mut filled = Vec::new();
        for (region, runs) in regions.iter().zip(runs) {
            let slots = Vec::from_iter(runs.into_iter().flatten());
            let mut bytes = Vec::new();
            for slot in &slots {
                let piece = &program.pieces[slot.piece];
                for (item, spot) in piece.items.iter().zip(&slot.spots) {
                    let outcome = match &item.statement {
                        statement if region.contents != Contents::Variables => {
                            spot.encode(statement, &|expr| program.value(expr, &labels), &mut bytes)
                        }
                        Statement::Label(_) | Statement::Reserve(_) => Ok(()),
                        _ => Err(format!("segment {} is not loaded, so it takes only `.res`", piece.segment)),
                    };
                    outcome.map_err(|why| program.error(piece, item, why))?;
                }
            }
            filled.push(Filled { region: region.clone(), slots, bytes });
        }
        Ok(Image::new(program.clone(), filled, labels))
    }
}
