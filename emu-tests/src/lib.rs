//! A headless Commodore 64 for testing programs from any toolchain. It needs no ROMs.
//!
//! Load a PRG into a [`C64`], start it, press keys, and look at the screen or at memory:
//!
//! ```
//! use rpg64_emu::{C64, Guard, Key, Ram, Video};
//!
//! // 10 SYS2061, then: jsr GETIN / beq *-3 / jsr CHROUT / jmp *-8
//! let prg = b"\x01\x08\x0b\x08\x0a\x00\x9e2061\0\0\0\x20\xe4\xff\xf0\xfb\x20\xd2\xff\x4c\x0d\x08";
//! let mut c64 = C64::new(Video::Pal, Ram::Junk(1));
//! c64.guard(Guard::ALL);
//! c64.load(prg)?;
//! c64.start()?;
//! for key in Key::parse_all("hello")? {
//!     c64.press(key, 1_000_000)?;
//! }
//! assert!(c64.screen_text()[0].starts_with("HELLO"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every method that runs the machine takes the most cycles it may use, and gives a [`Stop`] if those run out
//! or the program ends. [`C64::explain`] and [`C64::trace`] then say where, by the program's [`Labels`].
//!
//! The processor, the VIC-II and the timers are exact to the cycle. A built-in KERNAL
//! has the routines that programs commonly call; [`C64::with_roms`] boots real ones.

#![warn(missing_docs)]

mod basic;
mod bus;
mod cartridge;
mod chips;
mod cia;
mod controls;
mod cpu;
mod disk;
mod drive;
mod glyphs;
mod guards;
mod kernal;
mod keyboard;
mod labels;
mod loader;
mod machine;
mod picture;
mod power;
mod profile;
mod rom_reads;
mod roms;
mod screen;
mod serial;
mod sid;
mod sprite;
mod stepping;
mod stop;
mod trace;
mod typing;
mod vic;
mod watches;

pub use cartridge::{Cartridge, CartridgeError, CartridgeKind};
pub use controls::{ControlPort, Joystick};
pub use disk::{
    Block, Disk, DiskError, DriveStatus, DriveTime, File, FileKind, FolderChange, Format, Sector,
};
pub use guards::Guard;
pub use keyboard::{Key, UnknownKey};
pub use labels::{LabelError, Labels};
pub use loader::LoadError;
pub use machine::{C64, Ram, Registers};
pub use picture::{Picture, PictureError};
pub use profile::{Profile, Routine};
pub use roms::{RomError, Roms};
pub use sid::{Filter, Sound, UnknownWaveform, Voice, Waveform};
pub use sprite::{Collisions, Sprite};
pub use stop::{Crash, Stop};
pub use vic::Video;
pub use watches::Access;
