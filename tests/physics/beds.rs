//! Ground of resolved particles, and the fields that they are smoothed into.

use crate::rigs::evidence::*;
use crate::rigs::*;
use gault::*;

const STATICS: Truth = Truth { topic: "Resolved particles", source: "the weight above" };
const DIAMETER: f64 = 0.05;
const SIZES: ParticleSizes = ParticleSizes::Uniform([0.9 * DIAMETER, 1.1 * DIAMETER]);

fn def([length, width, depth]: [f64; 3]) -> BedDef {
    let mut def =
        BedDef::new(with(|it: &mut TerrainDef| (it.size, it.depth) = ([length, width], depth)));
    def.sizes = Some(SIZES);
    def
}

fn bed(soil: &str, def: &BedDef) -> (World, BedId) {
    let mut world = world(1.0 / 60.0);
    let soil = world.add_soil("soil", &SoilDef::library(soil).unwrap()).unwrap();
    let bed = world.add_bed("bed", soil, def).unwrap();
    (world, bed)
}

#[test]
fn the_stress_in_a_bed_carries_the_weight_above() {
    let (mut world, _) = bed("sand-1", &def([1.0, 1.0, 0.6]));
    run(&mut world, 0.5, |_| {});
    for (smoothing, width) in
        [(Smoothing::Gaussian, DIAMETER), (Smoothing::Heaviside, 2.0 * DIAMETER)]
    {
        // The plane reaches past the walls, so that it takes in every contact.
        let (pitch, level) = (width / 4.0, -0.4);
        let mut plane = FieldDef::at([-0.7, -0.7, level], width);
        let count = (1.4 / pitch) as usize + 1;
        (plane.smoothing, plane.spacing, plane.counts) = (smoothing, [pitch; 3], [count, count, 1]);
        let fields = world.coarse_grain(&plane).unwrap();
        let borne = -fields.iter().map(|it| it.stress[2]).sum::<f64>() * pitch * pitch;
        let above = world.particles().filter(|it| it.position[2] > level).map(|it| it.mass);
        let case = format!("Vertical stress over a level plane in a bed, {smoothing:?} kernel");
        STATICS.require(case, [borne, GRAVITY * above.sum::<f64>()], "N", Within::Share(0.02));
        let density = fields.iter().map(|it| it.density).sum::<f64>() * pitch * pitch;
        assert!((density / 1474.0 - 1.0).abs() < 0.04, "{density}");
    }
}

#[test]
fn the_fields_of_a_linear_flow_are_its_velocity_and_strain_rate() {
    let mut world = world(0.01);
    let soil = world.add_soil("soil", &SoilDef::default()).unwrap();
    let flow = |[x, y, z]: [f64; 3]| [1.0 + 2.0 * z, 0.5 * y, -0.3 * x];
    let cloud = Bed { side: 10, layers: 10 }.centres().into_iter().map(|at| {
        let mut particle = ParticleDef::new(at, 0.04);
        particle.velocity = flow(at);
        particle
    });
    world.add_particles(soil, &cloud.collect::<Vec<_>>()).unwrap();
    for smoothing in [Smoothing::Gaussian, Smoothing::Heaviside] {
        let mut def =
            FieldDef::at([0.6; 3], if smoothing == Smoothing::Gaussian { 0.12 } else { 0.3 });
        def.smoothing = smoothing;
        let point = world.coarse_grain(&def).unwrap()[0];
        assert!(distance(point.velocity, flow([0.6; 3])) < 0.02, "{point:?}");
        let expected = [0.0, 0.5, 0.0, 0.0, 0.85, 0.0];
        assert!(
            point.strain_rate.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3),
            "{point:?}"
        );
        assert!(point.stress.iter().all(|it| it.abs() < 1e-2), "{point:?}");
    }
}

#[test]
fn a_bed_has_the_porosity_and_the_mass_that_it_is_asked_for_and_lies_still() {
    for (porosity, sizes) in [
        (0.4, SIZES),
        (0.44, SIZES),
        (0.4, ParticleSizes::Graded(vec![[0.035, 0.0], [0.05, 0.5], [0.07, 1.0]])),
    ] {
        let mut def = def([1.0, 0.8, 0.4]);
        (def.porosity, def.sizes) = (porosity, Some(sizes));
        let (mut world, bed) = bed("sand-1", &def);
        let (info, before) = (world.bed_info(bed).unwrap(), centres(&world));
        assert!((info.porosity - porosity).abs() < 0.02, "{info:?}");
        assert!(
            world
                .particles()
                .all(|it| (info.diameters[0]..=info.diameters[1]).contains(&(2.0 * it.radius)))
        );
        run(&mut world, 0.5, |_| {});
        assert!((world.bed_mass(bed).unwrap().held() / (1474.0 * 0.32) - 1.0).abs() < 1e-9);
        assert!(mean_drift(&before, &centres(&world)) < 2e-4);
        assert!(world.bed_height_at(bed, [0.0; 2]).unwrap().abs() < DIAMETER / 2.0);
    }
}

#[test]
fn a_bed_bears_a_jointed_plate_and_stalls_its_weak_motor() {
    let (mut world, _) = bed("sand-1", &def([1.0, 1.0, 0.3]));
    let plate = dynamic(Shape::Box { size: [0.5, 0.5, 0.1] }, 50.0, [0.0, 0.0, 0.1]);
    let plate = world.add_body("plate", &plate).unwrap();
    let mut slide = JointDef::new(JointType::Prismatic, [0.0, 0.0, 0.1]);
    slide.axis = Some([0.0, 0.0, -1.0]);
    slide.motor = Some(MotorDef::new(Control::Speed, 0.1, 1000.0));
    world.add_joint("slide", None, plate, &slide).unwrap();
    run(&mut world, 2.0, |_| {});
    let mut forces = Vec::new();
    run(&mut world, 0.5, |world| forces.push(world.body_wrench(plate).unwrap().force[2]));
    assert!((mean(&forces) / (1000.0 + 50.0 * GRAVITY) - 1.0).abs() < 0.02, "{forces:?}");
    assert!(world.body_state(plate).unwrap().position[2] > 0.0);
}

#[test]
fn a_bed_is_the_same_on_any_threads_and_after_a_restore() {
    let (mut world, _) = bed("dirt-1", &def([1.4, 1.2, 0.3]));
    let mut tool = blade(0.5, 0.4);
    tool.0.path = path(&[[0.0, -0.4, -0.1], [1.0, 0.4, -0.1]], 70.0, 0.0);
    add_tool(&mut world, &tool);
    run(&mut world, 0.1, |_| {});
    let mut twin = World::from_snapshot(Snapshot::from_bytes(&world.save()).unwrap());
    twin.set_threads(2).unwrap();
    [&mut world, &mut twin].into_iter().for_each(|world| run(world, 0.2, |_| {}));
    assert!(world.save() == twin.save());
}

#[test]
fn a_bed_that_cannot_be_made_is_refused_and_changes_nothing() {
    let mut world = world(0.01);
    let soil = world.add_soil("soil", &SoilDef::default()).unwrap();
    let (before, edited) = (world.save(), |edit: fn(&mut BedDef)| {
        let mut def = def([1.0, 1.0, 0.4]);
        edit(&mut def);
        def
    });
    for (def, key) in [
        (def([100.0, 100.0, 1.0]), "max_count"),
        (def([1.0, 1.0, 0.06]), "depth"),
        (edited(|def| def.porosity = f64::NAN), "porosity"),
        (edited(|def| def.sizes = Some(ParticleSizes::Uniform([0.05, 0.01]))), "diameters"),
        (
            edited(|def| def.sizes = Some(ParticleSizes::Graded(vec![[0.05, 0.0], [0.04, 1.0]]))),
            "grading",
        ),
    ] {
        let error = world.add_bed("bed", soil, &def).unwrap_err().to_string();
        assert!(error.contains(key), "{error}");
    }
    assert!(world.save() == before);
}
