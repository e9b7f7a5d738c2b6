//! Shares out the zero page, and declares the constants, variables, tables and frames for the
//! linker.

use cranelift_entity::SecondaryMap;
use rpg64_assembler::Source;
use rpg64_assembler::code::at;
use rpg64_language::rules::program::{Program, Register, Storage};

use super::call_graph::CallGraph;
use super::cells::{CellId, Cells, Role, ZeroPage};
use super::machine::{Operand, Routine};
use super::surroundings::Surroundings;

/// Gives the zero page to the pointers, and then to the cells that are used most for their size.
/// Afterwards no cell's place is left open.
pub fn share_zero_page(
    cells: &mut Cells,
    program: &Program,
    routines: &[Routine],
    graph: &CallGraph,
    around: &Surroundings,
    room: usize,
) {
    let mut uses = SecondaryMap::<CellId, u32>::new();
    for routine in routines {
        let weight = if graph.nodes[routine.function].is_fast { 2 } else { 1 };
        for op in routine.order().into_iter().flat_map(|id| &routine.blocks[id].ops) {
            match op.operand {
                Operand::Direct(slot) | Operand::Indexed(slot, Register::X) => uses[slot.cell] += weight,
                Operand::Indirect(pointer) => cells.all[pointer.cell].zero_page = ZeroPage::Always,
                _ => {}
            }
        }
    }
    let mut room = room.saturating_sub(around.zero_page_bytes());
    let mut hopefuls = Vec::new();
    for id in own_cells(cells, program) {
        let cell = &mut cells.all[id];
        uses[id] += around.references_to(&cell.name) * cell.bytes as u32;
        match cell.zero_page {
            ZeroPage::Always => room = room.saturating_sub(cell.bytes),
            ZeroPage::Possibly => hopefuls.push(id),
            ZeroPage::Never => {}
        }
    }
    hopefuls.sort_by_key(|id| std::cmp::Reverse(uses[*id] * 12 / cells.all[*id].bytes.max(1) as u32));
    for id in hopefuls {
        let cell = &mut cells.all[id];
        let is_chosen = uses[id] > 0 && cell.bytes <= room;
        cell.zero_page = if is_chosen { ZeroPage::Always } else { ZeroPage::Never };
        room -= if is_chosen { cell.bytes } else { 0 };
    }
}

/// The working memory that the back end declares.
fn own_cells(cells: &Cells, program: &Program) -> Vec<CellId> {
    let is_own = |storage: &Storage| matches!(storage, Storage::Saved | Storage::Setting | Storage::Scratch);
    let variables = program.variables.iter().filter(|(_, variable)| is_own(&variable.storage));
    let frames = cells.all.iter().filter(|(_, cell)| cell.role == Role::Frame).map(|(id, _)| id);
    let variables = variables.flat_map(|(id, _)| cells.of_variable[id].iter().copied());
    variables.chain([cells.leave_stack]).chain(frames).collect()
}

pub fn declare_constants(source: &mut Source, program: &Program) {
    source.constants(program.constants.iter().map(|(name, value)| (name, *value)));
    for variable in program.variables.values() {
        source.constants(
            variable.field_names.iter().map(|(name, offset)| (name, at(&variable.labels[0]) + *offset)),
        );
    }
}

pub fn declare_memory(source: &mut Source, program: &Program, cells: &Cells) {
    let saved_variables = program.variables.iter().filter(|(_, variable)| variable.storage == Storage::Saved);
    let saved = Vec::from_iter(
        saved_variables
            .flat_map(|(id, _)| &cells.of_variable[id])
            .filter(|id| cells.all[**id].zero_page == ZeroPage::Never),
    );
    for (segment, zero_page) in [("ZEROPAGE", ZeroPage::Always), ("BSS", ZeroPage::Never)] {
        source.segment(segment);
        for id in own_cells(cells, program).into_iter().filter(|id| !saved.contains(&id)) {
            let cell = &cells.all[id];
            if cell.zero_page == zero_page {
                source.variable(&cell.name, cell.bytes);
            }
        }
    }
    // One piece, so that one loop clears it.
    let all_saved = &cells.all[cells.saved];
    let mut offset = 0;
    source.variable(&all_saved.name, all_saved.bytes);
    for cell in saved.into_iter().map(|id| &cells.all[*id]) {
        source.constant(&cell.name, at(&all_saved.name) + offset);
        offset += cell.bytes;
    }
    declare_tables(source.segment("RODATA"), program, cells);
}

fn declare_tables(source: &mut Source, program: &Program, cells: &Cells) {
    for variable in program.variables.values() {
        if let Storage::Table(planes) = &variable.storage {
            variable.labels.iter().zip(planes).for_each(|(label, bytes)| _ = source.byte_table(label, bytes));
        }
    }
    for table in &cells.address_tables {
        let array = &cells.all[table.array].name;
        let addresses = (0..table.entries).map(|entry| at(array) + entry * table.stride);
        let [low, high] = table.halves.map(|half| &cells.all[half].name);
        source.byte_table(low, addresses.clone().map(|address| address.low()));
        source.byte_table(high, addresses.map(|address| address.high()));
    }
}
