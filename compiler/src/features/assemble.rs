//! Puts features together: checks their rules as one program, compiles it, and gathers all that is to be linked.

use std::collections::BTreeMap;

use rpg64_assembler::Source;
use rpg64_backend::codegen;
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::rules::{self, File, program::Program};

use super::Feature;
use crate::layout::link::link_error;

pub struct Assembled {
    pub rules: Program,
    /// The compiled rules come first, as the others use their constants.
    pub sources: Vec<Source>,
    pub roots: Vec<&'static str>,
}

impl Assembled {
    /// `settings` has any constants that the features' assembly needs, and that the caller adds when it links.
    pub fn of(features: &[&dyn Feature], settings: &[Source], zero_page_bytes: usize) -> Checked<Self> {
        let files = Vec::from_iter(features.iter().flat_map(|feature| feature.rule_files()));
        #[cfg(test)]
        let files = crate::tests::mutation::with_any_mistake_of_this_process(files);
        Self::of_files(&files, features, settings, zero_page_bytes)
    }

    /// The same, with `files` in place of the features' own rules.
    pub fn of_files(
        files: &[File],
        features: &[&dyn Feature],
        settings: &[Source],
        zero_page_bytes: usize,
    ) -> Checked<Self> {
        let constants = BTreeMap::from_iter(features.iter().flat_map(|feature| feature.constants()));
        let rules = rules::check(files, &|name| constants.get(name).copied()).map_err(|error| {
            Diagnostic::error(format!("rpg64's own rules are wrong, which is a bug: {error}"))
        })?;

        let formulas = Vec::from_iter(features.iter().flat_map(|feature| feature.formulas()));
        let helpers = Vec::from_iter(features.iter().flat_map(|feature| feature.helpers()));
        let mut sources = Vec::from_iter(features.iter().flat_map(|feature| feature.sources()));
        sources.extend(codegen::sources(&formulas, &helpers));
        for feature in features {
            sources.extend(feature.derived_sources(&rules, features, &sources)?);
        }

        let compiled = rpg64_backend::rules::compile(&rules, &[settings, &sources].concat(), zero_page_bytes);
        sources.insert(0, compiled.map_err(link_error)?);
        Ok(Self { rules, sources, roots: features.iter().flat_map(|feature| feature.roots()).collect() })
    }
}
