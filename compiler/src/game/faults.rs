//! Finds the rest of a pack's faults once reading it has stopped at one.

use rpg64_language::diagnostics::{Checked, Diagnostic};

use crate::features::stats::book::Book;
use crate::features::stats::kinds::player_of_the_game;
use crate::features::story::scenario::{self, File, Script};
use crate::pack::{Catalogue, Source};

/// `read` is what gave `first`.
pub fn with_the_rest<T>(
    first: Diagnostic,
    catalogue: &Catalogue,
    read: impl Fn(&Catalogue, &mut Vec<Diagnostic>) -> Checked<T>,
) -> Diagnostic {
    let (sound, of_values) = catalogue.reviewed(true);
    let deeper = (!of_values.is_empty()).then(|| read(&sound, &mut Vec::new()).err()).flatten();
    // An item that has lost a faulty value would be blamed for the lack of it.
    let deeper = deeper.into_iter().chain(read_scenarios(&sound).err()).flat_map(Diagnostic::flattened);
    let deeper = Vec::from_iter(deeper.filter(|fault| !of_values.iter().any(|lost| fault.encloses(lost))));
    first.and(of_values).and(deeper)
}

fn read_scenarios(catalogue: &Catalogue) -> Checked<()> {
    let source = &mut Source { catalogue, warnings: &mut Vec::new() };
    let (files, mut book) = (File::read_all(source)?, Book::read(source)?);
    let player = player_of_the_game(catalogue);
    let player = player.unwrap_or_else(|| scenario::player(&files, catalogue));
    book.person(player.text()?, &player.at, source)?;
    Script::read(&files, &[], &mut book, source).map(drop)
}
