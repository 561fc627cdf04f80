//! `modelDescription.xml` for FMI 2.0.
//!
//! The elements are fmi-schema's wherever it can write what the standard's schema needs. Version
//! 0.8 has no `unit` on a variable, drops an empty `dependencies`, writes an empty `Derivatives`
//! and puts the root's children out of order, so those elements are declared here.

use super::units;
use crate::log::Category;
use crate::model::Guid;
use crate::variables::{Role, Type, Variable, Variables};
use fmi_schema::fmi2::{self as schema, Causality, Initial, Variability};
use gault::{Error, ErrorKind, Result};
use hard_xml::XmlWrite;
use std::collections::{BTreeMap, BTreeSet};

pub(super) struct Description<'a> {
    pub identifier: &'a str,
    pub guid: Guid,
    pub variables: &'a Variables,
    pub start_time: f64,
    pub duration: Option<f64>,
    pub step: f64,
}

impl Description<'_> {
    pub fn to_xml(&self) -> Result<String> {
        let xml = fmi_schema::serialize(&self.root(), false).map_err(|cause| {
            Error::new(ErrorKind::File, format!("cannot write the model description: {cause}"))
        })?;
        // One element to a line. Brackets within values are escaped, so these are all markup.
        Ok(xml.replace("><", ">\n<") + "\n")
    }

    fn root(&self) -> Root {
        let variables = self.variables;
        let units: BTreeSet<_> = variables.iter().filter_map(unit).collect();
        let categories = Category::ALL.map(|category| schema::Category {
            name: category.name().to_string_lossy().into(),
            description: Some(category.description().into()),
        });
        // Structured names are ASCII, even in quotes. Flat ones keep the names of the signals.
        let structured = variables.iter().all(|variable| variable.name.is_ascii());
        Root {
            fmi_version: "2.0".into(),
            model_name: self.identifier.into(),
            guid: self.guid.to_string(),
            description: "Deformable ground, simulated by gault".into(),
            generation_tool: format!("gault {}", gault::VERSION),
            naming: if structured { "structured" } else { "flat" }.into(),
            co_simulation: schema::CoSimulation {
                model_identifier: self.identifier.into(),
                can_handle_variable_communication_step_size: Some(true),
                can_interpolate_inputs: Some(true),
                can_not_use_memory_management_functions: Some(true),
                can_get_and_set_fmu_state: Some(true),
                can_serialize_fmu_state: Some(true),
                ..Default::default()
            },
            units: (!units.is_empty()).then(|| schema::UnitDefinitions {
                units: units.into_iter().map(units::define).collect(),
            }),
            log_categories: schema::LogCategories { categories: categories.into() },
            experiment: schema::DefaultExperiment {
                start_time: Some(self.start_time),
                stop_time: self.duration.map(|duration| self.start_time + duration),
                tolerance: None,
                step_size: Some(self.step),
            },
            variables: ModelVariables { all: variables.with_references().map(scalar).collect() },
            structure: structure(variables),
        }
    }
}

fn unit(variable: &Variable) -> Option<&'static str> {
    (variable.kind == Type::Real && !variable.unit.is_empty()).then_some(variable.unit)
}

fn scalar((reference, variable): (u32, &Variable)) -> ScalarVariable {
    let (causality, variability, initial) = match variable.role {
        Role::Input(_) => (Causality::Input, Variability::Continuous, None),
        Role::Output(_) => (Causality::Output, Variability::Continuous, Some(Initial::Calculated)),
        Role::Parameter | Role::Threads => {
            (Causality::Parameter, Variability::Fixed, Some(Initial::Exact))
        }
    };
    let is_real = variable.kind == Type::Real;
    ScalarVariable {
        name: variable.name.clone(),
        reference,
        description: variable.description.clone(),
        causality,
        variability,
        initial,
        real: is_real.then(|| Real { unit: unit(variable).map(Into::into), start: variable.start }),
        integer: (!is_real).then(|| schema::Integer {
            declared_type: None,
            start: variable.start.map(|start| start as i32),
        }),
    }
}

/// No output depends directly on an input. At the start, one may depend on the parameters that
/// belong to no body, and on those of its own body.
///
/// Indices count variables from 1, as our value references do.
fn structure(variables: &Variables) -> ModelStructure {
    let mut parameters = BTreeMap::<Option<&str>, Vec<u32>>::new();
    for (index, variable) in variables.with_references() {
        if variable.role == Role::Parameter {
            match variable.name.strip_prefix("body.") {
                // Both a body's name and its key may hold dots, so any head may be the name.
                Some(rest) => heads(rest)
                    .for_each(|head| parameters.entry(Some(head)).or_default().push(index)),
                None => parameters.entry(None).or_default().push(index),
            }
        }
    }
    let (mut outputs, mut initial) = (Vec::new(), Vec::new());
    for (index, variable) in variables.with_references() {
        if let Role::Output(_) = variable.role {
            let owners = [None, heads(&variable.name).last()];
            let knowns: BTreeSet<_> =
                owners.iter().filter_map(|owner| parameters.get(owner)).flatten().collect();
            let knowns: Vec<_> = knowns.into_iter().map(u32::to_string).collect();
            outputs.push(Unknown { index, dependencies: String::new() });
            initial.push(Unknown { index, dependencies: knowns.join(" ") });
        }
    }
    ModelStructure {
        outputs: (!outputs.is_empty()).then_some(Outputs { all: outputs }),
        initial: (!initial.is_empty()).then_some(InitialUnknowns { all: initial }),
    }
}

/// `a` and `a.b`, for `a.b.c`. The last of a signal's is its object's name.
fn heads(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('.').map(|(end, _)| &name[..end])
}

#[derive(XmlWrite)]
#[xml(tag = "fmiModelDescription")]
struct Root {
    #[xml(attr = "fmiVersion")]
    fmi_version: String,
    #[xml(attr = "modelName")]
    model_name: String,
    #[xml(attr = "guid")]
    guid: String,
    #[xml(attr = "description")]
    description: String,
    #[xml(attr = "generationTool")]
    generation_tool: String,
    #[xml(attr = "variableNamingConvention")]
    naming: String,
    #[xml(child = "CoSimulation")]
    co_simulation: schema::CoSimulation,
    #[xml(child = "UnitDefinitions")]
    units: Option<schema::UnitDefinitions>,
    #[xml(child = "LogCategories")]
    log_categories: schema::LogCategories,
    #[xml(child = "DefaultExperiment")]
    experiment: schema::DefaultExperiment,
    #[xml(child = "ModelVariables")]
    variables: ModelVariables,
    #[xml(child = "ModelStructure")]
    structure: ModelStructure,
}

#[derive(XmlWrite)]
#[xml(tag = "ModelVariables")]
struct ModelVariables {
    #[xml(child = "ScalarVariable")]
    all: Vec<ScalarVariable>,
}

#[derive(XmlWrite)]
#[xml(tag = "ScalarVariable")]
struct ScalarVariable {
    #[xml(attr = "name")]
    name: String,
    #[xml(attr = "valueReference")]
    reference: u32,
    #[xml(attr = "description")]
    description: String,
    #[xml(attr = "causality")]
    causality: Causality,
    #[xml(attr = "variability")]
    variability: Variability,
    #[xml(attr = "initial")]
    initial: Option<Initial>,
    #[xml(child = "Real")]
    real: Option<Real>,
    #[xml(child = "Integer")]
    integer: Option<schema::Integer>,
}

#[derive(XmlWrite)]
#[xml(tag = "Real")]
struct Real {
    #[xml(attr = "unit")]
    unit: Option<String>,
    #[xml(attr = "start")]
    start: Option<f64>,
}

#[derive(XmlWrite)]
#[xml(tag = "ModelStructure")]
struct ModelStructure {
    #[xml(child = "Outputs")]
    outputs: Option<Outputs>,
    #[xml(child = "InitialUnknowns")]
    initial: Option<InitialUnknowns>,
}

#[derive(XmlWrite)]
#[xml(tag = "Outputs")]
struct Outputs {
    #[xml(child = "Unknown")]
    all: Vec<Unknown>,
}

#[derive(XmlWrite)]
#[xml(tag = "InitialUnknowns")]
struct InitialUnknowns {
    #[xml(child = "Unknown")]
    all: Vec<Unknown>,
}

#[derive(XmlWrite)]
#[xml(tag = "Unknown")]
struct Unknown {
    #[xml(attr = "index")]
    index: u32,
    #[xml(attr = "dependencies")]
    dependencies: String,
}
