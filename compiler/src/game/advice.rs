//! Finds the layout that would hold a game which has outgrown its own, by trying the larger ones.

use rpg64_language::diagnostics::{Checked, Diagnostic};

use super::product::Product;
use crate::layout::shipping::Shipping;
use crate::pack::{Catalogue, Layout};

/// `product` was read from `catalogue`, and could not be linked or shipped.
pub fn with_a_layout_that_has_room(
    mut failure: Diagnostic,
    product: &Product,
    catalogue: &Catalogue,
) -> Diagnostic {
    let attempt = |layout: Layout| -> Checked<()> {
        if !layout.has_parts() {
            return product.link(None, layout).map(drop);
        }
        let mut catalogue = catalogue.clone();
        catalogue.layout = layout;
        let (product, image) = Product::read_and_link(&catalogue, None, &mut Vec::new())?;
        product.ship(&image?, &Shipping::default()).map(drop)
    };
    let mut larger = Layout::ALL.into_iter().filter(|layout| *layout > product.layout);
    if let Some(layout) = larger.find(|layout| attempt(*layout).is_ok()) {
        failure.message += &format!("; `--layout {}` has room", layout.name());
    }
    failure
}
