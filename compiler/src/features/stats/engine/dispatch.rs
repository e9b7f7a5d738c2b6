//! Chooses among compiled formulas while the game runs.

use rpg64_assembler::code::*;

/// Gives the routine that goes on to the target which the byte at `index` picks.
/// If all targets are one, that is the routine. If not, one called `name` is added to `source`.
pub(super) fn dispatch(source: &mut Source, name: &str, index: &str, targets: &[String]) -> String {
    if let Some(only) = targets.first().filter(|first| targets.iter().all(|target| target == *first)) {
        return only.clone();
    }
    let push = |half: &str| code![lda(at(format!("{name}_{half}")).y()), pha()];
    source.procedure(name, code![ldy(index), push("high"), push("low"), rts()]);
    // `rts` goes on one byte past the address that it pulls.
    source.split_table(name, targets.iter().map(|target| at(target) - 1));
    name.to_owned()
}
