//! What a model description says, in either version of the standard.

use super::{Standard, fmi2, fmi3, units};
use crate::log::Category;
use crate::model::Guid;
use crate::variables::{Role, Type, Variable, Variables};
use fmi_schema::fmi2 as schema;
use gault::{Error, ErrorKind, Result};
use std::collections::{BTreeMap, BTreeSet};

pub(super) const ABOUT: &str = "Deformable ground, simulated by gault";

pub(super) struct Description<'a> {
    pub standard: Standard,
    pub identifier: &'a str,
    pub guid: Guid,
    pub variables: &'a Variables,
    pub start_time: f64,
    pub duration: Option<f64>,
    pub step: f64,
}

impl Description<'_> {
    pub fn to_xml(&self) -> Result<String> {
        let xml = match self.standard {
            Standard::Fmi2 => fmi_schema::serialize(&fmi2::root(self), false),
            Standard::Fmi3 => fmi_schema::serialize(&fmi3::root(self), false),
        };
        let xml = xml.map_err(|cause| {
            Error::new(ErrorKind::File, format!("cannot write the model description: {cause}"))
        })?;
        // One element to a line. Brackets within values are escaped, so these are all markup.
        Ok(xml.replace("><", ">\n<") + "\n")
    }

    pub fn tool() -> String {
        format!("gault {}", gault::VERSION)
    }

    /// Structured names are ASCII, even in quotes. Flat ones keep the names of the signals.
    pub fn naming(&self) -> &'static str {
        if self.variables.iter().all(|variable| variable.name.is_ascii()) {
            "structured"
        } else {
            "flat"
        }
    }

    pub fn units(&self) -> Option<schema::UnitDefinitions> {
        let of_time = (self.standard == Standard::Fmi3).then_some("s");
        let units: BTreeSet<_> = self.variables.iter().filter_map(unit).chain(of_time).collect();
        (!units.is_empty()).then(|| schema::UnitDefinitions {
            units: units.into_iter().map(units::define).collect(),
        })
    }

    pub fn log_categories() -> schema::LogCategories {
        let categories = Category::ALL.map(|category| schema::Category {
            name: category.name().to_string_lossy().into(),
            description: Some(category.description().into()),
        });
        schema::LogCategories { categories: categories.into() }
    }

    pub fn experiment(&self) -> schema::DefaultExperiment {
        schema::DefaultExperiment {
            start_time: Some(self.start_time),
            stop_time: self.duration.map(|duration| self.start_time + duration),
            tolerance: None,
            step_size: Some(self.step),
        }
    }

    /// The outputs among `variables`, each with the list of what it may depend on at the start:
    /// the parameters that belong to no body, and those of its own. None depends directly on an input.
    pub fn outputs<'a>(
        &self,
        variables: impl Iterator<Item = (u32, &'a Variable)>,
    ) -> Vec<(u32, String)> {
        let mut parameters = BTreeMap::<Option<&str>, Vec<u32>>::new();
        for (index, variable) in self.variables.with_references() {
            if variable.role == Role::Parameter {
                match variable.name.strip_prefix("body.") {
                    // Both a body's name and its key may hold dots, so any head may be the name.
                    Some(rest) => heads(rest)
                        .for_each(|head| parameters.entry(Some(head)).or_default().push(index)),
                    None => parameters.entry(None).or_default().push(index),
                }
            }
        }
        let with_knowns = |(index, variable): (u32, &Variable)| {
            let owners = [None, heads(&variable.name).last(), variable.follows.as_deref()];
            let knowns: BTreeSet<_> =
                owners.iter().filter_map(|owner| parameters.get(owner)).flatten().collect();
            (index, knowns.into_iter().map(u32::to_string).collect::<Vec<_>>().join(" "))
        };
        variables.filter(|(_, it)| matches!(it.role, Role::Output(_))).map(with_knowns).collect()
    }
}

pub(super) fn unit(variable: &Variable) -> Option<&str> {
    (variable.kind == Type::Real && !variable.unit.is_empty()).then_some(&variable.unit)
}

/// `a` and `a.b`, for `a.b.c`. The last of a signal's is its object's name.
fn heads(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('.').map(|(end, _)| &name[..end])
}
