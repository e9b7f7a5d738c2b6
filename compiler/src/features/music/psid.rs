//! Tunes from PSID files, which bring their own player and lie at their own address.
//!
//! A header does not say what memory a player works in, so each is played in the emulator to find that out.

use std::collections::BTreeSet;
use std::ops::Range;

use rpg64_assembler::code::at;
use rpg64_assembler::{Region, Source};
use rpg64_emu::{Access, C64, Ram, Stop, Video};
use rpg64_language::diagnostics::{Checked, Location};
use rpg64_runtime::memory::CHIPS;

use super::kinds::TuneData;
use crate::layout::link::Owners;
use crate::pack::Catalogue;

const SHORTEST_HEADER: usize = 0x76;
/// The game's start-up code lies below.
const LOWEST: usize = 0x0C00;
const STACK: Range<usize> = 0x100..0x200;
const UNDER_CHIPS: Range<usize> = 0xD000..0xE000;
const UNDER_SID: Range<usize> = 0xD400..0xD500;
const TIMER: usize = 0xDC04;
const PROCESSOR_PORT: u16 = 1;
const ONLY_RAM: u8 = 0x34;
const MOST_ZERO_PAGE_BYTES: usize = 64;
const INIT_CYCLES: u64 = 500_000;
/// Of a frame's 17,095 on NTSC.
const FRAME_CYCLES: f64 = 8000.0;
const SECONDS_HEARD: f64 = 240.0;
const MOST_CALLS_A_FRAME: f64 = 8.0;
/// The rate of one call in each frame.
const ONE_CALL: f64 = 4096.0;
/// In the order of the player's tables.
const MACHINES: [Video; 2] = [Video::Pal, Video::Ntsc];

pub struct Psid {
    /// Of its `File`.
    at: Location,
    address: usize,
    /// With zeros for the memory that it only works in.
    bytes: Vec<u8>,
    init: u16,
    play: u16,
    /// From 0.
    song: u8,
    /// The machine that it was written for.
    video: Video,
    is_timed: bool,
    calls_a_second: f64,
    zero_page: BTreeSet<usize>,
    /// An address under the chips, but for the SID, that it writes to.
    under_chips: Option<usize>,
}

fn frames_a_second(video: Video) -> f64 {
    video.cycles_per_second() as f64 / video.cycles_per_frame() as f64
}

fn shown(range: &Range<usize>) -> String {
    format!("${:04X}-${:04X}", range.start, range.end - 1)
}

impl Psid {
    pub fn read(tune: &TuneData, catalogue: &Catalogue) -> Checked<Self> {
        let name = tune.file().require()?;
        let mut psid = Self::parse(&catalogue.named_file(name)?, tune.song().number()?, &name.at)?;
        psid.listen()?;
        Ok(psid)
    }

    pub fn parse(file: &[u8], song: Option<i64>, at: &Location) -> Checked<Self> {
        let refuse = |why: String| Err(at.error(why));
        if file.starts_with(b"RSID") {
            return refuse("an RSID needs the whole machine; export the tune as a PSID".to_owned());
        } else if !file.starts_with(b"PSID") {
            return refuse("this is no PSID file, as it does not start with `PSID`".to_owned());
        }
        let word =
            |place: usize| file.get(place..place + 2).map_or(0, |it| u16::from_be_bytes([it[0], it[1]]));
        let (header, has_flags) = (usize::from(word(6)), word(4) >= 2);
        let Some(data) = file.get(header..).filter(|data| header >= SHORTEST_HEADER && data.len() > 2) else {
            return refuse("this PSID is cut short, or its header is damaged".to_owned());
        };
        let (address, bytes) = match word(8) {
            0 => (u16::from_le_bytes([data[0], data[1]]), &data[2..]),
            given => (given, data),
        };
        let (flags, songs) = (if has_flags { word(0x76) } else { 0 }, i64::from(word(14).clamp(1, 256)));
        let song = song.unwrap_or_else(|| i64::from(word(16)).clamp(1, songs));
        let speeds = u32::from(word(18)) << 16 | u32::from(word(20));
        let video = if flags >> 2 & 3 == 2 { Video::Ntsc } else { Video::Pal };
        let psid = Self {
            at: at.clone(),
            address: address.into(),
            bytes: bytes.to_vec(),
            init: if word(10) == 0 { address } else { word(10) },
            play: word(12),
            song: (song - 1) as u8,
            video,
            is_timed: speeds >> (song - 1).min(31) & 1 == 1,
            calls_a_second: frames_a_second(video),
            zero_page: BTreeSet::new(),
            under_chips: None,
        };
        if song > songs {
            refuse(format!("this PSID has no song {song}; its last is {songs}"))
        } else if flags & 1 == 1 {
            refuse("this PSID holds Sidplayer data, and no player".to_owned())
        } else if word(4) >= 3 && word(0x7A) != 0 {
            refuse("this PSID needs a second SID".to_owned())
        } else if psid.play == 0 {
            refuse("this PSID has no `play` routine, but an interrupt of its own".to_owned())
        } else if let Some(entry) =
            [psid.init, psid.play].into_iter().find(|it| !psid.range().contains(&(*it).into()))
        {
            refuse(format!(
                "this PSID is damaged: it starts at ${entry:04X}, outside its {}",
                shown(&psid.range())
            ))
        } else {
            psid.check_range(&psid.range()).map(|()| psid)
        }
    }

    fn range(&self) -> Range<usize> {
        self.address..self.address + self.bytes.len()
    }

    fn check_range(&self, range: &Range<usize>) -> Checked<()> {
        if range.start < LOWEST || range.end > CHIPS.into() {
            let (needed, room) = (shown(range), shown(&(LOWEST..CHIPS.into())));
            return Err(self
                .at
                .error(format!("this PSID needs {needed}, but a tune must lie within {room}")));
        }
        Ok(())
    }

    /// Plays it on two fills of RAM, so that whatever it writes differs from one of them.
    pub fn listen(&mut self) -> Checked<()> {
        let written = &self.written_over(0)? | &self.written_over(0xFF)?;
        let mut range = self.range();
        for address in written.into_iter().filter(|it| !STACK.contains(it) && !UNDER_SID.contains(it)) {
            if address < STACK.start {
                self.zero_page.insert(address);
            } else if UNDER_CHIPS.contains(&address) {
                self.under_chips = Some(address);
            } else if address < LOWEST {
                let message =
                    format!("this PSID writes to ${address:04X}, which the KERNAL or the game needs");
                return Err(self.at.error(message));
            } else {
                range = range.start.min(address)..range.end.max(address + 1);
            }
        }
        self.check_range(&range)?;
        if self.zero_page.len() > MOST_ZERO_PAGE_BYTES {
            let count = self.zero_page.len();
            let message =
                format!("this PSID uses {count} bytes of the zero page; {MOST_ZERO_PAGE_BYTES} is the most");
            return Err(self.at.error(message));
        }
        self.bytes.splice(..0, vec![0; self.address - range.start]);
        self.bytes.resize(range.len(), 0);
        self.address = range.start;
        Ok(())
    }

    fn written_over(&mut self, fill: u8) -> Checked<BTreeSet<usize>> {
        let mut c64 = C64::new(self.video, Ram::Filled(fill));
        c64.poke(PROCESSOR_PORT, ONLY_RAM);
        for address in (2..STACK.start).chain(STACK.end..0x1_0000) {
            let own = address.checked_sub(self.address).and_then(|offset| self.bytes.get(offset));
            c64.poke(address as u16, own.copied().unwrap_or(fill));
        }
        let before = c64.ram().to_vec();
        c64.watch(0..=PROCESSOR_PORT, Access::Write);
        c64.call(self.init, [self.song, 0, 0, 0], INIT_CYCLES).map_err(|stop| self.failure("init", stop))?;
        if self.is_timed && fill == 0 {
            let period = u16::from_le_bytes([c64.ram()[TIMER], c64.ram()[TIMER + 1]]);
            let own = self.video.cycles_per_second() as f64 / (f64::from(period) + 1.0);
            self.calls_a_second = if period == 0 { 60.0 } else { own };
        }
        let calls_a_frame = self.calls_a_second / frames_a_second(Video::Pal);
        if calls_a_frame > MOST_CALLS_A_FRAME {
            return Err(self
                .at
                .error(format!("this PSID is to be called over {MOST_CALLS_A_FRAME} times a frame")));
        }
        let limit = (FRAME_CYCLES / calls_a_frame.round().max(1.0)) as u64;
        for _ in 0..(SECONDS_HEARD * self.calls_a_second) as usize {
            c64.call(self.play, [0; 4], limit).map_err(|stop| self.failure("play", stop))?;
        }
        Ok((2..before.len()).filter(|address| c64.ram()[*address] != before[*address]).collect())
    }

    fn failure(&self, routine: &str, stop: Stop) -> rpg64_language::diagnostics::Diagnostic {
        self.at.error(match stop {
            Stop::Watch { .. } => {
                format!("this PSID's `{routine}` switches the ROMs, which a game cannot allow")
            }
            _ => format!("this PSID's `{routine}` does not return in time, with the ROMs out: {stop}"),
        })
    }

    fn is_the_same_file(&self, other: &Self) -> bool {
        self.address == other.address && self.bytes.iter().zip(&other.bytes).all(|(one, other)| one == other)
    }
}

/// The PSIDs of a game, with their ids.
#[derive(Default)]
pub struct Psids(pub Vec<(String, Psid)>);

impl Psids {
    pub fn check_apart(&self) -> Checked<()> {
        for (place, (_, psid)) in self.0.iter().enumerate() {
            let (own, earlier) = (psid.range(), &self.0[..place]);
            let overlaps = |other: &Psid| other.range().start < own.end && own.start < other.range().end;
            if let Some((id, other)) =
                earlier.iter().find(|(_, it)| overlaps(it) && !it.is_the_same_file(psid))
            {
                return Err(psid.at.error(format!(
                    "this PSID needs {}, and the tune `{id}` {}; export them as songs of one file, or one to another \
                     address",
                    shown(&own),
                    shown(&other.range())
                )));
            }
        }
        Ok(())
    }

    /// Scenery keeps its data there.
    pub fn check_under_chips(&self) -> Checked<()> {
        match self.0.iter().find_map(|(_, psid)| Some(psid).zip(psid.under_chips)) {
            Some((psid, address)) => Err(psid
                .at
                .error(format!("this PSID writes to ${address:04X}, where the game has its graphics"))),
            None => Ok(()),
        }
    }

    /// Of the songs of one file, that which needs the most memory, with its number.
    fn files(&self) -> impl Iterator<Item = (usize, &(String, Psid))> {
        let numbered = || self.0.iter().enumerate();
        numbered().filter(move |(number, (_, psid))| {
            let songs = numbered().filter(|(_, (_, other))| other.is_the_same_file(psid));
            songs.max_by_key(|(_, (_, song))| song.bytes.len()).is_some_and(|(largest, _)| largest == *number)
        })
    }

    pub fn regions(&self) -> Vec<Region> {
        self.files()
            .map(|(number, (_, psid))| Region::fixed(&format!("PSID{number}"), psid.range()))
            .collect()
    }

    pub fn charge(&self, owners: &mut Owners) {
        for (number, (id, _)) in self.files() {
            owners.charge(format!("psid{number}"), &format!("the tune `{id}`"));
        }
    }

    pub fn sources(&self) -> Vec<Source> {
        let (mut source, all) = (Source::named("the PSIDs"), || self.0.iter().map(|(_, psid)| psid));
        for (number, (_, psid)) in self.files() {
            source.segment(&format!("PSID{number}")).byte_table(format!("psid{number}"), &psid.bytes);
        }
        let zero_page = BTreeSet::from_iter(all().flat_map(|psid| psid.zero_page.iter().copied()));
        let on_each_machine = || all().flat_map(|psid| MACHINES.map(|video| (psid, video)));
        let rate = |(psid, video): (&Psid, Video)| {
            (ONE_CALL * psid.calls_a_second / frames_a_second(video)).round() as i64
        };
        // 1 raises the pitch, and 2 lowers it.
        let tuning = |(psid, video): (&Psid, Video)| {
            usize::from(psid.video != video) << usize::from(video != Video::Pal)
        };
        // Only a reference keeps a piece.
        let before_entries = all().flat_map(|psid| {
            let file = self
                .files()
                .find(|(_, (_, other))| other.is_the_same_file(psid))
                .map_or(0, |(number, _)| number);
            [psid.init, psid.play]
                .map(|entry| at(format!("psid{file}")) + (i64::from(entry) - psid.address as i64 - 1))
        });
        source
            .constant("PSID_ZERO_PAGE_BYTES", zero_page.len())
            .segment("RODATA")
            .byte_table("psid_addresses", zero_page.iter().copied().chain([0]))
            .byte_table("psid_song", all().flat_map(|psid| [psid.song, 0]))
            .byte_table("psid_tuning", on_each_machine().map(tuning))
            .split_table("psid_rate", on_each_machine().map(rate))
            .split_table("psid_before_entry", before_entries);
        vec![source, Source::new("psid.s", include_str!("psid.s"))]
    }
}
