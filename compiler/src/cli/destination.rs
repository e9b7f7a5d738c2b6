//! Where `build` puts a game, and as what.

use std::path::{Path, PathBuf};

use clap::Args;
use rpg64_emu::Disk;
use rpg64_language::diagnostics::{Checked, Diagnostic};

use super::output::{self, Kind, Outputs};
use crate::game::options::Game;
use crate::harness::discover::has_extension;
use crate::layout::cartridge;
use crate::layout::shipping::Shipping;
use crate::pack::Layout;

#[derive(Args)]
pub struct Destination {
    /// The PRG, D64 or CRT to write; the .lbl, .map and .lst files go beside it [default: game.prg, or as the layout needs]
    #[arg(short, long, value_name = "GAME.prg")]
    pub output: Option<PathBuf>,
    /// Also put the PRG on GAME.d64, a disk that starts with LOAD"*",8,1 and RUN
    #[arg(long)]
    d64: bool,
    /// Make the PRG smaller, and have it unpack itself
    #[arg(long)]
    crunch: bool,
}

/// A destination, once the layout is known.
pub struct Target {
    pub path: PathBuf,
    pub shipping: Shipping,
    adds_disk: bool,
}

impl Destination {
    pub fn target(&self, layout: Layout, warnings: &mut Vec<Diagnostic>) -> Checked<Target> {
        let path =
            self.output.clone().unwrap_or_else(|| Path::new("game").with_extension(layout.extension()));
        check_name(&path, layout)?;
        if layout == Layout::Cartridge && self.d64 {
            return Err(Diagnostic::error(
                "a cartridge cannot go on a disk; leave out `--d64`, or use `--layout disk`",
            ));
        }
        if layout == Layout::Cartridge && self.crunch {
            warnings.push(Diagnostic::warning("`--crunch` has no effect on a cartridge"));
        }
        let shipping = Shipping {
            crunch: self.crunch,
            name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            shown_name: format!("`{}`", path.display()),
            earlier: if layout.has_parts() { output::earlier(&path)? } else { None },
            is_ours: output::is_ours,
        };
        Ok(Target { adds_disk: self.d64 && !output::is_disk(&path), path, shipping })
    }
}

fn check_name(path: &Path, layout: Layout) -> Checked<()> {
    let (name, extension) = (layout.name(), layout.extension());
    let why = if layout.has_parts() && !has_extension(path, extension) {
        format!("the layout `{name}` gives a .{extension} file; end its name in `.{extension}`")
    } else if !layout.has_parts() && has_extension(path, Layout::Cartridge.extension()) {
        "this would be no .crt file; end its name in `.prg`, or use `--layout cartridge`".to_owned()
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(format!("cannot write `{}`: {why}", path.display())))
}

impl Target {
    /// Gives a line that says what was written.
    pub fn write(&self, Game { product, image, file, files_read, .. }: &Game) -> Checked<String> {
        let beside = |extension: &str| self.path.with_extension(extension);
        let mut outputs = Outputs::sparing(files_read.clone());
        match (product.layout, &self.shipping.earlier) {
            (Layout::Disk, Some(earlier)) => outputs.update(&self.path, earlier, file.clone()),
            (Layout::Disk, None) => outputs.add(&self.path, Kind::New, file.clone()),
            (Layout::Cartridge, _) => outputs.add(&self.path, Kind::Cartridge, file.clone()),
            (Layout::Bank | Layout::Extended, _) => outputs.add_program(&self.path, file.clone()),
        }
        outputs.add(beside("lbl"), Kind::Labels, image.vice_labels());
        outputs.add(beside("map"), Kind::Map, product.map(image));
        outputs.add(beside("lst"), Kind::Listing, image.listing());
        if self.adds_disk {
            outputs.add_program(&beside("d64"), file.clone());
        }
        outputs.write()?;
        let size = match free_blocks(product.layout, file) {
            Some(free) => format!("{free} blocks free"),
            None if product.layout == Layout::Cartridge => {
                format!("{} bytes of flash free", cartridge::free_bytes(image))
            }
            None if output::is_disk(&self.path) => format!("a program of {} bytes", file.len()),
            None => format!("{} bytes", file.len()),
        };
        let disk = if self.adds_disk { ".d64, " } else { "" };
        Ok(format!("wrote {} ({size}), with {disk}.lbl, .map and .lst", self.path.display()))
    }
}

/// As the disk's directory says, and so with those that the saves will take.
pub fn free_blocks(layout: Layout, file: &[u8]) -> Option<u16> {
    (layout == Layout::Disk).then(|| Disk::from_image(file).ok()).flatten().map(|disk| disk.free_blocks())
}
