//! The terrains' stages of a step: before the solve soil changes form, and after it is compacted.

use super::State;
use super::halt::Halt;
use crate::collision::Stations;
use crate::heightfield::Surface;
use crate::id::Key;
use crate::math::Vec3;
use crate::rigid::{Contacts, Footprint, GroundContact};
use crate::terrain::{Burial, Scratch, Site, particle_looks};

/// Terrain scales its times by gravity, and takes it to be at least this (m/s²).
const LEAST_GRAVITY: f64 = 1e-3;

impl State {
    fn downward_gravity(&self) -> f64 {
        (-self.settings.gravity[2]).max(LEAST_GRAVITY)
    }

    pub(super) fn convert_soil(&mut self, scratch: &mut Scratch, step: f64) -> Result<(), Halt> {
        self.rehome_particles();
        for (body, tool) in &mut self.tools {
            tool.begin_digging(&self.bodies[*body], &mut self.particles, step);
        }
        let (gravity, parked) = (self.downward_gravity(), self.parked_count());
        self.roll_wheels(gravity, step)?;
        for (key, terrain) in self.terrains.iter_mut() {
            let mut site = Site {
                key,
                looks: particle_looks(self.particles.len()),
                particles: &mut self.particles,
                max_particles: (self.settings.particles.max_count as usize).saturating_sub(parked),
                max_slides: self
                    .settings
                    .real_time
                    .as_ref()
                    .map_or(usize::MAX, |it| it.max_slides as usize),
                any_parked: parked > 0,
                random: &mut self.random,
                gravity,
                step,
            };
            for (body, tool) in &mut self.tools {
                tool.dig(*body, &self.bodies[*body], terrain, &mut site, scratch);
                Halt::if_overrun(terrain, *body)?;
            }
            terrain.after_digging(&mut site);
        }
        for (body, tool) in &mut self.tools {
            tool.finish_digging(&mut self.bodies[*body]);
        }
        let mut outcome = Ok(());
        self.burials.retain(|&key, burial| {
            let terrain = &mut self.terrains[burial.terrain];
            let is_held = burial.measure(terrain, key, &self.bodies[key], gravity);
            outcome = outcome.and(Halt::if_overrun(terrain, key));
            is_held
        });
        outcome
    }

    /// Puts each particle on the account of the terrain beneath it, and drops those that have fallen
    /// past them all. What tools marked on it in the last step is forgotten.
    fn rehome_particles(&mut self) {
        let (terrains, is_alone) = (&self.terrains, self.terrains.values().count() == 1);
        let beneath = |at: &Vec3| {
            let over =
                terrains.iter().filter(|(_, it)| it.columns.layout().cell_at(at.xy()).is_some());
            let above =
                over.filter(|(_, it)| is_alone || at.z > it.bedrock_at(at.xy()) - it.cell());
            let height = |it: &crate::terrain::Terrain| it.columns.height_at(at.xy());
            above.max_by(|a, b| height(a.1).total_cmp(&height(b.1))).map(|it| it.0)
        };
        let mut moves = Vec::new();
        self.particles.retain(|particle| {
            (particle.carrier, particle.sheltered) = (None, false);
            if !particle.settles {
                return true;
            }
            let at = particle.position;
            let home = beneath(&at);
            let is_past = |it: &crate::terrain::Terrain| at.z < it.bedrock_at(at.xy()) - it.cell();
            let is_lost = home.is_none() && terrains.values().all(is_past);
            let home = home.or(particle.home).or(terrains
                .iter()
                .next()
                .filter(|_| is_lost)
                .map(|it| it.0));
            if home != particle.home || (is_lost && home.is_some()) {
                moves.push((*particle, home.expect("it had one, or has found one"), is_lost));
            }
            particle.home = home;
            !is_lost || home.is_none()
        });
        for (particle, home, is_lost) in moves {
            if particle.home != Some(home) {
                particle.home.into_iter().for_each(|old| self.terrains[old].hand_over(&particle));
                self.terrains[home].receive(&particle);
            }
            if is_lost {
                self.terrains[home].lose(&particle);
            }
        }
    }

    pub(super) fn touch_terrains(&self, contacts: &mut Contacts, step: f64) {
        let gravity = Vec3::from(self.settings.gravity);
        let on_top = |(key, body): &(Key, &crate::rigid::Body)| {
            body.meets_ground() && !self.burials.contains_key(key)
        };
        for (ground, terrain) in self.terrains.iter() {
            for (key, body) in self.bodies.iter().filter(on_top) {
                let mut add = |shape: usize, touch: crate::collision::GroundTouch| {
                    let modulus = terrain.modulus_at(touch.touch.point.xy());
                    contacts.add_ground(&GroundContact {
                        body: key,
                        shape,
                        ground,
                        touch,
                        modulus,
                    });
                };
                // A track's links are so many that their corners will do.
                let stations =
                    if body.track.is_some() { Stations::Corners } else { Stations::Lattice };
                let tool = self.tools.get(&key);
                tool.into_iter()
                    .flat_map(|tool| tool.soles(ground))
                    .for_each(|touch| add(0, touch));
                let tool = tool.map(|tool| (tool, &body.pose));
                let is_plain = |index: usize| {
                    self.wheels.get(&key).is_none_or(|it| !it.stands_for(index, ground))
                };
                for (index, shape) in body.world_shapes().enumerate().filter(|it| is_plain(it.0)) {
                    let margin = Contacts::margin(body, &shape, &gravity, step);
                    terrain.touch(&shape, tool, margin, stations, |mut touch| {
                        touch.share *= terrain.share_beside_patches(&touch, || shape.size());
                        if touch.share > 0.0 {
                            add(index, touch);
                        }
                    });
                }
            }
        }
    }

    /// Called while the bodies are still where their contacts were found.
    pub(super) fn compact_terrains(
        &mut self,
        contacts: &Contacts,
        problem: &crate::solver::Problem,
        scratch: &mut Scratch,
        step: f64,
    ) {
        contacts.footprints(problem, |Footprint { body, shape, ground, points, force, area }| {
            // A bucket's deformers compact the ground themselves.
            if self.tools.get(&body).is_none_or(|tool| !tool.has_deformers()) {
                let body = &self.bodies[body];
                let shape = body.shapes[shape].moved_by(&body.pose);
                self.terrains[ground].press(&shape, points, [force, area, step], scratch);
            }
        });
    }

    /// Makes room in the ground for the body at `key`, if it is free and lies deep in a terrain.
    pub(super) fn bury(&mut self, key: Key) {
        let body = &self.bodies[key];
        let is_free = body.motion == crate::rigid::Motion::Dynamic
            && body.track.is_none()
            && !body.filter.ignore_soil
            && !self.tools.contains_key(&key)
            && !self.wheels.contains_key(&key)
            && !self.burials.contains_key(&key);
        if is_free
            && self.terrains.iter().next().is_some()
            && !self.joints.values().any(|it| it.joins(key))
        {
            let mut terrains = self.terrains.iter_mut();
            let burial =
                terrains.find_map(|(ground, terrain)| Burial::new(ground, terrain, key, body));
            self.burials.extend(burial.map(|burial| (key, burial)));
        }
    }

    /// Takes the body at `key` out of the ground. Before its first step that leaves no trace, and
    /// after it a hole.
    pub(super) fn exhume(&mut self, key: Key) {
        if let Some(mut burial) = self.burials.remove(&key) {
            let terrain = &mut self.terrains[burial.terrain];
            match burial.is_settled {
                true => burial.cave_in(terrain, key),
                false => burial.undo(terrain, key),
            }
        }
    }

    /// For a body that turns out to be part of a machine. A rock that is hooked later stays buried.
    pub(super) fn spare_burial(&mut self, key: Key) {
        if self.burials.get(&key).is_some_and(|burial| !burial.is_settled) {
            self.exhume(key);
        }
    }
}
