//! Carries what is known from one block to the next.
//!
//! Where ways meet, only what all of them know is kept. A block may also *pin* a value to a
//! register: every way into it must then load that. The start of a loop knows nothing else, since
//! its last way in is yet to come.

use rpg64_language::rules::program::Register;

use super::knowledge::Knowledge;
use super::{Alternative, Selector};
use crate::rules::cells::Byte;
use crate::rules::ir::BlockId;
use crate::rules::machine::End;
use crate::rules::signature::{PerRegister, REGISTERS};

pub struct Edge {
    from: BlockId,
    to: BlockId,
    known: Knowledge,
}

/// A value that a block could pin.
struct Candidate {
    byte: Byte,
    is_usual: bool,
}

impl Selector<'_> {
    /// Notes a way out of the current block.
    pub(super) fn follow_edge(&mut self, to: BlockId, known: Knowledge) {
        let edge = Edge { from: self.current, to, known };
        match self.pins[to] {
            Some(pins) => _ = self.load_pins(edge, pins),
            None => self.edges.push(edge),
        }
    }

    /// Starts a block, once all the blocks that lead forwards to it are done.
    pub(super) fn join(&mut self, id: BlockId) {
        let edges = Vec::from_iter(self.edges.extract_if(.., |edge| edge.to == id));
        let starts_loop = self.survey.loops[id].is_some();
        let is_join = starts_loop || edges.len() > 1;
        let pins = REGISTERS.map(|register| if is_join { self.pin(id, register, &edges) } else { None });
        self.pins[id] = Some(pins);
        let known = edges.into_iter().map(|edge| self.load_pins(edge, pins)).reduce(|mut all, one| {
            all.meet(&one);
            all
        });
        self.current = id;
        self.known = known.filter(|_| !starts_loop).unwrap_or_default();
        for (register, byte) in REGISTERS.into_iter().zip(pins) {
            let Some(byte) = byte else { continue };
            // One store here makes those on the ways in dead.
            let is_invariant = self.survey.loops[id]
                .as_ref()
                .is_some_and(|it| !it.writes.iter().any(|slot| byte.slot() == Some(*slot)));
            if self.is_live(byte) && !is_invariant {
                self.known.of_mut(register).retain(|content| content.byte != byte);
                self.store(register, byte);
            }
            self.remember(register, byte);
        }
    }

    fn pin(&mut self, id: BlockId, register: Register, edges: &[Edge]) -> Option<Byte> {
        let candidate = self.candidate(id, register, edges)?;
        self.alternatives.push(Alternative::Pin { block: id, register });
        (candidate.is_usual != self.plan.flipped_pins[id][register as usize]).then_some(candidate.byte)
    }

    fn candidate(&self, id: BlockId, register: Register, edges: &[Edge]) -> Option<Candidate> {
        let held = edges.iter().flat_map(|edge| edge.known.of(register).iter());
        let mut held = held.filter(|content| content.plus == 0).map(|content| content.byte);
        // A variable that some way in has not read may never have been written.
        let is_safe =
            |byte: Byte| self.is_live(byte) || edges.iter().all(|edge| edge.known.holder(byte).is_some());
        let Some(looped) = &self.survey.loops[id] else {
            return held.find(|byte| self.is_live(*byte)).map(|byte| Candidate { byte, is_usual: false });
        };
        let is_kept = !looped.calls_change[register as usize];
        let constant = looped.constant.filter(|_| register == Register::A);
        if let Some(byte) = constant.filter(|_| !looped.computes) {
            return Some(Candidate { byte, is_usual: true });
        }
        let is_favoured = |byte: Byte| self.favourite(byte) == Some(register) && is_safe(byte);
        if let Some(slot) = looped.reads.iter().find(|slot| is_favoured(Byte::Direct(**slot))) {
            return Some(Candidate {
                byte: Byte::Direct(*slot),
                is_usual: is_kept || looped.writes.contains(slot),
            });
        }
        let is_wanted = |byte: &Byte| match byte {
            Byte::Direct(slot) => self.is_live(*byte) || looped.reads.contains(slot) && is_safe(*byte),
            _ => false,
        };
        match held.find(is_wanted) {
            Some(byte) => {
                Some(Candidate { byte, is_usual: is_kept && register != Register::A && self.is_live(byte) })
            }
            None => constant.map(|byte| Candidate { byte, is_usual: false }),
        }
    }

    /// Loads the pins on one way into a block, and gives what is then known.
    fn load_pins(&mut self, edge: Edge, pins: PerRegister<Option<Byte>>) -> Knowledge {
        let is_loaded = |register: Register| {
            pins[register as usize].is_none_or(|byte| edge.known.of(register).holds(byte))
        };
        if REGISTERS.into_iter().all(is_loaded) {
            return edge.known;
        }
        let resumed = std::mem::replace(&mut self.current, edge.from);
        if self.routine.blocks[edge.from].end != End::Jump(edge.to) {
            let between = self.new_block(End::Jump(edge.to));
            self.routine.blocks[edge.from]
                .end
                .redirect(|target| if target == edge.to { between } else { target });
            self.current = between;
        }
        let known = std::mem::replace(&mut self.known, edge.known);
        self.load_all(pins);
        self.current = resumed;
        std::mem::replace(&mut self.known, known)
    }
}
