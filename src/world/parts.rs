//! Adding, commanding and reading the parts of drivelines and hydraulic circuits.

use super::{World, register};
use crate::error::{Error, ErrorKind, Result, suggestion};
use crate::id::{JointId, Key, PartId};
use crate::power::{End, Part, PartDef, Sort};
use crate::rigid::JointType;

impl World {
    /// Adds a part, after the shafts, lines and joints that it names. One with an empty `name`
    /// publishes no signals.
    pub fn add_part(&mut self, name: &str, def: &PartDef) -> Result<PartId> {
        if !name.is_empty() {
            self.state.names.check_new(name)?;
        }
        let ends = self.connect(def)?;
        Part::validate(def)?;
        let state = &mut self.state;
        let part = Part::new(name, def, ends, state.time);
        let key = register::<PartId, _>(&mut state.power.parts, &mut state.names, name, part)?;
        state.power.install(key, &state.joints);
        state.wake_all();
        Ok(self.id(key))
    }

    /// What each of the ports of `def` leads to.
    fn connect(&self, def: &PartDef) -> Result<Vec<End>> {
        let (ports, mut ends) = (def.ports(), Vec::new());
        for port in &ports {
            let end = port.name.map_or(Ok(End::Open), |name| self.find_end(name, port.sort));
            let end = end.map_err(|error| error.within(&port.key))?;
            if let Some(twin) = ends.iter().position(|&other| other == end && end != End::Open) {
                let why = format!("names the same as {}; they must differ", ports[twin].key);
                return Err(Error::invalid(&port.key, why));
            }
            ends.push(end);
        }
        Ok(ends)
    }

    fn find_end(&self, name: &str, sort: Sort) -> Result<End> {
        let state = &self.state;
        let joint = state.names.find::<JointId>(name).ok().map(End::Joint);
        let part = state.names.find::<PartId>(name).ok().map(|key| &state.power.parts[key]);
        if let Some(end) = joint.or(part.map(Part::own)).filter(|&end| self.suits(end, sort)) {
            return Ok(end);
        }
        let wanted = match sort {
            Sort::Turning => "a shaft or a hinge",
            Sort::Geared => "a shaft or a hinge, or a prismatic joint",
            Sort::Oil => "a line or a tank",
            Sort::Stroke => "a prismatic, cylindrical or distance joint with limits",
        };
        let why = match (joint, part) {
            _ if name.is_empty() => format!("is missing; it must name {wanted}"),
            (Some(_), _) => format!("is the joint {name:?}; it must be {wanted}"),
            (_, Some(part)) => format!("is the {} {name:?}; it must be {wanted}", part.def.noun()),
            _ => {
                let joints = state.joints.iter().map(|(key, joint)| (End::Joint(key), &joint.name));
                let all =
                    joints.chain(state.power.parts.values().map(|part| (part.own(), &part.name)));
                let known = all.filter(|&(end, _)| self.suits(end, sort));
                let hint = suggestion(name, known.map(|(_, name)| name.as_str()));
                format!("is {name:?}, which is not {wanted}{hint}")
            }
        };
        Err(Error::new(ErrorKind::InvalidValue, why))
    }

    fn suits(&self, end: End, sort: Sort) -> bool {
        match end {
            End::Open => false,
            End::Shaft(_) => matches!(sort, Sort::Turning | Sort::Geared),
            End::Line(_) => sort == Sort::Oil,
            End::Joint(key) => match &self.state.joints[key].def {
                def if def.r#type == JointType::Hinge => {
                    matches!(sort, Sort::Turning | Sort::Geared)
                }
                def if def.r#type == JointType::Prismatic && sort == Sort::Geared => true,
                def => sort == Sort::Stroke && def.limits.is_some(),
            },
        }
    }

    /// Removes a part, and those that name it. A brake stays while it has another shaft.
    pub fn remove_part(&mut self, part: PartId) -> Result<()> {
        let key = self.part_key(part)?;
        let own = self.state.power.parts[key].own();
        if own != End::Open {
            self.remove_users(own);
        }
        self.discard_part(key);
        Ok(())
    }

    /// Removes the parts that cannot do without `end`, while it is still there.
    pub(super) fn remove_users(&mut self, end: End) {
        for key in self.state.power.disconnect(end) {
            self.discard_part(key);
        }
    }

    fn discard_part(&mut self, key: Key) {
        let state = &mut self.state;
        if let Some(removed) = state.power.remove(key, &state.joints) {
            state.names.remove(&removed.name);
        }
    }

    /// The part called `name`, of whatever kind.
    pub fn find_part(&self, name: &str) -> Result<PartId> {
        self.find(name)
    }

    /// Every part, in an order that depends only on how the world was built.
    pub fn parts(&self) -> impl Iterator<Item = PartId> {
        self.state.power.parts.iter().map(|(key, _)| self.id(key))
    }

    /// Empty if it has none.
    pub fn part_name(&self, part: PartId) -> Result<&str> {
        Ok(&self.state.power.parts[self.part_key(part)?].name)
    }

    /// What it was added with.
    pub fn part_def(&self, part: PartId) -> Result<&PartDef> {
        Ok(&self.state.power.parts[self.part_key(part)?].def)
    }

    /// Sets its one input: a throttle, an engagement, a gear, a lock, a stroke or an opening. It
    /// holds until it is changed. A gear is rounded and must exist; the others saturate.
    pub fn command_part(&mut self, part: PartId, value: f64) -> Result<()> {
        self.set_part_input(part, "value", value)
    }

    /// As [`Self::command_part`], with errors that name `key`.
    pub(crate) fn set_part_input(&mut self, part: PartId, key: &str, value: f64) -> Result<()> {
        let part = self.part_key(part)?;
        self.state.power.parts[part].command(key, value)
    }

    /// One of its signals by the last word of that one's name, such as `speed` or `pressure`.
    pub fn part_value(&self, part: PartId, quantity: &str) -> Result<f64> {
        let (name, def) = (self.part_name(part)?, self.part_def(part)?);
        let known = def.input().into_iter().chain(def.outputs()).map(|label| label.0);
        let Some(index) = known.clone().position(|known| known == quantity) else {
            let known = known.collect::<Vec<_>>().join(", ");
            let why = format!("{} {name:?} has no {quantity:?}; it has {known}", def.noun());
            return Err(Error::new(ErrorKind::NotFound, why));
        };
        self.part_signal(part, index.checked_sub(def.input().iter().len()))
    }

    /// Its output number `output`, or with `None` its input.
    pub(crate) fn part_signal(&self, part: PartId, output: Option<usize>) -> Result<f64> {
        let (key, power) = (self.part_key(part)?, &self.state.power);
        Ok(output.map_or(power.parts[key].input, |at| power.output(key, at, &self.state.joints)))
    }

    fn part_key(&self, part: PartId) -> Result<Key> {
        self.resolve(part, &self.state.power.parts)
    }
}
