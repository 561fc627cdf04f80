//! Wheels and tracks on soft ground.

use crate::assert_near;
use crate::rigs::solids::*;
use crate::rigs::vehicles::*;
use crate::rigs::*;
use gault::*;

#[test]
fn a_second_pass_deepens_a_rut_by_less_than_the_first() {
    for (spacing, mass) in [(0.15, 500.0), (0.075, 700.0)] {
        let mut world = world(0.01);
        let solid =
            add_solid(&mut world, &forest(), &lane([4.0, 1.5, 0.6], spacing, SolidMethod::Auto));
        let wheel =
            add_wheel(&mut world, mass, 0.1, &[[0.0, -1.2], [0.3, -1.2], [2.7, 1.2], [5.1, -1.2]]);
        let [first, second] =
            [2.7, 5.1].map(|end| wheel.pass(&mut world, solid, end, [-0.3, 0.3]).rut);
        println!("{spacing} m: {first:.4} and then {second:.4}");
        assert!(first > 0.02 && second > first && second - first < first);
    }
}

#[test]
fn soil_that_keeps_its_volume_heaves_beside_a_deep_rut() {
    let mut world = world(0.01);
    let solid = add_solid(
        &mut world,
        &material(3e6, 0.4, 0.0, 5e3),
        &lane([4.0, 2.0, 0.6], 0.066, SolidMethod::Auto),
    );
    let wheel = add_wheel(&mut world, 600.0, 0.1, &[[0.0, -1.2], [0.3, -1.2], [2.7, 1.2]]);
    let pass = wheel.pass(&mut world, solid, 2.7, [-0.3, 0.3]);
    assert!(pass.rut > 0.03 && pass.berm > 0.2 * pass.rut, "{pass:?}");
    world.remove_body(wheel.bodies[0]).unwrap();
    run(&mut world, 1.0, |_| {});
    let cell =
        |index: i32| [0.02 * f64::from(index % 200) - 1.99, 0.02 * f64::from(index / 200) - 0.99];
    let heights: Vec<_> = (0..20_000)
        .map(|index| world.solid_height_at(solid, cell(index)).unwrap().unwrap())
        .collect();
    let [sunk, raised] = [-1.0, 1.0]
        .map(|sign: f64| heights.iter().map(|height| (sign * height).max(0.0)).sum::<f64>());
    assert_near(raised, sunk, 0.1);
}

#[test]
fn pull_rises_with_slip_and_stays_below_the_soils_strength() {
    let pulls = [-0.1, 0.1, 0.3]
        .map(|slip| wheel_pass(&forest(), 300.0, slip, 0.1, SolidMethod::Fast, 0.01).pull);
    let limit = 300.0 * GRAVITY * 22.0_f64.to_radians().tan() + 1e3 * 0.45 * 0.5;
    assert!(pulls.is_sorted() && pulls[0] < 0.0 && pulls[2] > 0.0 && pulls[2] < limit, "{pulls:?}");
}

#[test]
fn a_rut_does_not_depend_on_the_step() {
    let [long, short] = [1.0 / 60.0, 0.001]
        .map(|step| wheel_pass(&forest(), 300.0, 0.3, 0.1, SolidMethod::Fast, step));
    assert_near(long.rut, short.rut, 0.1);
    assert_near(long.pull, short.pull, 0.1);
}

fn assert_agree(mass: f64, [fast, implicit]: [Pass; 2]) {
    println!("{fast:.4?}\n{implicit:.4?}");
    assert_near(fast.rut, implicit.rut, 0.1);
    // A wheel that only just drives itself has no pull to take a share of.
    assert!(
        (fast.pull - implicit.pull).abs() < 0.1 * implicit.pull.abs().max(0.05 * mass * GRAVITY)
    );
}

#[test]
fn both_methods_give_a_wheel_the_same_rut_and_pull() {
    assert_agree(
        300.0,
        METHODS.map(|method| wheel_pass(&forest(), 300.0, 0.3, 0.225, method, 0.01)),
    );
}

#[test]
#[ignore = "slow; make validate runs it"]
fn they_do_so_for_other_loads_and_soils() {
    let weak = SoilDef::library("cfs-weakest").unwrap();
    for (soil, mass, slip) in
        [(forest(), 300.0, 0.3), (forest(), 500.0, 0.4), (forest(), 500.0, 0.0), (weak, 400.0, 0.3)]
    {
        assert_agree(mass, METHODS.map(|method| wheel_pass(&soil, mass, slip, 0.15, method, 0.01)));
    }
}

#[test]
#[ignore = "slow; make validate runs it"]
fn they_do_so_for_the_tracked_bogie() {
    assert_agree(500.0, METHODS.map(|method| bogie_pass(0.1, method)));
}
