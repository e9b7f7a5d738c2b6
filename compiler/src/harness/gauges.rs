//! The numbers that a test can read from the sprites, the sound chip, the drive and the cartridge.

use rpg64_emu::{C64, Labels, Waveform};
use rpg64_language::diagnostics::Checked;

use self::Scale::{Flag, UpTo};
use super::disks::{self, MAX_BLOCKS};
use super::script::Quantity;
use super::words::Words;

pub const NAMES: [&str; 8] = ["sprite", "voice", "volume", "sound", "filter", "free", "drive", "cartridge"];
const SPRITES: i64 = 8;
pub const LAST_X: i64 = 511;
pub const LAST_Y: i64 = 255;
const VOICES: i64 = 3;

/// How the values of a number are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    UpTo(i64),
    /// 0 or 1, and a check of it needs no comparison.
    Flag,
    Colour,
    /// A bit for each, from the triangle up.
    Waveform,
    /// X above the eight bits of Y.
    Position,
}

impl Scale {
    pub fn highest(self) -> i64 {
        match self {
            UpTo(highest) => highest,
            Flag => 1,
            Self::Colour | Self::Waveform => 15,
            Self::Position => position(LAST_X, LAST_Y),
        }
    }
}

pub struct Gauge {
    /// The words that name it, after those that name its part of the machine.
    name: &'static str,
    pub scale: Scale,
    /// Takes the number of the sprite or voice, from 0.
    pub read: fn(&C64, usize) -> Result<i64, String>,
}

const fn gauge(name: &'static str, scale: Scale, read: fn(&C64, usize) -> Result<i64, String>) -> Gauge {
    Gauge { name, scale, read }
}

static OF_SPRITE: [Gauge; 13] = [
    gauge("on", Flag, |c64, n| Ok(c64.sprite(n).is_on.into())),
    gauge("off", Flag, |c64, n| Ok((!c64.sprite(n).is_on).into())),
    gauge("at", Scale::Position, |c64, n| Ok(position(c64.sprite(n).x.into(), c64.sprite(n).y.into()))),
    gauge("x", UpTo(LAST_X), |c64, n| Ok(c64.sprite(n).x.into())),
    gauge("y", UpTo(LAST_Y), |c64, n| Ok(c64.sprite(n).y.into())),
    gauge("colour", Scale::Colour, |c64, n| Ok(c64.sprite(n).colour.into())),
    gauge("pointer", UpTo(255), |c64, n| Ok(c64.sprite(n).pointer.into())),
    gauge("width", UpTo(48), |c64, n| Ok(if c64.sprite(n).is_wide { 48 } else { 24 })),
    gauge("height", UpTo(42), |c64, n| Ok(if c64.sprite(n).is_tall { 42 } else { 21 })),
    gauge("multicolour", Flag, |c64, n| Ok(c64.sprite(n).is_multicolour.into())),
    gauge("behind", Flag, |c64, n| Ok(c64.sprite(n).is_behind.into())),
    gauge("hits sprite", Flag, |c64, n| Ok((c64.collisions().with_sprites >> n & 1).into())),
    gauge("hits background", Flag, |c64, n| Ok((c64.collisions().with_background >> n & 1).into())),
];

static OF_VOICE: [Gauge; 12] = [
    gauge("frequency", UpTo(0xFFFF), |c64, n| Ok(c64.voices()[n].frequency.into())),
    gauge("hertz", UpTo(4000), |c64, n| Ok(c64.voices()[n].hertz.round() as i64)),
    gauge("pulse width", UpTo(0x0FFF), |c64, n| Ok(c64.voices()[n].pulse_width.into())),
    gauge("waveform", Scale::Waveform, |c64, n| Ok(waveform_bits(c64.voices()[n].waveform))),
    gauge("gate", Flag, |c64, n| Ok(c64.voices()[n].gate.into())),
    gauge("attack", UpTo(15), |c64, n| Ok(c64.voices()[n].attack.into())),
    gauge("decay", UpTo(15), |c64, n| Ok(c64.voices()[n].decay.into())),
    gauge("sustain", UpTo(15), |c64, n| Ok(c64.voices()[n].sustain.into())),
    gauge("release", UpTo(15), |c64, n| Ok(c64.voices()[n].release.into())),
    gauge("envelope", UpTo(255), |c64, n| Ok(c64.voices()[n].envelope.into())),
    gauge("notes", UpTo(i64::MAX), |c64, n| Ok(c64.voices()[n].notes.cast_signed())),
    gauge("audible", Flag, |c64, n| Ok(c64.voices()[n].is_audible.into())),
];

static OF_MACHINE: [Gauge; 7] = [
    gauge("volume", UpTo(15), |c64, _| Ok(c64.volume().into())),
    gauge("sound", Flag, |c64, _| Ok(c64.is_sounding().into())),
    gauge("filter cutoff", UpTo(2047), |c64, _| Ok(c64.filter().cutoff.into())),
    gauge("filter resonance", UpTo(15), |c64, _| Ok(c64.filter().resonance.into())),
    gauge("free blocks", UpTo(MAX_BLOCKS), |c64, _| Ok(disks::inserted(c64)?.free_blocks().into())),
    gauge("drive status", UpTo(99), |c64, _| Ok(c64.drive_status().ok_or("there is no drive")?.code.into())),
    gauge("cartridge bank", UpTo(255), |c64, _| {
        Ok(c64.cartridge_bank().ok_or("there is no cartridge")?.into())
    }),
];

/// The line goes on with one of `NAMES`.
pub fn read(words: &mut Words) -> Checked<Quantity> {
    let (gauges, number): (&[Gauge], _) = if words.take("sprite") {
        (&OF_SPRITE, words.number(&Labels::default(), 0..=SPRITES - 1)?)
    } else if words.take("voice") {
        (&OF_VOICE, words.number(&Labels::default(), 1..=VOICES)? - 1)
    } else {
        (&OF_MACHINE, 0)
    };
    Ok(Quantity::Gauge(choose(words, gauges)?, number as usize))
}

/// Word by word, so that a message lists what can follow.
fn choose(words: &mut Words, gauges: &'static [Gauge]) -> Checked<&'static Gauge> {
    let mut candidates = Vec::from_iter(gauges.iter().map(|gauge| (gauge, gauge.name)));
    loop {
        if let [(gauge, "")] = candidates[..] {
            return Ok(gauge);
        }
        let split = |rest: &'static str| rest.split_once(' ').unwrap_or((rest, ""));
        let mut choices = Vec::from_iter(candidates.iter().map(|(_, rest)| (split(rest).0, split(rest).0)));
        choices.dedup();
        let in_american = choices.iter().find(|(name, _)| words.take(&name.replace("colour", "color")));
        let chosen = in_american.map_or_else(|| words.choice(&choices), |(name, _)| Ok(name))?;
        candidates.retain(|(_, rest)| split(rest).0 == chosen);
        candidates.iter_mut().for_each(|(_, rest)| *rest = split(rest).1);
    }
}

pub fn position(x: i64, y: i64) -> i64 {
    x << 8 | y
}

pub fn waveform_bits(Waveform { triangle, sawtooth, pulse, noise }: Waveform) -> i64 {
    [noise, pulse, sawtooth, triangle].into_iter().fold(0, |bits, is_on| bits << 1 | i64::from(is_on))
}

pub fn waveform_of(bits: i64) -> Waveform {
    let [triangle, sawtooth, pulse, noise] = [0, 1, 2, 3].map(|bit| bits >> bit & 1 == 1);
    Waveform { triangle, sawtooth, pulse, noise }
}
