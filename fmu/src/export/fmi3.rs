//! `modelDescription.xml` for FMI 3.0. Its units, log categories and default experiment are written
//! as in 2.0.

use super::description::{ABOUT, Description, unit};
use crate::variables::{Role, Shape, TIME, Type};
use fmi_schema::fmi2 as schema;
use hard_xml::XmlWrite;

pub(super) fn root(model: &Description) -> impl XmlWrite {
    let outputs =
        model.outputs(model.variables.with_arrays().map(|(reference, _, it)| (reference, it)));
    let output =
        |&(reference, _): &(u32, String)| Output { reference, dependencies: String::new() };
    // A path decides where its body is at the start time.
    let initial = |(reference, knowns)| InitialUnknown {
        reference,
        dependencies: format!("{TIME} {knowns}").trim_end().into(),
    };
    Root {
        fmi_version: "3.0".into(),
        model_name: model.identifier.into(),
        token: model.guid.to_string(),
        description: ABOUT.into(),
        generation_tool: Description::tool(),
        naming: model.naming().into(),
        co_simulation: CoSimulation {
            identifier: model.identifier.into(),
            has_states: true,
            serializes: true,
            takes_any_step: true,
        },
        units: model.units(),
        log_categories: Description::log_categories(),
        experiment: model.experiment(),
        variables: variables(model),
        structure: ModelStructure {
            outputs: outputs.iter().map(output).collect(),
            initial: outputs.into_iter().map(initial).collect(),
        },
    }
}

fn variables(model: &Description) -> ModelVariables {
    let time = Float64 {
        name: "time".into(),
        reference: TIME,
        description: "Where the last step ended".into(),
        causality: "independent".into(),
        variability: "continuous".into(),
        unit: Some("s".into()),
        start: None,
        dimensions: Vec::new(),
    };
    let mut all = ModelVariables { floats: vec![time], integers: Vec::new() };
    for (reference, name, variable) in model.variables.with_arrays() {
        let [causality, variability] = match variable.role {
            Role::Input(_) => ["input", "continuous"],
            Role::Output(_) => ["output", "continuous"],
            Role::Parameter | Role::Threads => ["parameter", "fixed"],
        }
        .map(String::from);
        let (name, description) = (name.into(), variable.description.clone());
        if variable.kind == Type::Integer {
            let start = variable.start.map(|start| start as i32);
            all.integers.push(Int32 {
                name,
                reference,
                description,
                causality,
                variability,
                start,
            });
            continue;
        }
        all.floats.push(Float64 {
            name,
            reference,
            description,
            causality,
            variability,
            unit: unit(variable).map(Into::into),
            start: variable.start,
            dimensions: match variable.shape {
                Shape::Grid(sizes) => sizes.map(|start| Dimension { start }).into(),
                _ => Vec::new(),
            },
        });
    }
    all
}

#[derive(XmlWrite)]
#[xml(tag = "fmiModelDescription")]
struct Root {
    #[xml(attr = "fmiVersion")]
    fmi_version: String,
    #[xml(attr = "modelName")]
    model_name: String,
    #[xml(attr = "instantiationToken")]
    token: String,
    #[xml(attr = "description")]
    description: String,
    #[xml(attr = "generationTool")]
    generation_tool: String,
    #[xml(attr = "variableNamingConvention")]
    naming: String,
    #[xml(child = "CoSimulation")]
    co_simulation: CoSimulation,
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
#[xml(tag = "CoSimulation")]
struct CoSimulation {
    #[xml(attr = "modelIdentifier")]
    identifier: String,
    #[xml(attr = "canGetAndSetFMUState")]
    has_states: bool,
    #[xml(attr = "canSerializeFMUState")]
    serializes: bool,
    #[xml(attr = "canHandleVariableCommunicationStepSize")]
    takes_any_step: bool,
}

#[derive(XmlWrite)]
#[xml(tag = "ModelVariables")]
struct ModelVariables {
    #[xml(child = "Float64")]
    floats: Vec<Float64>,
    #[xml(child = "Int32")]
    integers: Vec<Int32>,
}

#[derive(XmlWrite)]
#[xml(tag = "Float64")]
struct Float64 {
    #[xml(attr = "name")]
    name: String,
    #[xml(attr = "valueReference")]
    reference: u32,
    #[xml(attr = "description")]
    description: String,
    #[xml(attr = "causality")]
    causality: String,
    #[xml(attr = "variability")]
    variability: String,
    #[xml(attr = "unit")]
    unit: Option<String>,
    #[xml(attr = "start")]
    start: Option<f64>,
    #[xml(child = "Dimension")]
    dimensions: Vec<Dimension>,
}

#[derive(XmlWrite)]
#[xml(tag = "Int32")]
struct Int32 {
    #[xml(attr = "name")]
    name: String,
    #[xml(attr = "valueReference")]
    reference: u32,
    #[xml(attr = "description")]
    description: String,
    #[xml(attr = "causality")]
    causality: String,
    #[xml(attr = "variability")]
    variability: String,
    #[xml(attr = "start")]
    start: Option<i32>,
}

#[derive(XmlWrite)]
#[xml(tag = "Dimension")]
struct Dimension {
    #[xml(attr = "start")]
    start: usize,
}

#[derive(XmlWrite)]
#[xml(tag = "ModelStructure")]
struct ModelStructure {
    #[xml(child = "Output")]
    outputs: Vec<Output>,
    #[xml(child = "InitialUnknown")]
    initial: Vec<InitialUnknown>,
}

#[derive(XmlWrite)]
#[xml(tag = "Output")]
struct Output {
    #[xml(attr = "valueReference")]
    reference: u32,
    #[xml(attr = "dependencies")]
    dependencies: String,
}

#[derive(XmlWrite)]
#[xml(tag = "InitialUnknown")]
struct InitialUnknown {
    #[xml(attr = "valueReference")]
    reference: u32,
    #[xml(attr = "dependencies")]
    dependencies: String,
}
