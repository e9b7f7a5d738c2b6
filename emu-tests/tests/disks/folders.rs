use std::path::PathBuf;

use pretty_assertions::assert_eq;
use rpg64_emu::FolderChange::{Create, NotKept, Remove, Replace};
use rpg64_emu::*;

use crate::support::*;

const OK: &str = "00, OK,00,00";
const NOT_FOUND: Result<Vec<u8>, u8> = Err(4);

struct Folder(tempfile::TempDir);

impl Folder {
    /// Each file holds a load address and its own name.
    fn with(names: &[&str]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        names.iter().for_each(|name| std::fs::write(folder.path(name), format!("..{name}")).unwrap());
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn user(&self) -> User {
        User::with(Disk::from_folder(self.0.path()).unwrap())
    }
}

#[test]
fn a_name_finds_its_file_in_either_case_with_or_without_the_ending() {
    let mut user = Folder::with(&[
        "Level.PRG",
        "notes.seq",
        "map",
        "a-name-of-more-than-16-a",
        "a-name-of-more-than-16-b",
    ])
    .user();
    for (name, found) in [
        ("LEVEL", "Level.PRG"),
        ("0:l?v*", "Level.PRG"),
        ("LEVEL.PRG", "Level.PRG"),
        ("NOTES", "notes.seq"),
        ("MAP,S", "map"),
        ("A-NAME-OF-MORE-THAN-16-B", "a-name-of-more-than-16-b"),
    ] {
        assert_eq!(user.load(name), Ok(found.into()), "{name}");
    }
    assert_eq!([user.load("LEV"), user.load("")], [NOT_FOUND, Err(8)]);
    assert_eq!(user.disk().changes(), []);
}

#[test]
fn no_name_reaches_outside_the_folder_and_any_name_reads_back() {
    let folder = Folder::with(&["secret.prg"]);
    let inner = folder.path("disk");
    std::fs::create_dir_all(inner.join("sub.prg")).unwrap();
    std::fs::write(inner.join(".hidden"), "..hidden").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path("secret.prg"), inner.join("link.prg")).unwrap();
    let mut user = User::with(Disk::from_folder(&inner).unwrap());
    let names = ["../SECRET", "..\\SECRET", "..", "/TMP/X", "LINK", "SUB", ".HIDDEN", "100%41"];
    for name in names {
        assert_eq!(
            (user.load(name), user.save(&format!("@0:{name}"), name.as_bytes())),
            (NOT_FOUND, OK.into())
        );
    }
    for change in user.disk().changes() {
        let Create(path, bytes) = change else { panic!("{change:?}") };
        assert!(path.parent() == Some(&inner) && path.symlink_metadata().is_err(), "{path:?}");
        std::fs::write(path, bytes).unwrap();
    }
    let mut user = User::with(Disk::from_folder(&inner).unwrap());
    names.into_iter().for_each(|name| assert_eq!(user.load(name), Ok(name.into())));
}

#[test]
fn a_save_replaces_a_file_only_when_told_to_and_never_on_the_host() {
    let folder = Folder::with(&["Level.PRG"]);
    let mut user = folder.user();
    assert_eq!(["LEVEL", "level.prg"].map(|name| user.save(name, b"x")), ["63, FILE EXISTS,00,00"; 2]);
    assert_eq!(user.disk().changes(), []);
    assert_eq!(["@0:LEVEL", "NEW"].map(|name| user.save(name, b"x")), [OK; 2]);
    let saved = b"\x00\x10x".to_vec();
    let expected = [Create(folder.path("new.prg"), saved.clone()), Replace(folder.path("Level.PRG"), saved)];
    assert_eq!(user.disk().changes(), expected);
    assert_eq!(std::fs::read(folder.path("Level.PRG")).unwrap(), b"..Level.PRG");
}

#[test]
fn files_whose_names_differ_only_in_the_ending_are_kept_apart() {
    let folder = Folder::with(&["hi", "hi.prg", "hi.seq"]);
    let mut user = folder.user();
    assert_eq!(user.command("S:HI"), "01, FILES SCRATCHED,01,00");
    assert_eq!(user.write_file("HI,S,W", "new"), OK);
    assert_eq!(user.disk().changes(), [Replace(folder.path("hi"), b"new".into())]);
    assert_eq!(["HI.PRG", "HI.SEQ"].map(|name| user.read_file(name)), [b"..hi.prg", b"..hi.seq"]);
}

#[test]
fn two_new_files_never_get_one_path() {
    let folder = Folder::with(&[]);
    let mut user = folder.user();
    ["X", "X.SEQ"].into_iter().for_each(|name| _ = user.write_file(format!("{name},S,W"), name));
    let expected =
        [Create(folder.path("x.seq"), b"X".into()), Create(folder.path("x.seq.seq"), b"X.SEQ".into())];
    assert_eq!(user.disk().changes(), expected);
}

#[test]
fn scratching_renaming_and_appending_are_changes_to_the_folder() {
    let folder = Folder::with(&["a.seq", "b.prg", "c.seq"]);
    let mut user = folder.user();
    assert_eq!(user.command("S0:A"), "01, FILES SCRATCHED,01,00");
    assert_eq!([user.command("R0:D=B"), user.write_file("C,A", "!")], [OK; 2]);
    let expected = [
        Create(folder.path("d.prg"), b"..b.prg".into()),
        Replace(folder.path("c.seq"), b"..c.seq!".into()),
        Remove(folder.path("a.seq")),
        Remove(folder.path("b.prg")),
    ];
    assert_eq!(user.disk().changes(), expected);
}

#[test]
fn a_block_that_is_written_over_a_file_does_not_reach_the_folder() {
    let mut user = Folder::with(&["a.prg"]).user();
    user.open(2, "#");
    user.command("U1 2 0 17 0");
    user.command("B-P 2 4");
    user.write(2, "X");
    assert_eq!(user.command("U2 2 0 17 0"), OK);
    assert!(matches!(&user.disk().changes()[..], [NotKept(why)] if why.contains("a.prg")));
}

#[test]
fn a_file_is_named_as_unclosed_and_not_saved_until_the_drive_is_told_to_close_it() {
    let folder = Folder::with(&["old.seq"]);
    let mut user = folder.user();
    [(2, "LOST,S,W"), (3, "KEPT,S,W"), (4, "@:OLD,S,W")]
        .into_iter()
        .for_each(|(file, name)| user.open(file, name));
    user.close(3);
    assert_eq!(
        user.disk().unclosed_files(),
        ["old.seq", "lost.seq"].map(|name| folder.path(name).display().to_string())
    );
    assert_eq!(user.disk().changes(), [Create(folder.path("kept.seq"), b"\r".into())]);
}

#[test]
fn a_folder_may_hold_more_than_a_disk_and_still_has_a_disk_of_room() {
    let folder = Folder::with(&[]);
    for number in 0..200 {
        std::fs::write(folder.path(&format!("{number}.seq")), noise(2000 + number)).unwrap();
    }
    std::fs::write(folder.path("film.avi"), vec![0; 1_000_001]).unwrap();
    let mut user = folder.user();
    assert_eq!((user.disk().free_blocks(), user.read_file("99")), (664, noise(2099)));
    assert!(matches!(&user.disk().left_out()[..], [why] if why.contains("film.avi")));
    assert_eq!(["A", "B", "C", "D"].map(|name| user.save(name, &noise(36_000))), [OK; 4]);
    assert_eq!(user.save("E", &noise(36_000)), "72, DISK FULL,00,00");
}
