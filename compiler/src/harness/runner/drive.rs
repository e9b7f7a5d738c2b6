//! What a user's hands do to the drive, and to the power switch.

use std::collections::HashMap;
use std::path::PathBuf;

use rpg64_emu::Disk;

use super::{Done, Runner};
use crate::harness::discover::identity;
use crate::harness::disks::{self, DriveStep};
use crate::harness::setup::Setup;

/// The disks of a test, by the identities of their files.
#[derive(Clone)]
pub struct Shelf {
    in_drive: Option<PathBuf>,
    /// With what was written to them.
    taken_out: HashMap<PathBuf, Disk>,
}

impl Shelf {
    pub fn new(setup: &Setup) -> Self {
        Self { in_drive: setup.disk.as_ref().map(|file| identity(&file.path)), taken_out: HashMap::new() }
    }
}

impl Runner<'_> {
    pub(super) fn handle_drive(&mut self, step: &DriveStep) -> Done {
        self.settle()?;
        match *step {
            DriveStep::Insert(ref file) => {
                self.eject();
                let name = identity(&file.path);
                self.c64.insert_disk(self.shelf.taken_out.remove(&name).unwrap_or_else(|| file.disk.clone()));
                self.shelf.in_drive = Some(name);
            }
            DriveStep::Eject => {
                disks::inserted(&self.c64)?;
                self.eject();
            }
            DriveStep::Fill { free_blocks } => {
                let free_now = disks::inserted(&self.c64)?.free_blocks();
                if free_now < free_blocks {
                    return Err(format!("the disk has only {free_now} free blocks").into());
                }
                self.c64.change_disk(|disk| disk.fill(free_blocks));
            }
            DriveStep::WriteProtect(is_protected) => {
                disks::inserted(&self.c64)?;
                self.c64.change_disk(|disk| disk.set_write_protected(is_protected));
            }
            DriveStep::Connect(is_connected) => {
                if is_connected {
                    self.c64.attach_drive()
                } else {
                    self.c64.remove_drive()
                };
                return Ok(());
            }
        }
        self.let_the_disk_slide()
    }

    /// A real 1541 takes a moving disk for a protected one, and no hand is back at the keys that soon.
    fn let_the_disk_slide(&mut self) -> Done {
        let has_real_drive = self.case.setup.roms.as_ref().is_some_and(|roms| roms.have_drive());
        if has_real_drive && (self.has_started || self.c64.is_at_prompt()) {
            self.run_cycles(self.c64.video().cycles_per_second())?;
        }
        Ok(())
    }

    fn eject(&mut self) {
        self.shelf.taken_out.extend(self.shelf.in_drive.take().zip(self.c64.eject_disk()));
    }

    /// Leaves the program loaded and not started, as at the top of a test.
    pub(super) fn power_cycle(&mut self) -> Done {
        self.get_ready_for_check()?;
        self.finish()?;
        self.c64.power_cycle();
        self.forget_the_last_run();
        self.has_started = false;
        Ok(self.case.setup.load_after_power_on(&self.case.program, &mut self.c64)?)
    }
}
