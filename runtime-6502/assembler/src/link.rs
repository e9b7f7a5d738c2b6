//! Drops unused pieces, places the rest and encodes them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::expr::Expr;
use crate::flat::Flattener;
use crate::image::Image;
use crate::opcodes::Mode;
use crate::packing;
use crate::parser::{self, Piece, Program, Statement};
use crate::region::{Region, check_apart};
use crate::slot::{Item, Slot};
use crate::symbols::{Symbol, Symbols};
use crate::{Error, Source};

/// Links the pieces that `roots` name, and all that they refer to.
///
/// A branch that cannot reach its target becomes the opposite branch over a `jmp`.
pub fn link(sources: &[Source], regions: &[Region], roots: &[&str]) -> Result<Image, Error> {
    check_apart(regions)?;
    let program = parser::parse(sources)?;
    let kept = reachable(&program, roots)?;
    let mut linker = Linker { symbols: &program.symbols, regions: Vec::new(), labels: BTreeMap::new() };
    for region in regions {
        let in_segment = |segment: &'static &str| kept.iter().filter(move |piece| piece.segment == *segment);
        let pieces = region.segments.iter().flat_map(in_segment).filter(|_| !region.is_spare);
        linker.regions.push((region, pieces.map(|piece| Slot::new(piece)).collect()));
    }
    if let Some(lost) = kept.iter().find(|piece| !regions.iter().any(|r| r.segments.contains(&piece.segment)))
    {
        return Err(Error::Layout(format!("no region takes segment {} of `{}`", lost.segment, lost.name)));
    }
    // Sizes only ever grow and pieces move only once, so this ends.
    while {
        linker.place();
        linker.grow()? || linker.spill()
    } {}
    linker.check_fit()?;
    linker.encode()
}

fn reachable<'p>(program: &'p Program<'p>, roots: &[&'p str]) -> Result<Vec<&'p Piece<'p>>, Error> {
    if let Some(root) = roots.iter().find(|root| program.symbols.get(root).is_none()) {
        return Err(Error::Layout(format!("`{root}` is not defined")));
    }
    let (mut seen, mut kept) = (BTreeSet::new(), BTreeSet::new());
    let mut pending = roots.to_vec();
    while let Some(name) = pending.pop() {
        match program.symbols.get(name).filter(|_| seen.insert(name)) {
            Some(Symbol::Constant(value)) => pending.extend(value.names()),
            Some(Symbol::Label { piece }) if kept.insert(*piece) => {
                for (_, statement) in &program.pieces[*piece].statements {
                    match statement {
                        Statement::Instruction { operand, .. } => pending.extend(operand.names()),
                        Statement::Data { values, .. } => pending.extend(values.iter().flat_map(Expr::names)),
                        Statement::Label(_) | Statement::Reserve(_) => {}
                    }
                }
            }
            _ => {}
        }
    }
    Ok(kept.into_iter().map(|index| &program.pieces[index]).collect())
}

struct Linker<'p> {
    symbols: &'p Symbols,
    regions: Vec<(&'p Region, Vec<Slot<'p>>)>,
    labels: BTreeMap<String, usize>,
}

fn evaluate(symbols: &Symbols, labels: &BTreeMap<String, usize>, expr: &Expr) -> Result<i64, String> {
    symbols.value(expr, &|name| labels.get(name).map(|address| *address as i64))
}

impl Linker<'_> {
    fn place(&mut self) {
        for (region, slots) in &mut self.regions {
            let mut next = region.addresses.start;
            for item in slots.iter_mut().flat_map(|slot| &mut slot.items) {
                if let Statement::Label(name) = item.statement {
                    self.labels.insert(name.clone(), next);
                }
                item.address = next;
                next += item.size();
            }
            self.labels.insert(format!("__{}_LAST__", region.name), next);
        }
    }

    /// Widens the instructions that do not reach, and says whether there were any.
    fn grow(&mut self) -> Result<bool, Error> {
        let mut grew = false;
        let slots = self.regions.iter_mut().flat_map(|(_, slots)| slots);
        for item in slots.flat_map(|slot| &mut slot.items).filter(|item| !item.wide) {
            if let Statement::Instruction { mode, operand, .. } = item.statement {
                let value =
                    evaluate(self.symbols, &self.labels, operand).map_err(|why| item.line.error(why))?;
                item.wide = match mode {
                    Mode::Relative => i8::try_from(item.branch_offset(value)).is_err(),
                    _ => mode.in_zero_page().is_some() && u8::try_from(value).is_err(),
                };
                grew |= item.wide;
            }
        }
        Ok(grew)
    }

    fn bytes_in(&self, region: usize) -> usize {
        self.regions[region].1.iter().map(Slot::size).sum()
    }

    /// Moves pieces from the regions that overflow to the spare ones, and says whether any moved.
    fn spill(&mut self) -> bool {
        let (spares, others): (Vec<_>, Vec<_>) =
            (0..self.regions.len()).partition(|index| self.regions[*index].0.is_spare);
        let mut moved = false;
        for from in others {
            for &to in &spares {
                moved |= self.spill_between(from, to);
            }
        }
        moved
    }

    fn spill_between(&mut self, from: usize, to: usize) -> bool {
        let spare = self.regions[to].0;
        let excess = self.bytes_in(from).saturating_sub(self.regions[from].0.addresses.len());
        let room = spare.addresses.len().saturating_sub(self.bytes_in(to));
        let rank = |slot: &Slot| spare.segments.iter().position(|segment| *segment == slot.piece.segment);
        let slots = &mut self.regions[from].1;
        let mut movable = Vec::from_iter(slots.iter().filter(|slot| rank(slot).is_some()));
        // Large pieces go first, which keeps the small ones for filling the last gaps.
        movable.sort_by_cached_key(|slot| (rank(slot), Reverse(slot.size())));
        let sizes = Vec::from_iter(movable.iter().map(|slot| slot.size()));
        let chosen = packing::choose(&sizes, excess, room).into_iter();
        let leaving = BTreeSet::from_iter(chosen.map(|index| &movable[index].piece.name));
        let left = Vec::from_iter(slots.extract_if(.., |slot| leaving.contains(&slot.piece.name)));
        self.regions[to].1.extend(left);
        !leaving.is_empty()
    }

    fn check_fit(&self) -> Result<(), Error> {
        for (index, (region, _)) in self.regions.iter().enumerate() {
            let excess = self.bytes_in(index).saturating_sub(region.addresses.len());
            if excess > 0 {
                let slots = self.regions.iter().flat_map(|(_, slots)| slots);
                let pieces = slots.map(Slot::placed).collect();
                return Err(Error::Overflow { segments: region.segments, excess, pieces });
            }
        }
        Ok(())
    }

    fn encode(&self) -> Result<Image, Error> {
        let mut image = Image::new(&self.labels, self.symbols);
        let flattener = Flattener { symbols: self.symbols, labels: &self.labels };
        for (region, slots) in &self.regions {
            for slot @ Slot { piece, items } in slots {
                image.begin_piece(slot.placed());
                for (index, item) in items.iter().enumerate() {
                    let bytes = match item.statement {
                        _ if region.loaded => item.bytes(&|expr| evaluate(self.symbols, &self.labels, expr)),
                        Statement::Label(_) | Statement::Reserve(_) => Ok(Vec::new()),
                        _ => Err(format!("segment {} is not loaded, so it takes only `.res`", piece.segment)),
                    };
                    let bytes = bytes.map_err(|why| item.line.error(why))?;
                    if region.loaded {
                        image.flat.extend(flattener.flatten(item.statement, item.wide));
                    }
                    // A label and its statement on one line are listed once.
                    let is_on_its_line =
                        |next: &Item| next.size() > 0 && next.line.number == item.line.number;
                    let shares_line = matches!(item.statement, Statement::Label(_))
                        && items.get(index + 1).is_some_and(is_on_its_line);
                    if !shares_line {
                        image.add_line(item.address, &bytes, item.line.text);
                    }
                }
            }
        }
        Ok(image)
    }
}
