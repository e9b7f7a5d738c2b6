//! The names by which a game calls the KERNAL, whether or not its ROM is switched in.

use rpg64_assembler::Source;
use rpg64_assembler::code::{code, inc, jmp, jsr};

const ROUTINES: [(&str, u16); 20] = [
    ("kernal_setmsg", 0xFF90),
    ("kernal_second", 0xFF93),
    ("kernal_tksa", 0xFF96),
    ("kernal_acptr", 0xFFA5),
    ("kernal_ciout", 0xFFA8),
    ("kernal_untlk", 0xFFAB),
    ("kernal_unlsn", 0xFFAE),
    ("kernal_listen", 0xFFB1),
    ("kernal_talk", 0xFFB4),
    ("kernal_readst", 0xFFB7),
    ("kernal_setlfs", 0xFFBA),
    ("kernal_setnam", 0xFFBD),
    ("kernal_open", 0xFFC0),
    ("kernal_close", 0xFFC3),
    ("kernal_chkin", 0xFFC6),
    ("kernal_chkout", 0xFFC9),
    ("kernal_clrchn", 0xFFCC),
    ("kernal_chrin", 0xFFCF),
    ("kernal_chrout", 0xFFD2),
    ("kernal_getin", 0xFFE4),
];

/// Comes before the shell's sources. In a game that `hides_roms`, each call switches the KERNAL in while it lasts.
pub fn kernal_calls(hides_roms: bool) -> Source {
    let mut source = Source::named("the calls of the KERNAL");
    source.constant("HIDES_ROMS", hides_roms);
    for (name, address) in ROUTINES {
        if hides_roms {
            source.procedure(name, code![inc("PROCESSOR_PORT"), jsr(address), jmp("kernal_hide")]);
        } else {
            source.constant(name, address);
        }
    }
    source
}
