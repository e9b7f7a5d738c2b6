//! The machine through its public interface. Programs are bytes, so that no mistake is shared with the
//! project's assembler.

mod garbage;
mod guards;
mod kernal;
mod keyboard;
mod labels;
mod loading;
mod processor;
mod raster;
mod rom_reads;
mod roms;
mod sid;
mod sound;
mod support;
mod timing;
mod video;
mod watches;
