//! `--watch`, for `build` and for `vice`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::workspace::Workspace;

/// This only keeps a broken watcher from hanging the suite.
const PATIENCE: Duration = Duration::from_secs(300);

struct Watching {
    process: Child,
    builds: Receiver<String>,
}

impl Watching {
    /// Its standard error is closed from the start, which it must outlive.
    fn start(workspace: &Workspace, folder: &str, line: &str) -> Self {
        let mut command = workspace.command(line);
        command.current_dir(workspace.path(folder)).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = command.spawn().unwrap();
        drop(process.stderr.take());
        let ((sender, builds), output) = (mpsc::channel(), BufReader::new(process.stdout.take().unwrap()));
        std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { process, builds }
    }

    /// Skips other builds, since the host may report one change in several parts.
    fn wait_for(&self, text: &str) {
        while !self.builds.recv_timeout(PATIENCE).unwrap().contains(text) {}
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        _ = (self.process.kill(), self.process.wait());
    }
}

/// In one step, as an editor does.
fn save(workspace: &Workspace, name: &str, contents: impl AsRef<[u8]>) {
    workspace.write(".saving", contents);
    std::fs::rename(workspace.path(".saving"), workspace.path(name)).unwrap();
}

#[test]
fn watch_builds_again_on_each_save_and_outlives_a_fault() {
    let workspace = Workspace::new();
    workspace.write("a.scenario", "text \"One\"");
    workspace.write("font.bin", [1; 8]);
    let watch = Watching::start(&workspace, "", "build . --watch --json --set font=font.bin");
    watch.wait_for("\"ok\":true");
    let first = workspace.read("game.prg");
    save(&workspace, "a.scenario", "text \"Two");
    watch.wait_for("never closed");
    assert_eq!(workspace.read("game.prg"), first);
    save(&workspace, "a.scenario", "text \"Two\"");
    watch.wait_for("\"ok\":true");
    assert_ne!(workspace.read("game.prg"), first);
    save(&workspace, "font.bin", [1; 7]);
    watch.wait_for("7 bytes");
}

#[test]
#[cfg(unix)]
fn watch_follows_a_folder_that_takes_the_place_of_the_pack_even_from_inside() {
    for (folder, line) in [("", "build pack --watch --json"), ("pack", "build --watch --json")] {
        let workspace = Workspace::new();
        workspace.write("pack/a.scenario", "text \"One\"");
        workspace.write("new/a.scenario", "goto :nowhere");
        let watch = Watching::start(&workspace, folder, line);
        watch.wait_for("\"ok\":true");
        std::fs::remove_dir_all(workspace.path("pack")).unwrap();
        std::fs::rename(workspace.path("new"), workspace.path("pack")).unwrap();
        watch.wait_for("nowhere");
        save(&workspace, "pack/a.scenario", "goto :elsewhere");
        watch.wait_for("elsewhere");
    }
}

#[test]
#[cfg(unix)]
fn vice_is_started_afresh_with_each_game_that_builds_and_the_watch_ends_with_it() {
    let workspace = Workspace::new();
    workspace.write("pack/a.scenario", "text \"One\"");
    // The shell stands in for VICE. It stays open the first time, and is closed at once the second.
    workspace.write(
        "script",
        "test -e first.prg && exec cp game.prg second.prg; cp game.prg first.prg; exec sleep 300",
    );
    let mut watch = Watching::start(&workspace, "", "vice pack --watch --json --vice sh -- script");
    watch.wait_for("\"ok\":true");
    let start = std::time::Instant::now();
    while std::fs::read(workspace.path("first.prg")).ok() != Some(workspace.read("game.prg")) {
        assert!(start.elapsed() < PATIENCE);
        std::thread::sleep(Duration::from_millis(20));
    }
    save(&workspace, "pack/a.scenario", "text \"Two\"");
    assert_eq!(watch.builds.recv_timeout(PATIENCE).map(|build| build.contains("\"ok\":true")), Ok(true));
    assert_eq!(watch.builds.recv_timeout(PATIENCE), Err(mpsc::RecvTimeoutError::Disconnected));
    assert!(watch.process.wait().unwrap().success());
    assert!(workspace.read("second.prg") != workspace.read("first.prg"));
}
