//! Gives each item its final form: its parent's, then its own keys, then its patches.

use rpg64_language::diagnostics::{Checked, Diagnostic, MAX_SHOWN, did_you_mean, gather};

use super::format::{AnyItem, Deletion, FileOfItems};
use super::items::{Items, kind_named, without};
use super::json::Json;
use super::merge::{Operation, merged, split_key};
use super::model::{KindModel, Model};
use super::{View, unknown};

const EVERY_ITEM: &str = "*";
const MAX_ANCESTORS: usize = 32;
/// Of the patches for every item of one kind, each counted once for each item.
const MAX_REPEATED_BYTES: usize = 16 << 20;

struct Patch {
    kind: &'static KindModel,
    id: String,
    deletes: bool,
    changes: Json,
}

pub struct Patches {
    model: &'static Model,
    /// In load order.
    all: Vec<Patch>,
}

impl Patch {
    fn is_for_every_item(&self) -> bool {
        self.id == EVERY_ITEM
    }

    /// A patch that fails is skipped alone.
    fn applied_to(&self, item: Json, warnings: &mut Vec<Diagnostic>) -> Json {
        let mut idle = Vec::new();
        let outcome = merged(Some(&item), &self.changes, &self.kind.keys, &mut idle);
        if !self.is_for_every_item() {
            warnings.extend(idle);
        }
        outcome.unwrap_or_else(|failure| {
            warnings.push(failure.into_warning("this patch is skipped"));
            item
        })
    }
}

impl Patches {
    pub fn new(model: &'static Model) -> Self {
        Self { model, all: Vec::new() }
    }

    /// `kind` is what the file's path says.
    pub fn add_file(&mut self, kind: &str, file: &Json, warnings: &mut Vec<Diagnostic>) -> Checked<()> {
        let file = &FileOfItems::of(file);
        let Some(kind) = kind_named(&Json::literal(kind, &file.at), self.model, warnings) else {
            return Ok(());
        };
        unknown::warn_of_keys(file, FileOfItems::KEYS, warnings);
        if let Some(stated) = file.kind().get().filter(|stated| stated.one_of("kind", &[kind.name]).is_err())
        {
            warnings.push(
                stated
                    .at
                    .warning(format!("this has no effect: by its path, the file patches `{}`", kind.name)),
            );
        }
        let read = |patch: &Json| {
            let id = AnyItem::of(patch).id().require()?.text()?.to_owned();
            let deletion = Deletion::of(patch);
            let deletes = deletion.delete().flag()?;
            let changes = without(patch, &[AnyItem::ID, deletion.delete().name])?;
            unknown::warn_of_item_keys(&changes, &kind.keys, warnings);
            if deletes && let Some(member) = changes.object()?.all_written().first() {
                warnings
                    .push(member.key_at.warning(format!("`{}` has no effect beside `$delete`", member.key)));
            }
            Ok(Patch { kind, id, deletes, changes })
        };
        self.all.extend(gather(file.items().require()?.list()?.iter().map(read))?);
        Ok(())
    }

    pub fn resolve(&self, items: &mut Items, warnings: &mut Vec<Diagnostic>) -> Checked<()> {
        let resolve = |kind: &KindModel| {
            let patches = self.by_item(kind.name, items, warnings)?;
            let resolved = Family::new(kind, items, patches, warnings)?.resolved(warnings)?;
            items.replace_all(kind.name, resolved);
            Ok(())
        };
        gather(self.model.kinds.iter().map(resolve)).map(drop)
    }

    /// For each item of the kind: the patches for every item, and then its own.
    fn by_item(
        &self,
        kind: &str,
        items: &Items,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<Vec<Vec<&Patch>>> {
        let entries = items.of_kind(kind);
        let (for_all, addressed): (Vec<_>, Vec<_>) = self
            .all
            .iter()
            .filter(|patch| patch.kind.name == kind)
            .partition(|patch| patch.is_for_every_item());
        let bytes: usize = for_all.iter().map(|patch| patch.changes.at.bytes.len()).sum();
        if bytes.saturating_mul(entries.len()) > MAX_REPEATED_BYTES {
            return Err(for_all[0].changes.at.error(format!(
                "the patches for `*` may come to {MAX_REPEATED_BYTES} bytes, counted once for each {kind}"
            )));
        }
        let mut by_item = vec![for_all; entries.len()];
        for patch in addressed {
            match items.position(kind, &patch.id) {
                Some(place) => by_item[place].push(patch),
                None => {
                    warnings.push(no_such_item(kind, &patch.id, "patch", &patch.changes, items, warnings))
                }
            }
        }
        Ok(by_item)
    }
}

fn no_such_item(
    kind: &str,
    id: &str,
    verb: &str,
    written: &Json,
    items: &Items,
    earlier: &[Diagnostic],
) -> Diagnostic {
    // A hint compares every id, and only the first warnings are shown.
    let known = items.of_kind(kind).iter().map(|entry| &entry.id).filter(|known| *known != id);
    let hint = if earlier.len() < MAX_SHOWN { did_you_mean(id, known) } else { String::new() };
    written.at.warning(format!("there is no {kind} `{id}` to {verb}{hint}"))
}

/// The items of one kind. Each list has an entry for each of them.
struct Family<'a> {
    kind: &'a KindModel,
    items: &'a Items,
    patches: Vec<Vec<&'a Patch>>,
    parents: Vec<Option<usize>>,
}

impl<'a> Family<'a> {
    fn new(
        kind: &'a KindModel,
        items: &'a Items,
        patches: Vec<Vec<&'a Patch>>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<Self> {
        let mut family = Self { kind, items, patches, parents: Vec::new() };
        let is_deleted = Vec::from_iter((0..family.patches.len()).map(|place| family.is_deleted(place)));
        for place in 0..is_deleted.len() {
            let mut parent = None;
            if let Some(id) = family.parent_named(place).filter(|_| !is_deleted[place]) {
                parent = items.position(kind.name, id.text()?).filter(|parent| !is_deleted[*parent]);
                if parent.is_none() {
                    warnings.push(no_such_item(kind.name, id.text()?, "extend", id, items, warnings));
                }
            }
            family.parents.push(parent);
        }
        Ok(family)
    }

    fn written(&self, place: usize) -> &'a Json {
        &self.items.of_kind(self.kind.name)[place].item
    }

    fn is_deleted(&self, place: usize) -> bool {
        self.patches[place].iter().any(|patch| patch.deletes)
    }

    /// A patch may change it.
    fn parent_named(&self, place: usize) -> Option<&'a Json> {
        let latest_first =
            self.patches[place].iter().rev().map(|patch| &patch.changes).chain([self.written(place)]);
        let key = AnyItem::of(self.written(place)).extends().name;
        let extends = latest_first.filter_map(Json::as_object).find_map(|item| item.written(key))?;
        Some(&extends.value).filter(|id| !id.is_null() && !id.is_blank())
    }

    /// From its parent on, and one more than an item may have.
    fn ancestors(&self, place: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parents[place], |child| self.parents[*child]).take(MAX_ANCESTORS + 1)
    }

    /// `None` for an item that is deleted or dropped.
    fn resolved(mut self, warnings: &mut Vec<Diagnostic>) -> Checked<Vec<Option<Json>>> {
        let places = 0..self.parents.len();
        let loops =
            Vec::from_iter(places.clone().map(|place| self.ancestors(place).any(|other| other == place)));
        for place in places.clone().filter(|place| loops[*place]) {
            self.parents[place] = None;
        }
        let mut parents_first = Vec::from_iter(places.map(|place| (self.ancestors(place).count(), place)));
        parents_first.sort_unstable();
        let mut resolved = vec![None; loops.len()];
        for (depth, place) in parents_first {
            if loops[place] || depth > MAX_ANCESTORS {
                warnings.push(self.written(place).at.warning(format!(
                    "this {} is dropped: its `Extends` loops, or is over {MAX_ANCESTORS} deep",
                    self.kind.name
                )));
            } else if !self.is_deleted(place) {
                let parent = self.parents[place].and_then(|parent| resolved[parent].as_ref());
                let item = self.inheriting(place, parent, warnings)?;
                let patches = self.patches[place].iter();
                resolved[place] = Some(patches.fold(item, |item, patch| patch.applied_to(item, warnings)));
            }
        }
        Ok(resolved)
    }

    fn inheriting(
        &self,
        place: usize,
        parent: Option<&Json>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<Json> {
        let item = self.written(place);
        if self.parent_named(place).is_none() {
            let mut members = item.object()?.all_written().into_iter();
            let change =
                members.find(|member| split_key(member).is_ok_and(|(_, how)| how != Operation::Merge));
            let Some(change) = change else { return Ok(item.clone()) };
            warnings.push(change.key_at.warning(format!(
                "`{}` starts from nothing, as this item has no `Extends`; to change an item, put this in `patches/{}.json`",
                change.key, self.kind.name
)));
        }
        Ok(Json { at: item.at.clone(), ..merged(parent, item, &self.kind.keys, warnings)? })
    }
}
