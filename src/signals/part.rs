//! The signals of drivelines and hydraulics.

use super::{Signals, Source};
use crate::error::Result;
use crate::id::PartId;
use crate::world::World;

pub(super) fn publish(table: &mut Signals, world: &World, part: PartId) -> Result<()> {
    let (name, def) = (world.part_name(part)?, world.part_def(part)?);
    if name.is_empty() {
        return Ok(());
    }
    let outputs = def.outputs().zip((0..).map(Some));
    for ((quantity, unit, about), output) in
        def.input().map(|input| (input, None)).into_iter().chain(outputs)
    {
        table.add(name, (quantity, 1, unit, about), Source::Part(part, output));
    }
    Ok(())
}
