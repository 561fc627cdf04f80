//! Comparisons with outside truth. With `GAULT_EVIDENCE` naming a folder, each is also written
//! there as a line of tab-separated fields, and `make validate` makes its page from those.

use std::fmt::Display;
use std::io::Write;

/// What a group of values is held to.
#[derive(Clone, Copy)]
pub struct Truth {
    /// The heading that its rows stand under.
    pub topic: &'static str,
    /// Whose closed form, measurement or program it is.
    pub source: &'static str,
}

/// How near ours must come.
#[derive(Clone, Copy, Debug)]
pub enum Within {
    /// Of the reference.
    Share(f64),
    /// In the values' unit.
    Margin(f64),
    /// The least and the greatest of ours over the reference.
    Ratios(f64, f64),
    /// It is only shown.
    Any,
}

/// How a curve is drawn.
#[derive(Clone, Copy, Debug)]
pub enum Drawn {
    Ours,
    Reference,
}

pub const fn multibody(source: &'static str) -> Truth {
    Truth { topic: "Bodies and machines", source }
}

pub const fn terrain(source: &'static str) -> Truth {
    Truth { topic: "Terrain", source }
}

pub const fn solid(source: &'static str) -> Truth {
    Truth { topic: "The solid", source }
}

pub const fn traction(source: &'static str) -> Truth {
    Truth { topic: "Wheels and tracks", source }
}

pub const CLOSED_FORMS: &str = "closed forms";

impl Truth {
    /// Returns whether ours is near enough. A case that is missed stays on the page, and of those
    /// that share a name, the worst.
    pub fn report(
        self,
        case: impl Display,
        [ours, reference]: [f64; 2],
        unit: &str,
        within: Within,
    ) -> bool {
        let (holds, bounds) = match within {
            Within::Share(most) => {
                ((ours - reference).abs() <= most * reference.abs(), format!("share {most}"))
            }
            Within::Margin(most) => ((ours - reference).abs() <= most, format!("margin {most}")),
            Within::Ratios(least, most) => {
                ((least..=most).contains(&(ours / reference)), format!("ratios {least} {most}"))
            }
            Within::Any => (true, "any".into()),
        };
        let Self { topic, source } = self;
        println!("{case}: {ours:.5} for {reference:.5} {unit}, {bounds}: {holds}");
        write(&format!(
            "row\t{topic}\t{source}\t{case}\t{reference}\t{ours}\t{unit}\t{bounds}\t{holds}"
        ));
        holds
    }

    /// As [`Self::report`], and the test fails if it is missed.
    #[track_caller]
    pub fn require(self, case: impl Display, values: [f64; 2], unit: &str, within: Within) {
        let [ours, reference] = values;
        assert!(
            self.report(&case, values, unit, within),
            "{case}: {ours} {unit} is not within {within:?} of {reference}"
        );
    }

    /// Adds a curve to the plot of that title and those axes. Curves of one label share a colour.
    pub fn plot(
        self,
        [title, x_axis, y_axis]: [&str; 3],
        label: impl Display,
        drawn: Drawn,
        points: impl IntoIterator<Item = [f64; 2]>,
    ) {
        let points: Vec<_> = points.into_iter().map(|[x, y]| format!("{x},{y}")).collect();
        let (topic, points) = (self.topic, points.join(" "));
        write(&format!(
            "curve\t{topic}\t{title}\t{x_axis}\t{y_axis}\t{label}\t{drawn:?}\t{points}"
        ));
    }
}

/// To a file for each test, so that their order does not depend on which ends first.
fn write(line: &str) {
    let Some(folder) = std::env::var_os("GAULT_EVIDENCE") else { return };
    let test = std::thread::current().name().unwrap_or("test").replace("::", "-");
    let path =
        std::path::Path::new(&folder).join(format!("{}-{test}.tsv", env!("CARGO_CRATE_NAME")));
    let mut file = std::fs::File::options().create(true).append(true).open(path).unwrap();
    writeln!(file, "{line}").unwrap();
}
