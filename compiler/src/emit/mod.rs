//! What features share when they write sources for the linker, and a formula as a program of its own.

pub mod assembly;
pub mod standalone;
