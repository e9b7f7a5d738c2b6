//! Cartridges, from files that the tests put together.

mod banks;
mod eapi;
mod eeprom;
mod files;
mod flash;
mod starting;
mod support;
