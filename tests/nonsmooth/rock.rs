//! Bonds, and rock that joints cut.

use crate::*;

const AREA: f64 = 0.5;

fn cement() -> BondDef {
    BondDef::new(1e9, 2e5, 3e5, 150.0)
}

/// The greatest force on a bonded block that is drawn along `way` at 2 mm/s, the work that its motor
/// does, and the bond at the end.
fn draw(mut world: World, def: &BondDef, way: [f64; 3]) -> (f64, f64, BondReport) {
    let floor = add_static(&mut world, vec![block([4.0, 4.0, 1.0]).at([0.0, 0.0, -0.5])], 0.0);
    let body = world
        .add_body("", &dynamic(Shape::Box { size: [1.0, AREA, 0.2] }, 100.0, [0.3, 0.0, 0.1]))
        .unwrap();
    let bond = world.add_bond("", floor, body, def).unwrap();
    let mut slide = JointDef::new(JointType::Prismatic, [0.3, 0.0, 0.1]).along(way);
    slide.motor = Some(MotorDef::new(Control::Speed, 0.002, 1e9));
    let (slide, step) = (world.add_joint("", None, body, &slide).unwrap(), world.settings().step);
    let (mut greatest, mut work) = (0.0f64, 0.0);
    run(&mut world, 2.0, |world| {
        let effort = world.joint_report(slide).unwrap().effort;
        (greatest, work) = (greatest.max(effort), work + effort * 0.002 * step);
    });
    (greatest, work, world.bond_report(bond).unwrap())
}

#[test]
fn a_bond_breaks_at_its_strength_and_takes_its_fracture_energy() {
    let weightless = |def: &mut SimulationDef| def.gravity = [0.0; 3];
    for (stepper, method) in STEPPERS
        .into_iter()
        .flat_map(|it| [SolverMethod::Exact, SolverMethod::Auto].map(|method| (it, method)))
    {
        for (def, step) in [(cement(), 0.002), (BondDef::new(1e11, 1e5, 1e5, 100.0), 0.005)] {
            for (name, way, strength) in [
                ("tension", [0.0, 0.0, 1.0], def.tensile_strength),
                ("shear", [0.6, 0.8, 0.0], def.cohesion),
            ] {
                let world = exact(stepper, step, |def| {
                    weightless(def);
                    def.solver.method = method;
                });
                let (force, work, end) = draw(world, &def, way);
                CLOSED.require(
                    format!("Strength of a bond in {name}"),
                    [force, strength * AREA],
                    "N",
                    Within::Share(0.02),
                );
                CLOSED.require(
                    format!("Work that breaks a bond in {name}"),
                    [work, def.fracture_energy * AREA],
                    "J",
                    Within::Share(0.02),
                );
                assert!(
                    end.damage == 1.0
                        && (end.dissipated_energy / (def.fracture_energy * AREA) - 1.0).abs()
                            < 1e-9,
                    "{end:?}"
                );
            }
        }
    }
}

#[test]
fn a_bonded_block_holds_to_mohr_coulomb_and_then_slides_on_friction_alone() {
    let (friction, weight) = (0.4f64, 1000.0 * GRAVITY);
    let end = |slope_deg| {
        let mut world = exact(Stepper::Spook, 0.01, |def| def.gravity = tilted(slope_deg, 25.0));
        let floor =
            add_static(&mut world, vec![block([99.0, 99.0, 1.0]).at([0.0, 0.0, -0.5])], friction);
        let mut def = dynamic(Shape::Box { size: [2.0, 2.0, 0.1] }, 1000.0, [0.0, 0.0, 0.05]);
        def.friction = friction;
        let body = world.add_body("", &def).unwrap();
        let bond = world.add_bond("", floor, body, &BondDef::new(1e8, 500.0, 500.0, 2.0)).unwrap();
        run(&mut world, 2.0, |_| {});
        let before = norm(world.body_state(body).unwrap().velocity);
        run(&mut world, 0.5, |_| {});
        (
            world.bond_report(bond).unwrap().damage,
            (norm(world.body_state(body).unwrap().velocity) - before) / 0.5,
        )
    };
    let limit = (friction.atan() + (2000.0 / (weight * friction.hypot(1.0))).asin()).to_degrees();
    CLOSED.require(
        "The incline on which a bonded block slides",
        [onset(limit, |it| end(it).0 == 1.0), limit],
        "°",
        Within::Margin(1.0),
    );
    assert!((end(45.0).1 / (GRAVITY * 0.5f64.sqrt() * (1.0 - friction)) - 1.0).abs() < 1e-3);
}

/// A face that looks along x, with a wedge on two joints that meet at its foot.
fn wedge(joints: [[f64; 2]; 2], friction: f64) -> RockDef {
    let mut def = RockDef::new(block([20.0, 30.0, 6.0]).at([-10.0, 0.0, 1.0]));
    def.joint_sets = joints.map(|[dip, direction]| JointSetDef::new(dip, direction, None)).to_vec();
    def.fixed = [-1.0, 1.0].map(|side| block([0.1; 3]).at([-0.1, 14.9 * side, 3.9])).to_vec();
    def.fixed.push(block([20.0, 30.0, 0.1]).at([-10.0, 0.0, -2.0]));
    def.friction = friction;
    def
}

#[test]
fn a_wedge_fails_at_its_limit_equilibrium_angle() {
    for (stepper, joints) in [
        (Stepper::Spook, [[50.0f64, 40.0], [50.0, 140.0]]),
        (Stepper::Spook, [[45.0, 50.0], [65.0, 150.0]]),
        (Stepper::MoreauJean, [[45.0, 50.0], [65.0, 150.0]]),
        (Stepper::SchatzmanPaoli, [[60.0, 25.0], [55.0, 145.0]]),
    ] {
        // Hoek and Bray: the weight along the joints' line, over the sum of their normal forces.
        let [a, b] = joints
            .map(|it| it.map(f64::to_radians))
            .map(|[dip, way]| [dip.sin() * way.sin(), dip.sin() * way.cos(), dip.cos()]);
        let cos: f64 = (0..3).map(|axis| a[axis] * b[axis]).sum();
        let along = (a[0] * b[1] - a[1] * b[0]).abs() / (1.0 - cos * cos).sqrt();
        let limit = (along * (1.0 + cos) / (a[2] + b[2])).atan().to_degrees();
        let stands = |friction_deg: f64| {
            let mut world = exact(stepper, 0.01, |_| {});
            let rock = world.add_rock("", &wedge(joints, friction_deg.to_radians().tan())).unwrap();
            run(&mut world, 2.0, |_| {});
            world.rock_report(rock).unwrap().max_displacement < 0.02
        };
        CLOSED.require(
            "The friction angle that holds a rock wedge",
            [onset(limit, stands), limit],
            "°",
            Within::Margin(1.0),
        );
    }
}

fn jointed() -> RockDef {
    let mut def = RockDef::new(block([4.0, 3.0, 3.0]).at([0.0, 0.0, 1.5]));
    def.joint_sets = [[20.0, 70.0], [75.0, 200.0], [85.0, 300.0]]
        .map(|[dip, way]| JointSetDef::new(dip, way, Some(1.5)))
        .to_vec();
    def.joint_sets.iter_mut().for_each(|set| (set.scatter, set.bond) = (0.3, Some(cement())));
    def
}

#[test]
fn the_blocks_fill_the_rock_less_its_voids_and_are_bonded_over_its_joints() {
    for seed in 0..20 {
        let (mut world, mut def) = (exact(Stepper::Spook, 0.01, |def| def.seed = seed), jointed());
        def.voids = vec![block([1.0, 9.0, 1.2]).at([0.3, 0.0, 1.0])];
        def.rotation_deg = [0.0, 10.0, 17.0 * seed as f64];
        let rock = world.add_rock("", &def).unwrap();
        assert!(
            (world.rock_report(rock).unwrap().mass / (2600.0 * 32.4) - 1.0).abs() < 1e-3,
            "{seed}"
        );
        assert!(world.rock_blocks(rock).unwrap().count() > 10);
    }
    let (mut world, mut def) = (world(0.01), jointed());
    def.joint_sets = [[0.0, 0.0], [90.0, 0.0], [90.0, 90.0]]
        .map(|[dip, way]| JointSetDef::new(dip, way, Some(1.0)))
        .to_vec();
    def.joint_sets.iter_mut().for_each(|set| set.bond = Some(cement()));
    let rock = world.add_rock("", &def).unwrap();
    let area: f64 = world.bonds().map(|bond| world.bond_report(bond).unwrap().area).sum();
    assert!(
        (area - (2.0 * 12.0 + 3.0 * 12.0 + 3.0 * 9.0)).abs() < 1e-9
            && world.rock_blocks(rock).unwrap().count() == 48
    );
    world.remove_rock(rock).unwrap();
    assert_eq!((world.bodies().count(), world.bonds().count()), (0, 0));
}

#[test]
fn bonded_rock_stands_and_breaks_the_same_after_a_restore() {
    for method in [SolverMethod::Auto, SolverMethod::Exact] {
        let (mut world, mut def) =
            (exact(Stepper::MoreauJean, 0.005, |def| def.solver.method = method), jointed());
        def.fixed = vec![block([9.0, 9.0, 0.01])];
        let rock = world.add_rock("rock", &def).unwrap();
        run(&mut world, 0.3, |_| {});
        let state = world.rock_report(rock).unwrap();
        assert!(state.damage == 0.0 && state.max_displacement < 1e-3, "{method:?}: {state:?}");
        let mut ball = dynamic(Shape::Sphere { radius: 0.5 }, 5e3, [-2.6, 0.0, 2.6]);
        ball.velocity[0] = 10.0;
        world.add_body("", &ball).unwrap();
        run(&mut world, 0.02, |_| {});
        let mut twin = World::from_snapshot(Snapshot::from_bytes(&world.save()).unwrap());
        [&mut world, &mut twin].into_iter().for_each(|world| run(world, 0.1, |_| {}));
        assert!(world.save() == twin.save() && world.rock_report(rock).unwrap().damage > 0.01);
    }
}

#[test]
fn a_bad_bond_or_rock_is_refused_and_changes_nothing() {
    let mut world = world(0.01);
    let [low, high, far] = [0.0, 1.0, 2.5].map(|z| {
        world.add_body("", &dynamic(Shape::Box { size: [1.0; 3] }, 1.0, [0.0, 0.0, z])).unwrap()
    });
    let before = world.save();
    for (other, def, words) in [
        (far, cement(), "no flat faces"),
        (low, cement(), "two that differ"),
        (high, BondDef::new(f64::NAN, 1.0, 1.0, 1.0), "stiffness"),
        (high, BondDef::new(1e6, 1e6, 1e6, 1.0), "fracture_energy"),
    ] {
        assert!(
            world.add_bond("bond", low, other, &def).unwrap_err().to_string().contains(words),
            "{words}"
        );
    }
    type Edit = fn(&mut RockDef);
    let edits: [(Edit, &str); 5] = [
        (|def| def.joint_sets[1].dip_deg = 95.0, "joint_sets[2].dip_deg"),
        (|def| def.joint_sets[0].spacing = Some(1e-6), "blocks"),
        (|def| def.joint_sets.iter_mut().for_each(|set| set.spacing = Some(0.01)), "blocks"),
        (|def| def.voids = vec![block([9.0; 3])], "voids"),
        (|def| def.density = -1.0, "density"),
    ];
    for (edit, words) in edits {
        let mut def = jointed();
        edit(&mut def);
        assert!(world.add_rock("rock", &def).unwrap_err().to_string().contains(words), "{words}");
    }
    assert!(world.save() == before);
}
