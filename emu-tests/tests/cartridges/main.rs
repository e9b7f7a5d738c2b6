//! Cartridges, from files that the tests put together.

mod banks;
mod eeprom;
mod files;
mod flash;
mod starting;
mod support;
