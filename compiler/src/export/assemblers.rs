//! A library as source for each assembler.

use super::gate::entry_labels;
use super::routines::ROUTINES;
use super::{Constant, Library};

pub struct Dialect {
    pub file: &'static str,
    comment: &'static str,
    /// What stands before `name = value`.
    define: &'static str,
    bytes: &'static str,
    /// Its linker places the code and the variables.
    has_segments: bool,
}

pub const CA65: Dialect =
    Dialect { file: "rules-ca65.s", comment: ";", define: "", bytes: ".byte", has_segments: true };
pub const DIALECTS: [Dialect; 4] = [
    CA65,
    Dialect { file: "rules-acme.asm", bytes: "!byte", has_segments: false, ..CA65 },
    Dialect { file: "rules-64tass.asm", has_segments: false, ..CA65 },
    Dialect { file: "rules-kick.asm", comment: "//", define: ".label ", has_segments: false, ..CA65 },
];

pub const NOTICE: &str = "Written by rpg64 export. To change it, edit the rule pack and export again.";

/// What is not the host's to use gets two underscores, so that it meets no name of the host's.
fn label(name: &str) -> String {
    if name.starts_with("rpg_") { name.to_owned() } else { format!("rpg__{name}") }
}

impl Dialect {
    pub fn source(&self, library: &Library, constants: &[Constant]) -> String {
        let Self { comment, define, .. } = self;
        let mut text = format!(
            "{comment} {NOTICE}\n{comment} A result is in rpg_result, with its low bytes in A and X. Carry set is a refusal.\n"
        );
        for routine in &ROUTINES {
            text += &format!(
                "{comment}   rpg_{:14} {:25} {}\n",
                routine.name,
                routine.registers(),
                routine.about
            );
        }
        text += "\n";
        for Constant { name, value, remark } in constants {
            let remark = if remark.is_empty() { String::new() } else { format!(" {comment} {remark}") };
            text += &format!("{define}{name} = {value}{remark}\n");
        }
        if self.has_segments {
            text.extend(entry_labels().iter().map(|name| format!(".export {name}\n")));
            text += ".export rpg_result\n";
        }
        text + &self.body(library)
    }

    pub fn body(&self, library: &Library) -> String {
        let define = self.define;
        let pieces = |segment| library.image.pieces().iter().filter(move |piece| piece.segment == segment);
        // An assembler uses the short form of an instruction only for an address that it already knows.
        let zero_page: String = pieces("ZEROPAGE")
            .map(|piece| format!("{define}{} = ${:02X}\n", label(&piece.name), piece.address))
            .collect();
        let code = library.image.flat_source(self.bytes, &label);
        if self.has_segments {
            let variables: String =
                pieces("BSS").map(|piece| format!("{}: .res {}\n", label(&piece.name), piece.size)).collect();
            return format!("\n{zero_page}\n.pushseg\n.code\n{code}\n.bss\n{variables}.popseg\n");
        }
        let variables = pieces("BSS").map(|piece| {
            let offset = usize::from(piece.address) - library.variables.start;
            format!("{define}{} = rpg__variables+{offset}\n", label(&piece.name))
        });
        format!(
            "\n{zero_page}\n* = ${:04X}\n{code}\nrpg__variables:\n{}{define}rpg_end = rpg__variables+{}\n",
            library.code.start,
            String::from_iter(variables),
            library.variables.len()
        )
    }
}
