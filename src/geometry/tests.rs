//! Mass properties and distances against closed forms, and the refusal of degenerate shapes.

use super::*;
use crate::math::{Mat3, Random};

/// Wound anticlockwise from outside. The last two are the top.
const CUBE: [[u32; 3]; 12] = [
    [0, 2, 3],
    [0, 3, 1],
    [0, 1, 5],
    [0, 5, 4],
    [2, 6, 7],
    [2, 7, 3],
    [0, 4, 6],
    [0, 6, 2],
    [1, 3, 7],
    [1, 7, 5],
    [4, 5, 7],
    [4, 7, 6],
];

fn corners(size: [f64; 3], center: [f64; 3]) -> Vec<[f64; 3]> {
    let side = |n: u32, axis: usize| f64::from(n >> axis & 1) - 0.5;
    (0..8).map(|n| [0, 1, 2].map(|axis| center[axis] + size[axis] * side(n, axis))).collect()
}

fn weigh(vertices: &[[f64; 3]], triangles: &[[u32; 3]]) -> MassProperties {
    Mesh::new(vertices, triangles).unwrap().0.mass
}

fn reversed(triangles: &[[u32; 3]], nth: usize) -> Vec<[u32; 3]> {
    let mut triangles = triangles.to_vec();
    triangles.iter_mut().step_by(nth).for_each(|triangle| triangle.reverse());
    triangles
}

#[track_caller]
fn assert_mass(found: MassProperties, mass: f64, center: [f64; 3], moments: [f64; 3]) {
    let inertia = Mat3::from_diagonal(&moments.into());
    assert!((found.mass / mass - 1.0).abs() < 1e-9, "{found:?}");
    assert!((found.center - Vec3::from(center)).norm() < 1e-9, "{found:?}");
    assert!((found.inertia - inertia).norm() < 1e-9 * inertia.norm(), "{found:?}");
}

#[test]
fn a_closed_block_is_solid_wherever_it_is_and_however_it_is_wound() {
    for center in [[0.0; 3], [5e5, -4e6, 300.0]] {
        let vertices = corners([3.0, 2.0, 1.0], center);
        for triangles in [CUBE.to_vec(), reversed(&CUBE, 1), reversed(&CUBE, 2)] {
            assert_mass(weigh(&vertices, &triangles), 6.0, center, [2.5, 5.0, 6.5]);
        }
        let hull = Hull::new(&[&vertices[..], &[center]].concat()).unwrap();
        assert_eq!((hull.vertices().len(), hull.triangles().len()), (8, 12));
        assert_mass(hull.mesh().0.mass, 6.0, center, [2.5, 5.0, 6.5]);
    }
}

#[test]
fn a_placed_pyramid_has_its_centre_a_quarter_of_the_way_up() {
    let mut points = corners([2.0, 2.0, 0.0], [0.0; 3]);
    points.push([0.0, 0.0, 3.0]);
    let mut def = ShapeDef::new(Shape::Convex(Hull::new(&points).unwrap())).at([1.0, 2.0, 3.0]);
    def.rotation_deg = [0.0, 90.0, 0.0];
    // m a² / 10 about its axis, and m (a² / 20 + 3 h² / 80) across it.
    assert_mass(MassProperties::of(&[def.placed()]), 4.0, [1.75, 2.0, 3.0], [1.6, 2.15, 2.15]);
}

#[test]
fn a_reversed_part_is_a_cavity_only_if_it_is_inside() {
    let inner = reversed(&CUBE, 1).into_iter().map(|triangle| triangle.map(|index| index + 8));
    let triangles: Vec<_> = CUBE.into_iter().chain(inner).collect();
    let with = |center| [corners([2.0; 3], [0.0; 3]), corners([1.0; 3], center)].concat();
    assert_mass(weigh(&with([0.0; 3]), &triangles), 7.0, [0.0; 3], [31.0 / 6.0; 3]);
    let across = 5.5 + 72.0;
    assert_mass(
        weigh(&with([9.0, 0.0, 0.0]), &triangles),
        9.0,
        [1.0, 0.0, 0.0],
        [5.5, across, across],
    );
}

#[test]
fn an_open_box_is_a_shell_and_a_cracked_one_is_solid() {
    let vertices = corners([1.0; 3], [0.0; 3]);
    // Five plates of 0.01 kg.
    let across = 0.01 * (1.0 / 3.0 + 2.0 * (1.0 / 6.0 + 1.0 / 3.0)) - 0.05 * 0.1 * 0.1;
    let moments = [across, across, 0.01 * (1.0 / 6.0 + 4.0 / 3.0)];
    assert_mass(weigh(&vertices, &reversed(&CUBE[..10], 3)), 0.05, [0.0, 0.0, -0.1], moments);

    let shrunk = |triangle: &[u32; 3]| {
        let corners = triangle.map(|index| Vec3::from(vertices[index as usize]));
        corners.map(|corner| corner.lerp(&(corners.iter().sum::<Vec3>() / 3.0), 1e-3).into())
    };
    let loose: Vec<[f64; 3]> = CUBE.iter().flat_map(shrunk).collect();
    let triangles: Vec<_> = (0..12).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
    let cracked = weigh(&loose, &triangles);
    assert!((cracked.mass - 1.0).abs() < 0.003 && (6.0 * cracked.inertia.m11 - 1.0).abs() < 0.003);
}

#[test]
fn degenerate_input_is_refused_by_name() {
    let cube = corners([1.0; 3], [0.0; 3]);
    let line: Vec<_> = (0..9).map(|n| [0.1, 0.2, 0.3].map(|part| part * f64::from(n))).collect();
    let hull = |points: &[[f64; 3]]| Hull::new(points).unwrap_err().to_string();
    let mesh = |vertices: &[[f64; 3]], triangles: &[[u32; 3]]| {
        Mesh::new(vertices, triangles).unwrap_err().to_string()
    };
    for (message, expected) in [
        (hull(&[]), "points is empty"),
        (hull(&[[1.0; 3]; 5]), "points are all at one place"),
        (hull(&line), "points lie in one line"),
        (hull(&cube[..4]), "points lie in one plane"),
        (hull(&[[0.0; 3], [0.0, f64::NAN, 0.0]]), "points[2][2] is NaN"),
        (hull(&corners([1e-9; 3], [0.0; 3])), "points span 1e-9 m"),
        (mesh(&cube, &[]), "triangles is empty"),
        (mesh(&cube, &[[0, 1, 2], [0, 1, 8]]), "triangles[2][3] is 8; it must be below 8"),
        (mesh(&line, &[[0, 1, 2], [3, 3, 5]]), "triangles have no area"),
        (mesh(&[[f64::INFINITY; 3]], &[[0; 3]]), "vertices[1][1] is inf"),
        (mesh(&corners([1e8; 3], [0.0; 3]), &CUBE), "vertices span 1e8 m"),
    ] {
        assert!(message.contains(expected), "{message:?} lacks {expected:?}");
    }
}

#[test]
fn any_soup_has_a_positive_mass_and_any_hull_holds_its_points() {
    let mut random = Random::new(1);
    for round in 0..300 {
        // On a coarse lattice, many points coincide, line up or share a plane.
        let (count, grain) = (4 + round % 40, [1.0, 3.0, 1e9][round % 3]);
        let squash = [1.0, 1e-2, 1e-5, 1.0][round % 4];
        let mut point =
            || [1.0, 1.0, squash].map(|s| s * (random.between(-1.0, 1.0) * grain).round() / grain);
        let points: Vec<_> = (0..count).map(|_| point()).collect();
        let mut triangle = || [0; 3].map(|_| random.between(0.0, count as f64) as u32);
        let triangles: Vec<_> = (0..count).map(|_| triangle()).collect();
        if let Ok(mesh) = Mesh::new(&points, &triangles) {
            let MassProperties { mass, inertia, .. } = mesh.0.mass;
            assert!(mass > 0.0 && inertia.cholesky().is_some(), "{round}");
        }
        match Hull::new(&points) {
            Ok(hull) => {
                let placed = ShapeDef::new(Shape::Convex(hull)).placed();
                assert!(
                    points.iter().all(|&at| placed.distance_to(&at.into()).0 < 1e-9),
                    "{round}"
                );
            }
            Err(error) => assert!(error.to_string().contains("in one"), "{round}: {error}"),
        }
    }
}

#[test]
fn very_many_copies_of_one_triangle_are_a_mesh() {
    let mesh = Mesh::new(&corners([1.0; 3], [0.0; 3]), &vec![[0, 1, 2]; 200_000]).unwrap();
    let placed = ShapeDef::new(Shape::Mesh(mesh)).placed();
    assert_eq!(placed.distance_to(&Vec3::new(-0.25, -0.25, 0.5)).0, 1.0);
}

#[test]
fn two_half_boxes_have_the_whole_boxes_inertia() {
    let half = |x| {
        let mut def = ShapeDef::new(Shape::Box { size: [2.0, 1.5, 1.0] }).at([x, 0.0, 0.0]);
        def.rotation_deg = [0.0, 0.0, 90.0];
        def.placed()
    };
    let whole = MassProperties::of(&[half(0.25), half(1.75)]);
    // 3 x 2 x 1 at unit density: m (b² + c²) / 12.
    let expected = Mat3::from_diagonal(&Vec3::new(2.5, 5.0, 6.5));
    assert!((whole.mass - 6.0).abs() < 1e-12);
    assert!((whole.center - Vec3::x()).norm() < 1e-12);
    assert!((whole.inertia - expected).norm() < 1e-12);
}

#[test]
fn distance_is_negative_inside_and_the_normal_points_out() {
    let cylinder = ShapeDef::new(Shape::Cylinder { radius: 1.0, length: 4.0 }).placed();
    for (z, expected) in [(1.5, 0.5), (0.75, -0.25)] {
        let (distance, normal) = cylinder.distance_to(&Vec3::new(0.0, 0.5, z));
        assert!((distance - expected).abs() < 1e-12);
        assert!((normal - Vec3::z()).norm() < 1e-12);
    }
}
