//! The ways into a library: an entry for each routine, and the tables by which its arguments are checked.

use std::ops::Range;

use rpg64_assembler::code::*;
use rpg64_language::rules::File;
use rpg64_runtime::Part;

use super::routines::{ROUTINES, Routine};
use crate::features::Feature;
use crate::features::stats::{Engine, NONE, fraction};

/// What a library has in place of a game.
pub(super) struct Gate<'a>(pub &'a Engine);

impl Feature for Gate<'_> {
    fn rule_files(&self) -> Vec<File<'static>> {
        Vec::new()
    }

    fn sources(&self) -> Vec<Source> {
        let mut count = Source::named("the number of the library's routines");
        count.constant("ROUTINES", ROUTINES.len());
        [vec![count], Part::Library.sources(), vec![entries(), tables(self.0)]].concat()
    }
}

fn entry_label(routine: &Routine) -> String {
    format!("rpg_{}", routine.name)
}

pub(super) fn entry_labels() -> Vec<String> {
    ["rpg_sys".to_owned()].into_iter().chain(ROUTINES.iter().map(entry_label)).collect()
}

fn entries() -> Source {
    let mut source = Source::named("the library's entries");
    source.segment("GATE");
    for (number, routine) in ROUTINES.iter().enumerate() {
        source.procedure(entry_label(routine), code![ldy(imm(number)), jmp("library_call")]);
    }
    source
}

fn tables(engine: &Engine) -> Source {
    let values = || ROUTINES.iter().map(|routine| routine.values(&engine.book));
    // Where there is nothing to choose from, the lowest lies above the highest.
    let or_impossible =
        |first: Range<usize>| if first.is_empty() { Range { start: 1, end: 1 } } else { first };
    let firsts = || values().map(|[first, _]| or_impossible(first));
    let stats = 0..engine.book.stats.len();
    let point = |stat| engine.bonus_step(stat, &fraction(1)).to_le_bytes().into_iter().take(engine.width);
    let mut source = Source::named("the library's tables");
    source
        .segment("RODATA")
        .split_table("routine", ROUTINES.iter().map(|routine| at(format!("do_{}", routine.name)) - 1))
        .byte_table("first_lowest", firsts().map(|first| first.start))
        .byte_table("first_highest", firsts().map(|first| first.end - 1))
        .byte_table("second_limit", values().map(|[_, second]| second.end.min(NONE)))
        .byte_table("stat_offset", stats.clone().map(|stat| engine.stat_id(stat)))
        .byte_table("stat_point", stats.flat_map(point));
    source
}
