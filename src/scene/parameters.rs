//! The numbers of a scene that a host may change before it builds a world.

use super::body::Body;
use super::definitions::Definitions;
use super::key::Key;
use super::tool::Tool;
use crate::friction::FrictionSolver;
use crate::rigid::{BondDef, Motion};
use crate::soil::SoilDef;
use crate::solver::SolverDef;

/// A number of a scene that can be set before a world is built.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its key in the scene, such as `soil.'dirt-1'.cohesion` or `body.box.position[3]`.
    pub name: String,
    /// What it is now.
    pub value: f64,
    /// Whether it takes only whole numbers.
    pub is_integer: bool,
    /// In Modelica's notation: `m`, `kg`, `kg/m3`, `Pa`, `deg`, or `1`.
    pub unit: &'static str,
    /// What it means, in a line.
    pub description: &'static str,
    /// If it picks one of some words, those, for the values from 0. Otherwise none.
    pub choices: &'static [&'static str],
}

/// A key, its value, its unit and its meaning.
type Row<'a> = (&'a str, f64, &'static str, &'static str);

/// Adds the parameters of one table to a list.
struct Lister<'a> {
    list: &'a mut Vec<Parameter>,
    table: String,
}

pub(super) fn list(definitions: &Definitions) -> Vec<Parameter> {
    let list = &mut Vec::new();
    let seed = definitions.simulation.seed as f64;
    Lister { list, table: "simulation".into() }.integer("seed", seed, "Seed of random numbers");
    Lister { list, table: "simulation.solver".into() }.solver(&definitions.simulation.solver);
    for (name, soil) in &definitions.soils {
        if definitions.soils_in_use().any(|used| used == name) {
            Lister { list, table: Key::object("soil", name).to_string() }.soil(soil);
        }
    }
    for (name, body) in definitions.bodies.iter().filter(|(name, _)| !name.is_empty()) {
        Lister { list, table: Key::object("body", name).to_string() }.body(body);
    }
    for (name, bond) in definitions.bonds.iter().filter(|(name, _)| !name.is_empty()) {
        Lister { list, table: Key::object("bond", name).to_string() }.bond(&bond.def);
    }
    for (name, rock) in definitions.rocks.iter().filter(|(name, _)| !name.is_empty()) {
        let table = Key::object("rock", name).to_string();
        Lister { list, table: table.clone() }.reals([
            ("density", rock.def.density, "kg/m3", "Density of the rock"),
            ("friction", rock.def.friction, "1", "Coefficient of friction of its joints"),
        ]);
        rock.bond
            .iter()
            .for_each(|bond| Lister { list, table: format!("{table}.bond") }.bond(bond));
    }
    std::mem::take(list)
}

impl Lister<'_> {
    fn solver(&mut self, def: &SolverDef) {
        let methods = &["auto", "direct", "split", "iterative", "nodal", "exact"];
        self.choice("method", def.method as u32, methods, "How constraints are solved");
        self.choice(
            "friction_solver",
            def.friction_solver as u32,
            &FrictionSolver::NAMES,
            "Solver of the exact method",
        );
        self.choice(
            "stepper",
            def.stepper as u32,
            &["spook", "moreau_jean", "schatzman_paoli"],
            "Time-stepping scheme",
        );
        self.reals([
            ("theta", def.theta, "1", "Of the Moreau-Jean scheme"),
            ("tolerance", def.tolerance, "1", "Of the exact method"),
        ]);
    }

    fn bond(&mut self, def: &BondDef) {
        self.reals([
            ("tensile_strength", def.tensile_strength, "Pa", "Strength of the bond in tension"),
            ("cohesion", def.cohesion, "Pa", "Its shear strength under no normal stress"),
            ("fracture_energy", def.fracture_energy, "1", "The work that breaks it, in J/m2"),
        ]);
    }

    fn choice(
        &mut self,
        key: &str,
        value: u32,
        choices: &'static [&'static str],
        about: &'static str,
    ) {
        self.integer(key, value.into(), about);
        self.list.last_mut().into_iter().for_each(|added| added.choices = choices);
    }

    #[rustfmt::skip]
    fn soil(&mut self, soil: &SoilDef) {
        let particle = &soil.particle;
        self.reals([
            ("density", soil.density, "kg/m3", "Bulk density in the bank"),
            ("friction_angle_deg", soil.friction_angle_deg, "deg", "Angle of internal friction"),
            ("cohesion", soil.cohesion, "Pa", "Shear strength under no normal stress"),
            ("dilatancy_angle_deg", soil.dilatancy_angle_deg, "deg", "Angle of dilatancy"),
            ("youngs_modulus", soil.youngs_modulus, "Pa", "Bulk stiffness"),
            ("poissons_ratio", soil.poissons_ratio, "1", "Bulk Poisson's ratio"),
            ("swell_factor", soil.swell_factor, "1", "Loose volume over bank volume"),
            ("compression_index", soil.compression_index, "1", "Void ratio lost per ln(stress)"),
            ("consolidation_stress", soil.consolidation_stress, "Pa", "Stress beyond which it compacts"),
            ("max_density_ratio", soil.max_density_ratio, "1", "Greatest density over that in the bank"),
            ("stiffening", soil.stiffening, "1", "How much compaction stiffens it"),
            ("stiffening_exponent", soil.stiffening_exponent, "1", "The power of compaction in that"),
            ("friction_gain_deg", soil.friction_gain_deg, "deg", "Friction angle gained per density ratio"),
            ("grain_size", soil.grain_size, "m", "Width of its grains, where they are coarse"),
        ]);
        self.optional("repose_angle_deg", soil.repose_angle_deg, "deg", "Steepest loose slope");
        if let Some(bekker) = &soil.bekker {
            self.reals([
                ("bekker.n", bekker.n, "1", "Exponent of sinkage"),
                ("bekker.kc", bekker.kc, "1", "Cohesive modulus of sinkage, in N/m^(n+1)"),
                ("bekker.kphi", bekker.kphi, "1", "Frictional modulus of sinkage, in N/m^(n+2)"),
                ("bekker.shear_modulus", bekker.shear_modulus, "m", "Slip that mobilises shear"),
            ]);
        }
        if let Some(cap) = &soil.cap {
            self.reals([
                ("cap.compression", cap.compression, "Pa", "Sum of normal stresses at which it compacts"),
                ("cap.ratio", cap.ratio, "1", "The compression cap's length over its height"),
                ("cap.max_compaction", cap.max_compaction, "1", "The greatest share of volume lost"),
                ("cap.hardening_rate", cap.hardening_rate, "1/Pa", "How fast compaction nears that"),
            ]);
            self.optional("cap.tension", cap.tension, "Pa", "Sum of normal stresses at which it tears");
        }
        self.reals([
            ("particle.density", particle.density, "kg/m3", "Density of free particles"),
            ("particle.friction", particle.friction, "1", "Friction between particles"),
            ("particle.rolling_resistance", particle.rolling_resistance, "1", "Rolling resistance of particles"),
            ("particle.cohesion", particle.cohesion, "Pa", "Cohesion between particles"),
            ("particle.youngs_modulus", particle.youngs_modulus, "Pa", "Stiffness of particles"),
            ("particle.poissons_ratio", particle.poissons_ratio, "1", "Poisson's ratio of particles"),
        ]);
    }

    fn body(&mut self, Body { def, tool, .. }: &Body) {
        if matches!(def.motion, Motion::Dynamic | Motion::Coupled) {
            self.optional("mass", def.mass, "kg", "Mass of the body");
            self.optional("density", def.density, "kg/m3", "Density of the body's shapes");
        }
        self.reals([
            ("friction", def.friction, "1", "Coefficient of friction"),
            ("restitution", def.restitution, "1", "Speed of a rebound over that of the impact"),
        ]);
        if def.path.is_empty() {
            self.vector("position", def.position, "m", "Where the body starts");
            self.vector("rotation_deg", def.rotation_deg, "deg", "Starting roll, pitch and yaw");
        }
        if let Some(tool) = tool {
            self.tool(tool);
        }
    }

    fn tool(&mut self, tool: &Tool) {
        self.reals([("tool.adhesion", tool.adhesion, "Pa", "Adhesion between face and soil")]);
        let Some(teeth) = &tool.teeth else { return };
        self.integer("tool.teeth.count", teeth.count.into(), "Teeth along the cutting edge");
        self.reals([
            ("tool.teeth.length", teeth.length, "m", "Length of a tooth"),
            ("tool.teeth.root_radius", teeth.root_radius, "m", "Radius of a tooth at its root"),
            ("tool.teeth.tip_radius", teeth.tip_radius, "m", "Radius of a tooth at its tip"),
            ("tool.teeth.scale", teeth.scale, "1", "Factor on penetration resistance"),
        ]);
    }

    /// A number that follows from others unless it is given is a parameter only if it is given.
    fn optional(&mut self, key: &str, value: Option<f64>, unit: &'static str, about: &'static str) {
        self.reals(value.map(|value| (key, value, unit, about)));
    }

    fn vector(&mut self, key: &str, parts: [f64; 3], unit: &'static str, about: &'static str) {
        for (number, value) in (1..).zip(parts) {
            self.add((&format!("{key}[{number}]"), value, unit, about), false);
        }
    }

    fn integer(&mut self, key: &str, value: f64, about: &'static str) {
        self.add((key, value, "1", about), true);
    }

    fn reals<'a>(&mut self, rows: impl IntoIterator<Item = Row<'a>>) {
        rows.into_iter().for_each(|row| self.add(row, false));
    }

    fn add(&mut self, (key, value, unit, description): Row<'_>, is_integer: bool) {
        let name = format!("{}.{key}", self.table);
        self.list.push(Parameter { name, value, is_integer, unit, description, choices: &[] });
    }
}
