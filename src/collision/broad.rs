//! Sweep and prune.

use crate::math::Bounds;
use std::ops::ControlFlow;

/// Shares of the step that are looked ahead in turn, while contacts are too many. Small things that
/// fly together are all within a step of each other.
pub(crate) const FORESIGHT: [f64; 4] = [1.0, 0.25, 0.06, 0.0];

/// Calls `found` with each two of `items` whose bounds overlap, until it breaks. Sorts `items`.
pub(crate) fn overlapping_pairs<T: Ord, B>(
    items: &mut [(Bounds, T)],
    mut found: impl FnMut(&T, &T) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let axis = widest_axis(items);
    items.sort_unstable_by(|a, b| {
        a.0.min[axis].total_cmp(&b.0.min[axis]).then_with(|| a.1.cmp(&b.1))
    });
    for (index, (bounds, item)) in items.iter().enumerate() {
        let reached =
            items[index + 1..].iter().take_while(|other| other.0.min[axis] <= bounds.max[axis]);
        for (_, other) in reached.filter(|other| other.0.overlaps(bounds)) {
            found(item.min(other), item.max(other))?;
        }
    }
    ControlFlow::Continue(())
}

/// The axis along which the centres are most spread.
fn widest_axis<T>(items: &[(Bounds, T)]) -> usize {
    let centres = || items.iter().map(|(bounds, _)| bounds.min + bounds.max);
    let mean = centres().sum::<crate::math::Vec3>() / items.len().max(1) as f64;
    centres().map(|centre| (centre - mean).abs()).sum::<crate::math::Vec3>().imax()
}
