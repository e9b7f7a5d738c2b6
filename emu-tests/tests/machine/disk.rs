use pretty_assertions::assert_eq;
use rpg64_emu::*;

use crate::support::*;

const NAME: u16 = 0xC800;
const STATUS: u16 = 0x90;

/// With `level.prg` on the disk, and `secret.prg` beside its folder.
fn with_disk() -> (C64, tempfile::TempDir) {
    let (mut c64, outside) = (started(&FOREVER), tempfile::tempdir().unwrap());
    let folder = outside.path().join("disk");
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("Level.PRG"), b"\x00\xC0abc").unwrap();
    std::fs::write(outside.path().join("secret.prg"), b"\x00\xC0xyz").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(outside.path().join("secret.prg"), folder.join("link.prg")).unwrap();
    c64.insert_disk(&folder).unwrap();
    (c64, outside)
}

fn name_file(c64: &mut C64, name: &str, secondary_address: u8) {
    poke_all(c64, NAME, name.as_bytes());
    call(c64, 0xFFBD, [name.len() as u8, NAME as u8, (NAME >> 8) as u8, 0]);
    call(c64, 0xFFBA, [secondary_address, 8, secondary_address, 0]);
}

/// The end address, or the error number.
fn load(c64: &mut C64, name: &str, secondary_address: u8) -> Result<u16, u8> {
    name_file(c64, name, secondary_address);
    let Registers { a, x, y, flags, .. } = call(c64, 0xFFD5, [0, 0x00, 0x30, 0]);
    if flags & CARRY == 0 { Ok(u16::from_le_bytes([x, y])) } else { Err(a) }
}

fn save_first_code_byte(c64: &mut C64, name: &str) {
    name_file(c64, name, 1);
    poke_all(c64, 0xFB, &ENTRY.to_le_bytes());
    call(c64, 0xFFD8, [0xFB, 0x0E, 0x08, 0]);
}

fn read_all(c64: &mut C64, name: &str, channel: u8) -> String {
    name_file(c64, name, channel);
    call(c64, 0xFFC0, [0; 4]);
    call(c64, 0xFFC6, [0, channel, 0, 0]);
    let text =
        std::iter::from_fn(|| (c64.peek(STATUS) == 0).then(|| char::from(call(c64, 0xFFCF, [0; 4]).a)))
            .collect();
    call(c64, 0xFFC3, [channel, 0, 0, 0]);
    call(c64, 0xFFCC, [0; 4]);
    text
}

#[test]
fn a_file_loads_at_its_own_address_or_at_the_one_given() {
    let (mut c64, _folder) = with_disk();
    assert_eq!([load(&mut c64, "LEVEL", 1), load(&mut c64, "0:L?V*", 0)], [Ok(0xC003), Ok(0x3003)]);
    assert_eq!([&c64.ram()[0xC000..0xC003], &c64.ram()[0x3000..0x3003]], [b"abc"; 2]);
    assert_eq!([load(&mut c64, "LEV", 1), load(&mut c64, "", 1)], [Err(4), Err(8)]);
    assert_eq!(load(&mut started(&FOREVER), "LEVEL", 1), Err(5));
}

#[test]
fn no_name_reaches_outside_the_folder() {
    let (mut c64, outside) = with_disk();
    let absolute = outside.path().join("secret.prg").display().to_string();
    for name in ["../SECRET", "..\\SECRET", "..", &absolute] {
        assert_eq!(load(&mut c64, name, 1), Err(4), "{name}");
        save_first_code_byte(&mut c64, &format!("@0:{name}"));
    }
    #[cfg(unix)]
    {
        assert_eq!(load(&mut c64, "LINK", 1), Err(4));
        save_first_code_byte(&mut c64, "@0:LINK");
    }
    assert_eq!(c64.saved_files(), []);
}

#[test]
fn a_save_replaces_a_file_only_when_told_to_and_never_on_the_host() {
    let (mut c64, outside) = with_disk();
    save_first_code_byte(&mut c64, "LEVEL");
    assert_eq!(
        (read_all(&mut c64, "", 15), c64.saved_files()),
        ("63,FILE EXISTS,00,00\r".to_owned(), Vec::new())
    );
    ["@0:LEVEL", "NEW"].into_iter().for_each(|name| save_first_code_byte(&mut c64, name));
    let paths = ["Level.PRG", "new.prg"].map(|name| outside.path().join("disk").join(name));
    assert_eq!(c64.saved_files(), paths.clone().map(|path| (path, vec![0x0D, 0x08, 0x4C])));
    assert_eq!((load(&mut c64, "LEVEL", 1), std::fs::read(&paths[0]).unwrap().len()), (Ok(ENTRY + 1), 5));
}

#[test]
fn a_sequential_file_is_written_read_and_scratched() {
    let (mut c64, _folder) = with_disk();
    name_file(&mut c64, "NOTES,S,W", 2);
    call(&mut c64, 0xFFC0, [0; 4]);
    call(&mut c64, 0xFFC9, [0, 2, 0, 0]);
    print(&mut c64, b"HELLO");
    call(&mut c64, 0xFFC3, [2, 0, 0, 0]);
    assert_eq!((read_all(&mut c64, "NOTES,S,R", 2), first_row(&c64)), ("HELLO".to_owned(), String::new()));
    assert_eq!(read_all(&mut c64, "S0:NOTES", 15), "01, FILES SCRATCHED,01,00\r");
    assert_eq!(c64.saved_files(), []);
}

#[test]
fn a_load_over_a_protected_range_is_caught() {
    let (mut c64, _folder) = with_disk();
    c64.protect([0xC001]);
    name_file(&mut c64, "LEVEL", 1);
    assert_eq!(c64.call(0xFFD5, [0; 4], SECOND), Err(Stop::Crash(Crash::ProtectedWrite(0xC001))));
}

#[test]
fn a_file_is_named_as_unclosed_until_the_drive_is_told_to_close_it() {
    let (mut c64, outside) = with_disk();
    for (name, channel) in [("LOST,S,W", 2), ("KEPT,S,W", 3)] {
        name_file(&mut c64, name, channel);
        call(&mut c64, 0xFFC0, [0; 4]);
    }
    call(&mut c64, 0xFFC3, [3, 0, 0, 0]);
    // CLALL only forgets.
    call(&mut c64, 0xFFE7, [0; 4]);
    assert_eq!(
        (c64.unclosed_files(), c64.saved_files().len()),
        (vec![outside.path().join("disk/lost.seq")], 1)
    );
}

#[test]
fn reading_from_an_absent_device_is_named_and_so_is_the_tape() {
    let open = |device: u8| {
        let mut c64 = started(&FOREVER);
        call(&mut c64, 0xFFBA, [1, device, 15, 0]);
        c64.call(0xFFC0, [0; 4], SECOND).and_then(|_| c64.call(0xFFC6, [0, 1, 0, 0], SECOND))
    };
    assert_eq!(
        [8, 1].map(open),
        [Crash::AbsentTalker(8), Crash::UnknownDevice(1)].map(|crash| Err(Stop::Crash(crash)))
    );
}
