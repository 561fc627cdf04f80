//! `documentation/index.html`: how to use this FMU, and its variables.

use super::Standard;
use super::description::Description;
use crate::variables::{Role, Shape, Variable};
use hard_xml::utils::xml_escape;

pub(super) fn write(model: &Description) -> String {
    let mut sections = String::new();
    for heading in ["Inputs", "Outputs", "Parameters"] {
        let rows: String = (model.variables.with_arrays())
            .filter(|(_, _, variable)| section(variable) == heading)
            .map(|(reference, name, variable)| row(model.standard, reference, name, variable))
            .collect();
        if !rows.is_empty() {
            sections += &format!(
                "<h2>{heading}</h2>\n<table>\n<tr><th>Name</th><th>Reference</th><th>Unit</th>\
                 <th>Start</th><th>Meaning</th></tr>\n{rows}</table>\n"
            );
        }
    }
    // Users' text comes last, so that none of it is taken for a blank to fill.
    include_str!("page.html")
        .replace("{identifier}", model.identifier)
        .replace("{standard}", model.standard.number())
        .replace("{tool}", &Description::tool())
        .replace("{step}", &model.step.to_string())
        .replace("{sections}", &sections)
}

fn section(variable: &Variable) -> &'static str {
    match variable.role {
        Role::Input(_) => "Inputs",
        Role::Output(_) => "Outputs",
        Role::Parameter | Role::Threads => "Parameters",
    }
}

fn row(standard: Standard, reference: u32, name: &str, variable: &Variable) -> String {
    let (mut name, mut meaning) = (name.to_owned(), variable.description.clone());
    if let Shape::Grid([rows, columns]) = variable.shape {
        meaning += &format!(": {rows} rows of {columns}");
        if standard == Standard::Fmi2 {
            name += &format!("[1] to [{}]", rows * columns);
        }
    }
    let start = variable.start.map(|start| format!("{start:?}")).unwrap_or_default();
    let cells =
        [&name, &reference.to_string(), &variable.unit, start.trim_end_matches(".0"), &meaning];
    format!("<tr>{}</tr>\n", cells.map(|text| format!("<td>{}</td>", xml_escape(text))).concat())
}
