//! The signals over time: a chart for each quantity.

use super::canvas::{
    self, Area, Axis, COLORS, Drawn, FAINT_INK, MARGINS, bounds, font, padded, px,
};
use super::history::{History, Trace};
use crate::failure::Result;
use std::path::Path;

const PANEL: [u32; 2] = [800, 300];
const LEGEND_WIDTH: u32 = 150;
const HEADING: u32 = 76;

/// The signals of all objects for one quantity, such as `force`.
struct Group<'a> {
    quantity: &'a str,
    traces: Vec<&'a Trace>,
}

pub fn draw_signals(history: &History, path: &Path) -> Result<()> {
    let (mut drawn, mut steady): (Vec<_>, Vec<_>) = (group(&history.traces).into_iter())
        .partition(|group| group.traces.iter().any(|trace| swing(trace) > 0.0));
    if drawn.is_empty() {
        std::mem::swap(&mut drawn, &mut steady);
    }
    let columns = drawn.len().clamp(1, 2);
    let rows = drawn.len().div_ceil(columns);
    canvas::paint(path, [PANEL[0] * columns as u32, HEADING + PANEL[1] * rows as u32], |area| {
        let (heading, body) = area.split_vertically(px(HEADING));
        canvas::write(&heading, "Signals over time", [MARGINS[0], 16], &font(28))?;
        if !steady.is_empty() {
            let names: Vec<_> = steady.iter().map(|group| group.quantity).collect();
            let note = format!("Constant, and not drawn: {}", names.join(", "));
            canvas::write(&heading, &note, [MARGINS[0], 50], &font(16).color(&FAINT_INK))?;
        }
        let panels = body.split_evenly((rows, columns));
        panels
            .iter()
            .zip(drawn)
            .try_for_each(|(panel, group)| draw_group(panel, group, history.times))
    })
}

fn group(traces: &[Trace]) -> Vec<Group<'_>> {
    let mut groups: Vec<Group> = Vec::new();
    for trace in traces {
        let [_, quantity, _] = parts(&trace.name);
        // A body's position is in metres and a hinge's in radians.
        let is_like =
            |group: &&mut Group| group.quantity == quantity && group.traces[0].unit == trace.unit;
        match groups.iter_mut().find(is_like) {
            Some(group) => group.traces.push(trace),
            None => groups.push(Group { quantity, traces: vec![trace] }),
        }
    }
    groups
}

/// `blade`, `force` and `[1]`, for `blade.force[1]`.
fn parts(name: &str) -> [&str; 3] {
    let (object, rest) = name.rsplit_once('.').unwrap_or(("", name));
    let (quantity, index) = rest.split_at(rest.find('[').unwrap_or(rest.len()));
    [object.trim_matches('\''), quantity, index]
}

/// From its least value to its greatest; zero if that is only rounding.
fn swing(trace: &Trace) -> f64 {
    let [low, high] = bounds(trace.points().map(|(_, value)| value));
    if high - low > 1e-9 * low.abs().max(1.0) { high - low } else { 0.0 }
}

fn draw_group(area: &Area, Group { quantity, mut traces }: Group, times: [f64; 2]) -> Drawn {
    let mut title = quantity.replace('_', " ");
    if traces.len() > COLORS.len() {
        title += &format!(": the {} of {} that change most", COLORS.len(), traces.len());
        let mut ranked: Vec<_> = traces.iter().map(|&trace| (swing(trace), trace)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        traces = ranked.into_iter().take(COLORS.len()).map(|(_, trace)| trace).collect();
        traces.sort_by_key(|trace| &trace.name);
    }
    let values = bounds(traces.iter().flat_map(|trace| trace.points()).map(|(_, value)| value));
    let least = if values[0] == values[1] { 1.0 } else { 1e-6 * values[0].abs().max(1e-3) };
    let unit = match traces[0].unit.as_str() {
        "1" => String::new(),
        unit => unit.replace('.', "·"),
    };
    let has_length = times[1] - times[0] > 1e-9 * times[0].abs().max(1.0);
    let times = if has_length { times[0]..times[1] } else { padded(times, 1.0) };

    let (plot, side) = area.split_horizontally(px(PANEL[0] - LEGEND_WIDTH));
    let mut chart =
        canvas::chart(&plot, &title, Axis("time (s)", times), Axis(&unit, padded(values, least)))?;
    let mut entries = Vec::new();
    for (trace, color) in traces.iter().zip(COLORS) {
        canvas::line(&mut chart, trace.points(), color)?;
        entries.push((label(&trace.name), color));
    }
    canvas::legend(&side, [0, MARGINS[1]], &entries)
}

fn label(name: &str) -> String {
    const LONGEST: usize = 12;
    let [object, _, index] = parts(name);
    let letters: Vec<_> = object.chars().collect();
    if letters.len() <= LONGEST {
        return format!("{object} {index}");
    }
    // Names that differ often do so at the end.
    let [head, tail] = [&letters[..6], &letters[letters.len() - 5..]].map(String::from_iter);
    format!("{head}…{tail} {index}")
}
