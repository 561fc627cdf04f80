//! The one table of variables, which gives the model description, the value references and the
//! GUID.

use gault::{Error, ErrorKind, Result, Scene, Signals, quote_name};
use std::collections::BTreeSet;

/// What a variable stands for. Inputs and outputs hold their place in the world's [`Signals`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Input(usize),
    Output(usize),
    Parameter,
    /// A parameter of the instance and not of the scene: it changes no result.
    Threads,
}

/// The types that the standard has accessors for. No variable is a Boolean or a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Real,
    Integer,
    Boolean,
    String,
}

/// FMI 3 makes one array of a probe's heights, with the value reference of the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Scalar,
    /// The first of so many rows and columns.
    Grid([usize; 2]),
    InGrid,
}

/// The value reference of the time, which FMI 3 makes a variable.
pub(crate) const TIME: u32 = 0;

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub name: String,
    pub role: Role,
    pub kind: Type,
    pub shape: Shape,
    pub unit: String,
    pub description: String,
    /// The name of the body whose place it is read at, other than its own object.
    pub follows: Option<String>,
    /// Outputs have none.
    pub start: Option<f64>,
}

/// Signals, then the scene's parameters, then `threads`.
///
/// A value reference is a place in the table counted from 1, whatever the type.
pub(crate) struct Variables(Vec<Variable>);

impl Variables {
    /// `world` is the one that `scene` builds, not yet stepped.
    pub fn new(scene: &Scene, world: &gault::World) -> Result<Self> {
        let signals = Signals::of(world);
        let mut table = Vec::new();
        let (published, mut grid_end) = (scene.published(&signals)?, 0);
        for (place, &index) in published.iter().enumerate() {
            let signal = &signals[index];
            // Some heights of a grid, chosen without the others, stay scalars.
            let is_whole = |[rows, columns]: &[usize; 2]| {
                published.get(place + rows * columns - 1) == Some(&(index + rows * columns - 1))
            };
            let shape = match signal.begins_grid().filter(is_whole) {
                Some(grid) => {
                    grid_end = place + grid[0] * grid[1];
                    Shape::Grid(grid)
                }
                None if place < grid_end => Shape::InGrid,
                None => Shape::Scalar,
            };
            table.push(Variable {
                name: signal.name().into(),
                role: if signal.is_input() { Role::Input(index) } else { Role::Output(index) },
                kind: Type::Real,
                shape,
                follows: signal.follows(world).map(|name| quote_name(name).into()),
                unit: signal.unit().into(),
                description: signal.description().into(),
                start: signal.is_input().then(|| signal.get(world)).transpose()?,
            });
        }
        table.extend(scene.parameters().into_iter().map(|parameter| {
            // A seed may be too large for FMI's 32-bit integers.
            let fits = parameter.is_integer && parameter.value.abs() <= f64::from(i32::MAX);
            Variable {
                name: parameter.name,
                role: Role::Parameter,
                kind: if fits { Type::Integer } else { Type::Real },
                shape: Shape::Scalar,
                follows: None,
                unit: parameter.unit.into(),
                description: (0..).zip(parameter.choices).fold(
                    parameter.description.into(),
                    |text, (number, choice)| {
                        format!(
                            "{text}{} {number} is {choice}",
                            if number == 0 { ":" } else { "," }
                        )
                    },
                ),
                start: Some(parameter.value),
            }
        }));
        table.push(Variable {
            name: "threads".into(),
            role: Role::Threads,
            kind: Type::Integer,
            shape: Shape::Scalar,
            follows: None,
            unit: "1".into(),
            description: "Threads that share a step; results are the same for any number".into(),
            start: Some(1.0),
        });
        let mut names = BTreeSet::new();
        if let Some(Variable { name, .. }) = table.iter().find(|it| !names.insert(&it.name)) {
            return Err(Error::invalid(name, "would name two variables; rename its object"));
        }
        Ok(Self(table))
    }

    /// Each variable with its value reference.
    pub fn with_references(&self) -> impl Iterator<Item = (u32, &Variable)> {
        (1..).zip(&self.0)
    }

    /// As [`Self::with_references`], with a grid as one variable of its own name.
    pub fn with_arrays(&self) -> impl Iterator<Item = (u32, &str, &Variable)> {
        self.with_references().filter_map(|(reference, variable)| {
            let name = match variable.shape {
                Shape::Scalar => &variable.name,
                Shape::Grid(_) => variable.name.strip_suffix("[1]")?,
                Shape::InGrid => return None,
            };
            Some((reference, name, variable))
        })
    }

    /// The place in the table of the variable of type `kind` that `reference` stands for.
    pub fn place(&self, reference: u32, kind: Type) -> Result<usize> {
        let place = (reference as usize).wrapping_sub(1);
        let why = match self.0.get(place) {
            Some(variable) if variable.kind == kind => return Ok(place),
            Some(Variable { name, kind: actual, .. }) => {
                format!("is that of {name}, whose type is {actual:?} and not {kind:?}")
            }
            None => format!("is unknown; they run from 1 to {}", self.0.len()),
        };
        Err(Error::new(ErrorKind::NotFound, format!("value reference {reference} {why}")))
    }

    /// The place of `threads`.
    pub fn threads(&self) -> usize {
        self.0.len() - 1
    }
}

impl std::ops::Deref for Variables {
    type Target = [Variable];

    fn deref(&self) -> &[Variable] {
        &self.0
    }
}
