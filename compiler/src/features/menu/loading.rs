//! What the layout adds to the shell: its constants, and the loader of parts with all that it tells the player.

use rpg64_assembler::Source;
use rpg64_language::diagnostics::Checked;
use rpg64_runtime::Part as Runtime;

use super::Context;
use super::lines::{Align, COLUMNS, Part, ROWS};
use crate::features::{Constant, constants};
use crate::layout::cartridge;
use crate::pack::Layout;

/// In the order that `disk.s` counts on.
const DISK_NOTICES: [&str; 4] = ["disk/loading", "disk/no_drive", "disk/wrong_disk", "disk/read_error"];

pub struct Loading {
    layout: Layout,
    /// Whole rows of screen codes.
    notices: Vec<u8>,
}

impl Loading {
    pub fn read(context: &mut Context) -> Checked<Self> {
        let (layout, mut notices) = (context.catalogue.layout, Vec::new());
        for name in DISK_NOTICES {
            if layout != Layout::Disk {
                // A pack may be built in several layouts, so its own wording of these is no slip.
                context.catalogue.interface_text(name);
                continue;
            }
            let end = notices.len() + COLUMNS;
            for part in context.line(name, ROWS - 1, Align::Centre, &[])?.parts {
                match part {
                    Part::Codes(codes) => notices.extend(codes),
                    Part::Spaces(count) => notices.extend(vec![b' '; count]),
                    _ => unreachable!("a notice shows no values"),
                }
            }
            notices.resize(end, b' ');
        }
        Ok(Self { layout, notices })
    }

    pub fn constants(&self) -> Vec<Constant> {
        constants([
            ("IS_ON_DISK", (self.layout == Layout::Disk).into()),
            ("IS_ON_CARTRIDGE", (self.layout == Layout::Cartridge).into()),
            ("HAS_PARTS", self.layout.has_parts().into()),
        ])
    }

    pub fn sources(&self) -> Vec<Source> {
        match self.layout {
            Layout::Bank | Layout::Extended => Vec::new(),
            Layout::Disk => {
                let mut table = Source::named("the notices of the disk");
                table.segment("RODATA").byte_table("disk_notices", &self.notices);
                [Runtime::DiskLoader.sources(), vec![table]].concat()
            }
            Layout::Cartridge => cartridge::sources(),
        }
    }
}
