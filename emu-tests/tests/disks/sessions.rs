//! What is done with both drives in [`comparison`](crate::comparison).

use rpg64_emu::*;

use crate::comparison::Session;
use crate::support::*;

type Work = fn(&mut Session);

pub const SESSIONS: [(&str, Work); 13] = [
    ("saving and loading", saving_and_loading),
    ("sequential files", sequential_files),
    ("names", names),
    ("listings", listings),
    ("commands on files", commands_on_files),
    ("a full disk", a_full_disk),
    ("a protected disk, and none", protected_and_missing_disks),
    ("a damaged disk", a_damaged_disk),
    ("blocks", blocks),
    ("memory", memory),
    ("formatting", formatting),
    ("relative files", relative_files),
    ("the order of writing", order_of_writing),
];

/// `ONE` is at 17/0, and `TWO` at 17/1, 17/11 and 17/2.
fn stocked() -> Disk {
    let mut disk = blank();
    disk.add_file("ONE", FileKind::Program, &noise(20)).unwrap();
    disk.add_file("TWO", FileKind::Program, &noise(600)).unwrap();
    disk.add_file("TEXT", FileKind::Sequential, b"SOME WORDS").unwrap();
    disk.add_file("SIXTEEN LETTERS!", FileKind::User, &noise(3000)).unwrap();
    disk
}

fn saving_and_loading(session: &mut Session) {
    for (name, length) in
        [("A", 10), ("B", 12_000), ("C", 252), ("D", 506), ("A", 5), ("@0:B", 300), ("@:NEW", 9)]
    {
        session.save(name, length);
    }
    ["*", "A", "B", "C", "*", "D", "E", "0:?", "N*X", "1:A"].into_iter().for_each(|name| session.load(name));
    (0..12).for_each(|number| session.save(&format!("FILE {number}"), 40 * number + 3));
    session.note_disk();
}

fn sequential_files(session: &mut Session) {
    for (name, length) in
        [("A,S,W", 0), ("B,W", 300), ("C,U,W", 254), ("D,P,W", 3), ("B,A", 300), ("C,U,A", 1)]
    {
        session.write_file(name, length);
    }
    ["B,S,R", "C,S", "C,U", "D,READ,PRG", "E", "E,A"].into_iter().for_each(|name| session.read_file(name));
    session.open(3, "OPEN,S,W");
    session.write(3, noise(300));
    session.read_file("OPEN");
    session.command("S:OPEN");
    session.open(4, "A");
    session.open(5, "B");
    session.open(6, "D");
    session.command("I");
    session.write(3, "MORE");
    session.close(3);
    session.commands(&["V"]);
    session.note_disk();
}

fn names(session: &mut Session) {
    session.insert(stocked());
    ["*", "TEXT", "T*", "TE*", "TEXT,S", "???", "one", "ONE\r"]
        .into_iter()
        .for_each(|name| session.load(name));
    for name in
        ["SIXTEEN LETTERS! AND MORE", "SIXTEEN LETTERS", ",S", ":", "0:", &"N".repeat(41), &"N".repeat(42)]
    {
        session.read_file(name);
    }
    for name in
        ["A*,W", "O*,W", "@:T?O,P,W", "@:ONE,S,W", "@:TEXT,W", "A NAME OF 20 LETTERS,W", "X=Y,W", "1:X,W"]
    {
        session.write_file(name, 5);
    }
    session.note_disk();
}

fn listings(session: &mut Session) {
    let mut disk = stocked();
    // Locked, unclosed, with a tail after its name, and large.
    for (offset, bytes) in [(2, &b"\xC2"[..]), (34, b"\x02"), (73, b"\xA0,8:"), (94, b"\xE8\x03")] {
        patch(&mut disk, at(18, 1), offset, bytes);
    }
    session.insert(disk);
    ["$", "$0", "$:T*", "$0:O*,S*", "$:*=S", "$T*", "$:NONE"].into_iter().for_each(|name| session.list(name));
    session.open(2, "$");
    session.read(2, 400);
}

fn commands_on_files(session: &mut Session) {
    let mut disk = stocked();
    patch(&mut disk, at(18, 1), 2, &[0xC2]);
    session.insert(disk);
    session.commands(&["R0:THREE=TWO", "RENAME:ONE=THREE", "R:X=NONE", "R:X", "R", "R:X*=ONE", "R:X=T*"]);
    session.commands(&["C0:COPY=0:THREE", "C:BOTH=TEXT,ONE", "C:ONE=TEXT", "C:X=NONE", "C:X=T*", "C:X", "C"]);
    session.note_disk();
    session.commands(&["S0:ONE", "S:T*\r", "SCRATCH:NONE", "S:COPY,BOTH", "S", "S:", "S1:X"]);
    session.commands(&["I0", "V", "X", "D", "\r", "UI", "UI+", "U0", "B", "B-X", "M", "M-X"]);
    session.command("I".repeat(42));
    session.note_disk();
}

fn a_full_disk(session: &mut Session) {
    for free in [0, 1, 2, 3, 4, 5, 6] {
        let mut disk = blank();
        disk.fill(free);
        session.insert(disk);
        session.save("THREE BLOCKS", 600);
        let (disk, files) = (session.user.disk(), session.user.disk().files().unwrap());
        session.note(format!("with {free} free"), format!("{} free, {files:?}", disk.free_blocks()));
    }
    // The file reaches track 1, and goes on beyond the directory.
    let mut disk = blank();
    (2..=17).chain(19..=34).for_each(|track| patch(&mut disk, at(18, 0), 4 * track, &[0; 4]));
    session.insert(disk);
    session.save("LONG", 6000);
    session.note_disk();
    let mut disk = blank();
    (0..143).for_each(|number| disk.add_file(&number.to_string(), FileKind::Program, b"123").unwrap());
    session.insert(disk);
    ["LAST", "NO ROOM"].into_iter().for_each(|name| session.save(name, 1));
}

fn protected_and_missing_disks(session: &mut Session) {
    let use_disk = |session: &mut Session| {
        session.load("ONE");
        ["NEW", "@:ONE"].into_iter().for_each(|name| session.save(name, 5));
        session.commands(&["I", "S:ONE", "R:X=ONE", "N:X", "V"]);
    };
    let mut disk = stocked();
    disk.set_write_protected(true);
    session.insert(disk);
    use_disk(session);
    session.note_disk();
    session.user.c64.eject_disk();
    session.user.c64.run(2 * SECOND);
    use_disk(session);
    let mut disk = stocked();
    patch(&mut disk, at(18, 0), 2, b"B");
    session.insert(disk);
    session.save("NEW", 5);
}

fn a_damaged_disk(session: &mut Session) {
    for error in [20, 22, 23] {
        session.insert(with_error(&stocked(), at(17, 0), error));
        session.load("ONE");
        session.open(2, "#");
        session.commands(&["U1 2 0 17 0", "U2 2 0 17 0", "U1 2 0 17 0"]);
        session.close(2);
    }
    let read_to_error = |session: &mut Session| {
        session.user.read_file("TWO");
        session.command("");
    };
    session.insert(with_error(&stocked(), at(17, 2), 23));
    read_to_error(session);
    let mut disk = stocked();
    patch(&mut disk, at(17, 11), 0, &[75, 1]);
    patch(&mut disk, at(18, 0), 4 * 16, &[3]);
    session.insert(disk);
    read_to_error(session);
    session.save("NEW", 3000);
    session.command("V");
}

fn blocks(session: &mut Session) {
    session.insert(stocked());
    session.open(2, "#");
    session.command("U1:2,0,18,0");
    session.read(2, 300);
    session.read(2, 3);
    session.command("B-P 2 144");
    session.read(2, 4);
    session.command("BUFFER-POINTER:2,1");
    session.write(2, "HELLO");
    session.commands(&["B-W 2 0 1 0", "UB 2 0 1 1", "UA 2 0 17 0", "B-R 2 0 1 0"]);
    session.read(2, 300);
    session.command("U1 2 0 1 1");
    session.read(2, 300);
    session.commands(&["U1 2 0 36 0", "U1 2 0 1 21", "U2 2 0 0 0", "U1 3 0 1 0", "B-P 3 0"]);
    session.commands(&[
        "B-A 0 1 5",
        "B-A 0 1 5",
        "B-A 0 17 0",
        "B-A 0 35 16",
        "B-A 0 35 16",
        "B-F 0 17 0",
        "B-A 0 40 0",
    ]);
    session.close(2);
    session.note_disk();
    for (channel, name) in [(2, "#"), (3, "#1"), (4, "#1"), (5, "#"), (6, "#"), (7, "#")] {
        session.open(channel, name);
        session.read(channel, 1);
    }
}

fn memory(session: &mut Session) {
    let ask = |session: &mut Session, command: &[u8]| {
        session.user.write(COMMANDS, command);
        session.read(COMMANDS, 300);
    };
    session.insert(stocked());
    session.command("I");
    session.command(b"M-W\x00\x05\x03AB\r");
    let reads: [&[u8]; 7] = [
        b"M-R\x00\x05\x03",
        b"M-R\x01\x05",
        b"M-R\x01\x05\r",
        b"M-R\x12\x00\x02",
        b"M-R\xFA\x02\x03",
        b"M-R\x90\x07\x10",
        b"M-R\xB7\xE5\x11",
    ];
    reads.into_iter().for_each(|command| ask(session, command));
    // A job for the disk controller: read 17/0 to $0400.
    session.command(b"M-W\x08\x00\x02\x11\x00");
    session.command(b"M-W\x01\x00\x01\x80");
    session.user.c64.run(3 * SECOND);
    ask(session, b"M-R\x01\x00");
    ask(session, b"M-R\x00\x04\x08");
}

fn formatting(session: &mut Session) {
    session.insert(stocked());
    session.commands(&["N", "N0:QUICK"]);
    session.note_disk();
    session.command("NEW:A NAME OF 20 LETTERS,ID");
    session.note_disk();
    session.open(2, "#");
    session.command("U1 2 0 17 0");
    session.read(2, 4);
}

fn relative_files(session: &mut Session) {
    let go_to = |session: &mut Session, record: u16, place: u8| {
        session.command([&b"P\x62"[..], &record.to_le_bytes(), &[place, b'\r']].concat());
    };
    session.open(2, b"RECORDS,L,\x64");
    for (record, place, text) in [(1, 1, "FIRST"), (3, 1, "THIRD"), (3, 4, "RTEEN"), (13, 1, "LATE")] {
        go_to(session, record, place);
        session.write(2, text);
    }
    session.write(2, noise(101));
    session.close(2);
    session.note_disk();
    session.open(3, b"RECORDS,L,\x63");
    session.user.close(3);
    session.open(2, "RECORDS");
    for (record, place) in [(1, 1), (3, 2), (0, 0), (13, 1), (15, 1), (16, 1), (1, 101)] {
        go_to(session, record, place);
        (0..2).for_each(|_| session.read(2, 300));
    }
    go_to(session, 9000, 1);
    session.write(2, "TOO FAR");
    go_to(session, 310, 1);
    session.write(2, "TWO SIDE SECTORS");
    session.close(2);
    session.command(b"P\x62\x01\x00\x01");
    session.load("RECORDS");
    session.note_disk();
    session.commands(&["V", "S:RECORDS"]);
    session.note_disk();
}

fn order_of_writing(session: &mut Session) {
    session.insert(stocked());
    session.order_of("a save", |user| _ = user.save("NEW", &noise(12_180)));
    session.order_of("a replacement", |user| _ = user.save("@:NEW", &noise(400)));
    session.order_of("an addition", |user| _ = user.write_file("TEXT,A", noise(30)));
    for command in ["R:OLD=NEW", "S:OLD,ONE"] {
        session.order_of(command, |user| _ = user.command(command));
    }
    (0..5).for_each(|number| session.save(&number.to_string(), 1));
    session.order_of("a ninth file", |user| _ = user.save("NINTH", &noise(1)));
    session.order_of("formatting", |user| _ = user.command("N:EMPTY"));
}
