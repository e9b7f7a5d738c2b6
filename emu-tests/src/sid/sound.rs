//! Recordings of what the machine plays.

use std::io::Cursor;

use super::recorder::Recorder;
use crate::C64;

/// A chunk that names the software, which `hound` cannot write. It tells our files from a user's own.
const MADE_BY: &[u8] = b"LIST\x12\0\0\0INFOISFT\x06\0\0\0rpg64\0";
/// A chunk's name and size.
const CHUNK_HEADER: usize = 8;
const RIFF_SIZE: std::ops::Range<usize> = 4..CHUNK_HEADER;

/// A recording in mono.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sound {
    pub(super) samples: Vec<i16>,
    pub(super) was_cut: bool,
}

impl Sound {
    /// Samples in a second, on PAL and NTSC.
    pub const SAMPLE_RATE: u32 = 44_100;
    /// The length of the longest recording, which takes 53 MB.
    pub const MAX_SECONDS: u64 = 600;

    /// The samples, of which silence is 0.
    pub fn samples(&self) -> &[i16] {
        &self.samples
    }

    /// Whether the run went on after [`MAX_SECONDS`](Self::MAX_SECONDS), so that its end is missing.
    pub fn was_cut(&self) -> bool {
        self.was_cut
    }

    /// The bytes of a 16-bit WAV file.
    pub fn to_wav(&self) -> Vec<u8> {
        let format = hound::WavSpec {
            channels: 1,
            sample_rate: Self::SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let mut file = Cursor::new(Vec::new());
        let mut write = || {
            let mut writer = hound::WavWriter::new(&mut file, format)?;
            self.samples.iter().try_for_each(|sample| writer.write_sample(*sample))?;
            writer.finalize()
        };
        write().expect("samples can be written to memory");
        let mut bytes = file.into_inner();
        let data_start = bytes.len() - size_of_val(&self.samples[..]) - CHUNK_HEADER;
        bytes.splice(data_start..data_start, MADE_BY.iter().copied());
        let riff_size = (bytes.len() - CHUNK_HEADER) as u32;
        bytes[RIFF_SIZE].copy_from_slice(&riff_size.to_le_bytes());
        bytes
    }
}

impl C64 {
    /// Starts a recording for [`take_sound`](Self::take_sound), in place of any earlier one.
    /// This slows the run, but does not change it.
    pub fn record_sound(&mut self) {
        let (time, rate) = (self.sid_time(), self.video().cycles_per_second());
        let sid = &mut self.cpu.memory.chips.sid;
        sid.recorder = Some(Box::new(Recorder::new(sid.voices, time, rate)));
    }

    /// Ends the recording and gives it, if one was started.
    pub fn take_sound(&mut self) -> Option<Sound> {
        let time = self.sid_time();
        self.cpu.memory.chips.sid.recorder.take().map(|recorder| recorder.finish(time))
    }
}
