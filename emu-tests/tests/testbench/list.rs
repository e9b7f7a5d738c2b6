//! The bench's list of tests, cut down to those for the machine that we emulate.

use std::path::{Path, PathBuf};

use rpg64_emu::Video;

/// The options that a stock C64 meets. A test with any other is for other chips or an expansion.
const STOCK: [&str; 11] = [
    "vicii-pal",
    "vicii-ntsc",
    "vicii-old",
    "cia-old",
    "sid-old",
    "comment",
    "warn",
    "expect",
    "mountd64",
    "mountg64",
    "mountcrt",
];
/// Plain, Ocean, Magic Desk, EasyFlash and GMod2.
const CARTRIDGE_TYPES: [u8; 5] = [0, 5, 19, 32, 60];
const CARTRIDGE_TYPE_OFFSET: usize = 0x17;
/// The bench's own record of how VICE's most exact emulator does.
const X64SC_RESULTS: &str = "results/x64sc-r45384-result.txt";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    ExitCode,
    Screenshot,
    Disk,
    Cartridge,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expectation {
    Success,
    Failure,
    NoEnd,
}

pub struct Test {
    /// The folder and the file, as in `CIA/tod/alarm.prg`.
    pub name: String,
    pub group: Group,
    pub video: Video,
    pub cycles: u64,
    pub program: Option<PathBuf>,
    pub disk: Option<PathBuf>,
    pub cartridge: Option<PathBuf>,
    /// The picture that the test must show when it ends.
    pub reference: Option<PathBuf>,
    pub expectation: Expectation,
    pub passes_in_x64sc: bool,
}

fn read_latin1(path: &Path) -> String {
    std::fs::read(path).unwrap().into_iter().map(char::from).collect()
}

pub fn read(testprogs: &Path) -> Vec<Test> {
    let bench = testprogs.join("testbench");
    let results = read_latin1(&bench.join(X64SC_RESULTS));
    let results: Vec<Vec<&str>> = results.lines().map(|row| row.split(',').collect()).collect();
    let list = read_latin1(&bench.join("c64-testlist.in"));
    let rows = list.lines().filter(|row| !row.starts_with('#'));
    rows.filter_map(|row| parse(row, &bench, &results)).collect()
}

fn parse(row: &str, bench: &Path, results: &[Vec<&str>]) -> Option<Test> {
    let fields: Vec<&str> = row.split(',').map(str::trim).collect();
    let [folder, program, kind, cycles, options @ ..] = &fields[..] else { return None };
    let options = options.iter().filter(|option| !option.is_empty());
    let options: Vec<_> = options.map(|option| option.split_once(':').unwrap_or((option, ""))).collect();
    if !["exitcode", "screenshot"].contains(kind) || options.iter().any(|(name, _)| !STOCK.contains(name)) {
        return None;
    }
    let option = |wanted: &str| options.iter().find(|(name, _)| *name == wanted).map(|(_, value)| *value);
    let path = |file: &str| bench.join(folder).join(file);
    let disk = option("mountd64").or(option("mountg64"));
    let cartridge = option("mountcrt");
    let file = [Some(*program), cartridge, disk].into_iter().flatten().find(|file| !file.is_empty())?;
    let is_known = |crt: &str| {
        std::fs::read(path(crt)).is_ok_and(|bytes| CARTRIDGE_TYPES.contains(&bytes[CARTRIDGE_TYPE_OFFSET]))
    };
    if !path(file).is_file() || !cartridge.is_none_or(is_known) {
        return None;
    }
    let group = match *kind {
        _ if cartridge.is_some() => Group::Cartridge,
        _ if disk.is_some() || folder.starts_with("../drive") => Group::Disk,
        "screenshot" => Group::Screenshot,
        _ => Group::ExitCode,
    };
    let (expectation, verdict) = match option("expect") {
        Some("error") => (Expectation::Failure, "error"),
        Some("timeout") => (Expectation::NoEnd, "timeout"),
        _ => (Expectation::Success, "ok"),
    };
    let is_pass = |result: &Vec<&str>| {
        let has_same_media = disk.into_iter().chain(cartridge).all(|file| result.contains(&file));
        result.starts_with(&[folder, program, verdict, kind]) && has_same_media
    };
    Some(Test {
        name: format!("{}/{file}", folder.trim_matches(['.', '/'])),
        group,
        video: if option("vicii-ntsc").is_some() { Video::Ntsc } else { Video::Pal },
        cycles: cycles.parse().ok()?,
        program: (!program.is_empty()).then(|| path(program)),
        disk: disk.map(path),
        cartridge: cartridge.map(path),
        reference: (*kind == "screenshot").then(|| path(&format!("references/{file}.png"))),
        expectation,
        passes_in_x64sc: results.iter().any(is_pass),
    })
}
