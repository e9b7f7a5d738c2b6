//! The kinds of cartridge, and why a file may be none of them.

/// The name of each type of CRT file, in the order of their numbers.
const TYPE_NAMES: &str = "\
    Plain|Action Replay|KCS Power Cartridge|Final Cartridge III|Simons' BASIC|Ocean|\
    Expert Cartridge|Fun Play|Super Games|Atomic Power|Epyx Fastload|Westermann Learning|\
    Rex Utility|Final Cartridge I|Magic Formel|C64 Game System|Warp Speed|Dinamic|Zaxxon|\
    Magic Desk|Super Snapshot V5|Comal-80|Structured BASIC|Ross|Dela EP64|Dela EP7x8|Dela EP256|\
    Rex EP256|Mikro Assembler|Final Cartridge Plus|Action Replay 4|Stardos|EasyFlash|\
    EasyFlash Xbank|Capture|Action Replay 3|Retro Replay|MMC64|MMC Replay|IDE64|\
    Super Snapshot V4|IEEE-488|Game Killer|Prophet64|EXOS|Freeze Frame|Freeze Machine|\
    Snapshot 64|Super Explode V5.0|Magic Voice|Action Replay 2|MACH 5|Diashow Maker|Pagefox|\
    Kingsoft|Silverrock 128|Formel 64|RGCD|RR-Net MK3|EasyCalc|GMod2|MAX BASIC|GMod3|\
    ZIPP-CODE 48|Blackbox V8|Blackbox V3|Blackbox V4|REX RAM-Floppy|BIS-Plus|SD-BOX|MultiMAX|\
    Blackbox V9|Lt. Kernal|RAMLink|Drean|IEEE Flash! 64|Turtle Graphics II|Freeze Frame MK2|\
    Partner 64|Hyper-BASIC|Universal Cartridge 1|Universal Cartridge 1.5|Universal Cartridge 2|\
    BMP Data Turbo 2000|Profi-DOS|Magic Desk 16|Megabyter";

/// The hardware of a cartridge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CartridgeKind {
    /// A ROM at $8000.
    Plain8K,
    /// ROMs at $8000 and $A000.
    Plain16K,
    /// A ROM in place of the KERNAL, and perhaps one at $8000.
    Ultimax,
    /// Up to 64 banks of ROM.
    Ocean,
    /// Up to 128 banks of ROM, which can be switched off.
    MagicDesk,
    /// 64 banks of two flash chips, and a page of RAM.
    EasyFlash,
    /// 64 banks of flash, and a serial EEPROM.
    GMod2,
}

impl CartridgeKind {
    /// Type 0 counts as 16K until its packets say more.
    pub(super) fn of_type(number: u16) -> Result<Self, CartridgeError> {
        Ok(match number {
            0 => Self::Plain16K,
            5 => Self::Ocean,
            19 => Self::MagicDesk,
            32 => Self::EasyFlash,
            60 => Self::GMod2,
            _ => {
                let name = TYPE_NAMES.split('|').nth(number.into()).unwrap_or("unknown");
                return Err(CartridgeError::OtherType { number, name });
            }
        })
    }

    pub(super) fn most_banks(self) -> usize {
        match self {
            Self::Plain8K | Self::Plain16K | Self::Ultimax => 1,
            Self::Ocean | Self::EasyFlash | Self::GMod2 => 64,
            Self::MagicDesk => 128,
        }
    }

    /// The packets that a file of this kind may have.
    fn packet_rule(self) -> &'static str {
        match self {
            Self::Plain8K | Self::Plain16K | Self::Ultimax => "must lie in $8000-$BFFF or in $E000-$FFFF",
            Self::Ocean | Self::MagicDesk => "have 8192 bytes at $8000 or $A000",
            Self::EasyFlash => "have 8192 bytes at $8000, $A000 or $E000, or 16384 at $8000",
            Self::GMod2 => "have 8192 bytes at $8000",
        }
    }
}

impl std::fmt::Display for CartridgeKind {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Plain8K => "8K",
            Self::Plain16K => "16K",
            Self::Ultimax => "Ultimax",
            Self::Ocean => "Ocean",
            Self::MagicDesk => "Magic Desk",
            Self::EasyFlash => "EasyFlash",
            Self::GMod2 => "GMod2",
        })
    }
}

/// Why a file cannot be used as a cartridge. The messages say what the fields are.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum CartridgeError {
    #[error("it does not begin with `C64 CARTRIDGE`; VICE's `cartconv` makes a CRT file of a bare ROM")]
    NotCrt,
    #[error("it is a cartridge for the {0}, not for the C64")]
    OtherComputer(&'static str),
    #[error(
        "it is a cartridge of type {number} ({name}); the emulator has only 8K, 16K, Ultimax, Ocean, \
         Magic Desk, EasyFlash and GMod2"
    )]
    OtherType { number: u16, name: &'static str },
    #[error("it is cut short: it has {length} bytes, and needs at least {needed}")]
    Short { length: usize, needed: usize },
    #[error("it is damaged: no `CHIP` packet begins at byte {offset}")]
    NoPacket { offset: usize },
    #[error(
        "it is damaged: the packet at byte {offset} is {length} bytes long, too few for its chip of {size}"
    )]
    PacketLength { offset: usize, length: usize, size: usize },
    #[error("it has no `CHIP` packet with ROM in it")]
    Empty,
    #[error("it has a bank {bank}, but the last bank of this type is {}", kind.most_banks() - 1)]
    BankOutOfRange { kind: CartridgeKind, bank: u16 },
    #[error("bank {bank} has {size} bytes at ${address:04X}, but chips of this type {}", kind.packet_rule())]
    ChipDoesNotFit { kind: CartridgeKind, bank: u16, address: u16, size: usize },
    #[error("it has two chips for ${address:04X} in bank {bank}")]
    Overlap { bank: u16, address: u16 },
    #[error("a cartridge of the type {0} has no EEPROM")]
    NoEeprom(CartridgeKind),
    #[error("the EEPROM of a GMod2 has 2048 bytes, not {0}")]
    EepromSize(usize),
}
