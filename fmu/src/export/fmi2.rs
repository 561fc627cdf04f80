//! `modelDescription.xml` for FMI 2.0.
//!
//! The elements are fmi-schema's wherever it can write what the standard's schema needs. Version
//! 0.8 has no `unit` on a variable, drops an empty `dependencies`, writes an empty `Derivatives`
//! and puts the root's children out of order, so those elements are declared here.

use super::description::{ABOUT, Description, unit};
use crate::variables::{Role, Type, Variable};
use fmi_schema::fmi2::{self as schema, Causality, Initial, Variability};
use hard_xml::XmlWrite;

pub(super) fn root(model: &Description) -> impl XmlWrite {
    Root {
        fmi_version: "2.0".into(),
        model_name: model.identifier.into(),
        guid: model.guid.to_string(),
        description: ABOUT.into(),
        generation_tool: Description::tool(),
        naming: model.naming().into(),
        co_simulation: schema::CoSimulation {
            model_identifier: model.identifier.into(),
            can_handle_variable_communication_step_size: Some(true),
            can_interpolate_inputs: Some(true),
            can_not_use_memory_management_functions: Some(true),
            can_get_and_set_fmu_state: Some(true),
            can_serialize_fmu_state: Some(true),
            ..Default::default()
        },
        units: model.units(),
        log_categories: Description::log_categories(),
        experiment: model.experiment(),
        variables: ModelVariables { all: model.variables.with_references().map(scalar).collect() },
        structure: structure(model),
    }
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

/// Indices count variables from 1, as our value references do.
fn structure(model: &Description) -> ModelStructure {
    let (mut outputs, mut initial) = (Vec::new(), Vec::new());
    for (index, dependencies) in model.outputs(model.variables.with_references()) {
        outputs.push(Unknown { index, dependencies: String::new() });
        initial.push(Unknown { index, dependencies });
    }
    ModelStructure {
        outputs: (!outputs.is_empty()).then_some(Outputs { all: outputs }),
        initial: (!initial.is_empty()).then_some(InitialUnknowns { all: initial }),
    }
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
