//! The moving parts, and the disk in them, as the second VIA sees them.

use std::sync::Arc;

use super::barrier::Barrier;
use super::head::{Head, Settings};
use super::stepper::Stepper;
use super::surface::Surface;
use super::track::Zone;
use super::via::{Inputs, Via};
use crate::disk::Disk;

// The pins of port B. The last two are low when they are true.
const COIL: u8 = 0x03;
const MOTOR: u8 = 0x04;
const ZONE: u8 = 0x60;
const LIGHT_IS_BLOCKED: u8 = 0x10;
const SEES_SYNC: u8 = 0x80;

/// A disk as it was before the head wrote to it.
struct Inserted {
    disk: Disk,
    surface: Surface,
}

#[derive(Clone)]
pub struct Mechanism {
    now: u64,
    inserted: Option<Arc<Inserted>>,
    surface: Surface,
    pub barrier: Barrier,
    pub stepper: Stepper,
    head: Head,
    settings: Settings,
    pub is_spinning: bool,
    /// How often the head has moved.
    pub steps: u64,
}

impl Mechanism {
    pub fn new() -> Self {
        let surface = Surface::blank();
        Self {
            now: 0,
            inserted: None,
            head: Head::new(&surface.0[0]),
            surface,
            barrier: Barrier::default(),
            stepper: Stepper::new(),
            settings: Settings { zone: Zone(0), is_writing: false, outgoing: 0 },
            is_spinning: false,
            steps: 0,
        }
    }

    /// The disk with all that has been written to it.
    pub fn disk(&self) -> Option<Disk> {
        let inserted = self.inserted.as_ref()?;
        let mut disk = inserted.disk.clone();
        self.surface.store_changes(&inserted.surface, &mut disk);
        Some(disk)
    }

    pub fn insert(&mut self, disk: Disk) {
        self.eject();
        self.barrier.push_in(self.now);
        self.surface = Surface::of(&disk);
        self.hold(Some(disk));
    }

    pub fn eject(&mut self) {
        if self.inserted.is_some() {
            self.barrier.pull_out(self.now);
            self.surface = Surface::blank();
            self.hold(None);
        }
    }

    /// A disk that changes goes out and in again, since the DOS would otherwise trust its copy of the map.
    pub fn change_disk<R>(&mut self, change: impl FnOnce(&mut Disk) -> R) -> Option<R> {
        let before = self.disk()?;
        let mut disk = before.clone();
        let outcome = change(&mut disk);
        if disk.image() != before.image() || disk.is_write_protected() != before.is_write_protected() {
            self.barrier.pull_out(self.now);
            self.barrier.push_in(self.now);
            self.surface.record_changes(&before, &disk);
            self.hold(Some(disk));
        }
        Some(outcome)
    }

    fn hold(&mut self, disk: Option<Disk>) {
        self.inserted = disk.map(|disk| Arc::new(Inserted { disk, surface: self.surface.clone() }));
        self.settle_head();
    }

    fn light_is_blocked(&self) -> bool {
        self.barrier.is_blocked(self.inserted.as_ref().is_some_and(|held| held.disk.is_write_protected()))
    }

    /// The light barrier itself cuts the current of the head, whatever the program does.
    fn is_recording(&self) -> bool {
        self.settings.is_writing && self.inserted.is_some() && !self.light_is_blocked()
    }

    fn settle_head(&mut self) {
        let is_recording = self.is_recording() && self.is_spinning;
        let track = &mut self.surface.0[self.stepper.half_track];
        if is_recording && !track.suits(self.settings.zone) {
            Arc::make_mut(track).resize(self.settings.zone);
        }
        self.head.settle_on(track);
    }

    pub fn next_event(&self) -> u64 {
        self.stepper.arrives_at.min(self.barrier.next_change())
    }

    /// Runs to a time that is not beyond the next event. Gives the latest byte that became ready, if any did.
    #[inline]
    pub fn advance_to(&mut self, time: u64) -> Option<u8> {
        let cycles = time.saturating_sub(self.now);
        self.now += cycles;
        if !self.is_spinning {
            return None;
        }
        let is_recording = self.is_recording();
        self.head.turn(cycles, &mut self.surface.0[self.stepper.half_track], self.settings, is_recording)
    }

    pub fn handle_events(&mut self) {
        if self.stepper.arrives_at <= self.now {
            self.stepper.arrive();
            self.steps += 1;
            self.settle_head();
        }
        if self.barrier.next_change() <= self.now {
            self.barrier.change();
        }
    }

    /// Does what the VIA's pins say.
    pub fn obey(&mut self, via: &Via) {
        let pins = via.pins_b();
        let zone = Zone((pins & ZONE) >> ZONE.trailing_zeros());
        self.settings = Settings { zone, is_writing: !via.cb2_is_high(), outgoing: via.pins_a() };
        self.is_spinning = pins & MOTOR != 0;
        // One switch powers both motors.
        if self.is_spinning {
            self.stepper.energise(pins & COIL, self.now);
        }
        if self.settings.is_writing && !self.surface.0[self.stepper.half_track].suits(zone) {
            self.settle_head();
        }
    }

    pub fn switch_off(&mut self) {
        (self.is_spinning, self.settings.is_writing) = (false, false);
        self.barrier = Barrier::default();
    }

    pub fn inputs(&self) -> Inputs {
        let sees_sync = self.is_spinning && !self.settings.is_writing && self.head.sees_sync();
        let pin = |is_low: bool, pin: u8| if is_low { pin } else { 0 };
        let low_pins = pin(sees_sync, SEES_SYNC) | pin(self.light_is_blocked(), LIGHT_IS_BLOCKED);
        Inputs { a: self.head.latest_bits(), b: !low_pins }
    }
}
