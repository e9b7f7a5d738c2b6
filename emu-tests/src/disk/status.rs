//! What a drive says on its command channel, and the other ways in which its work can end.

use std::fmt;

use super::Block;
use crate::Crash;

pub const OK: u8 = 0;
pub const SCRATCHED: u8 = 1;
pub const NO_HEADER: u8 = 20;
pub const NO_SYNC: u8 = 21;
pub const NO_DATA: u8 = 22;
pub const BAD_CHECKSUM: u8 = 23;
pub const BAD_BYTE: u8 = 24;
pub const NOT_VERIFIED: u8 = 25;
pub const PROTECTED: u8 = 26;
pub const BAD_HEADER: u8 = 27;
pub const LONG_DATA: u8 = 28;
pub const WRONG_ID: u8 = 29;
pub const BAD_SYNTAX: u8 = 30;
pub const BAD_COMMAND: u8 = 31;
pub const LONG_COMMAND: u8 = 32;
pub const BAD_NAME: u8 = 33;
pub const NO_NAME: u8 = 34;
pub const NO_RECORD: u8 = 50;
pub const LONG_RECORD: u8 = 51;
pub const TOO_LARGE: u8 = 52;
pub const UNCLOSED: u8 = 60;
pub const NOT_FOUND: u8 = 62;
pub const EXISTS: u8 = 63;
pub const WRONG_TYPE: u8 = 64;
pub const NO_BLOCK: u8 = 65;
pub const OFF_THE_DISK: u8 = 66;
pub const SEARCHED_TOO_FAR: u8 = 67;
pub const NO_CHANNEL: u8 = 70;
pub const BAD_MAP: u8 = 71;
pub const FULL: u8 = 72;
/// After a reset, and for a disk that another DOS made.
pub const VERSION: u8 = 73;
pub const NOT_READY: u8 = 74;

/// An image's error byte is the outcome of a job in the drive. The status for it is this much more.
pub const JOB_TO_DOS: u8 = 18;
pub const VERSION_TEXT: &str = "CBM DOS V2.6 1541";

/// The outcome of a drive's last piece of work. It prints as a 1541 words it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DriveStatus {
    /// 0 if all went well, 1 after a scratch, and from 20 for an error.
    pub code: u8,
    /// Where the error was, or how many files were scratched.
    pub track: u8,
    /// Where the error was.
    pub sector: u8,
}

impl DriveStatus {
    pub(super) fn of(code: u8) -> Self {
        Self { code, ..Self::default() }
    }

    /// Some texts start with a space, as the 1541's do.
    fn text(self) -> &'static str {
        match self.code {
            OK => " OK",
            SCRATCHED => " FILES SCRATCHED",
            NO_HEADER..=BAD_BYTE | BAD_HEADER => "READ ERROR",
            NOT_VERIFIED | LONG_DATA => " WRITE ERROR",
            PROTECTED => " WRITE PROTECT ON",
            WRONG_ID => " DISK ID MISMATCH",
            BAD_SYNTAX..=NO_NAME => "SYNTAX ERROR",
            NO_RECORD => " RECORD NOT PRESENT",
            LONG_RECORD => "OVERFLOW IN RECORD",
            TOO_LARGE => " FILE TOO LARGE",
            UNCLOSED => " WRITE FILE OPEN",
            NOT_FOUND => " FILE NOT FOUND",
            EXISTS => " FILE EXISTS",
            WRONG_TYPE => " FILE TYPE MISMATCH",
            NO_BLOCK => "NO BLOCK",
            OFF_THE_DISK | SEARCHED_TOO_FAR => "ILLEGAL TRACK OR SECTOR",
            NO_CHANNEL => "NO CHANNEL",
            BAD_MAP => "DIR ERROR",
            FULL => " DISK FULL",
            VERSION => VERSION_TEXT,
            NOT_READY => "DRIVE NOT READY",
            _ => "ERROR",
        }
    }
}

impl fmt::Display for DriveStatus {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:02},{},{:02},{:02}", self.code, self.text(), self.track, self.sector)
    }
}

/// Why the DOS gave up what it was doing.
#[derive(Clone, Copy, Debug)]
pub enum Trouble {
    /// The program can ask for this.
    Status(DriveStatus),
    /// A real drive would never finish, or would do what this one cannot. The run ends.
    Crash(Crash),
}

pub type Outcome<T = ()> = Result<T, Trouble>;

pub fn error(code: u8) -> Trouble {
    Trouble::Status(DriveStatus::of(code))
}

pub fn error_at(code: u8, Block { track, sector }: Block) -> Trouble {
    Trouble::Status(DriveStatus { code, track, sector })
}
