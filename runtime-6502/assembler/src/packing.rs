//! Chooses which pieces go into a gap, so that no byte of it is wasted that could be used.

/// The indices of some `sizes` that sum to at least `wanted` and at most `room`, taken from as short a start of
/// the list as can be. If none do, those that come nearest from below.
pub fn choose(sizes: &[usize], wanted: usize, room: usize) -> Vec<usize> {
    let wanted = wanted.min(room);
    if wanted == 0 {
        return Vec::new();
    }
    // For each sum that can be made, the size that first completed it.
    let mut completed_by = vec![None; room + 1];
    let mut largest = 0;
    for (index, &size) in sizes.iter().enumerate().filter(|(_, size)| (1..=room).contains(*size)) {
        for before in (0..=largest.min(room - size)).rev() {
            if before == 0 || completed_by[before].is_some() {
                completed_by[before + size].get_or_insert(index);
                largest = largest.max(before + size);
            }
        }
        if largest >= wanted {
            break;
        }
    }
    let (mut chosen, mut rest) = (Vec::new(), largest);
    while let Some(index) = completed_by[rest] {
        chosen.push(index);
        rest -= sizes[index];
    }
    chosen
}

#[test]
fn a_gap_is_filled_exactly_where_taking_the_largest_first_would_not() {
    assert_eq!(choose(&[6, 5, 5, 1], 99, 10), [2, 1]);
    assert_eq!(choose(&[6, 5, 5, 1], 3, 10), [0]);
    assert_eq!(choose(&[20, 4, 4, 4], 99, 10), [2, 1]);
}
