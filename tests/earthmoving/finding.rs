//! Tools found from their shapes.

use crate::rigs::buckets::*;
use crate::rigs::*;
use crate::*;

fn middle(edge: [[f64; 3]; 2]) -> [f64; 3] {
    [0, 1, 2].map(|axis| (edge[0][axis] + edge[1][axis]) / 2.0)
}

/// A round bucket as one open mesh, turned about z, with holes in it.
fn as_mesh(yaw_deg: f64) -> Vec<ShapeDef> {
    let (sin, cos) = yaw_deg.to_radians().sin_cos();
    let profile = |at: u32| {
        let turn = std::f64::consts::PI * f64::from(at) / 24.0;
        [-0.9 * turn.sin() - 0.1 * f64::from(at) / 24.0, 0.4 * (1.0 - turn.cos())]
    };
    let mut vertices = Vec::new();
    for (at, y) in (0..=24).flat_map(|at| [(at, -0.6), (at, 0.6)]) {
        let [x, z] = profile(at);
        vertices.push([x * cos - y * sin, x * sin + y * cos, z]);
    }
    let walls = (0..24)
        .flat_map(|at| [[2 * at, 2 * at + 1, 2 * at + 2], [2 * at + 1, 2 * at + 2, 2 * at + 3]]);
    let ends = (1..24).flat_map(|at| [[0, 2 * at, 2 * at + 2], [1, 2 * at + 1, 2 * at + 3]]);
    let triangles: Vec<_> =
        walls.enumerate().filter(|it| it.0 % 17 != 9).map(|it| it.1).chain(ends).collect();
    vec![ShapeDef::new(Shape::Mesh(Mesh::new(&vertices, &triangles).unwrap()))]
}

fn find(shapes: Vec<ShapeDef>, towards: [f64; 3]) -> Result<(ToolDef, f64)> {
    let mut world = world(0.01);
    let body = add_static(&mut world, shapes, 0.4);
    let def = world.find_tool(body, towards)?;
    world.set_tool(body, &def)?;
    Ok((def, world.tool_report(body)?.unwrap().capacity))
}

#[test]
fn a_bucket_of_plates_is_found_from_any_rough_direction() {
    for towards in [[1.0, 0.0, 0.0], [1.0, 0.3, -0.4], [2.0, -0.2, 1.0]] {
        let (def, capacity) = find(bucket(0.02).0.shapes, towards).unwrap();
        assert!(distance(middle(def.cutting_edge), [0.0; 3]) < 0.03, "{def:?}");
        assert!(distance(middle(def.top_edge), [-0.8, 0.0, 0.7]) < 0.03, "{def:?}");
        assert_near(distance(def.cutting_edge[0], def.cutting_edge[1]), 1.0, 1e-9);
        assert_near(capacity, 0.28, 0.03);
    }
}

#[test]
fn so_is_an_open_mesh_with_holes_that_lies_askew() {
    for yaw_deg in [0.0, 35.0, 90.0f64] {
        let (sin, cos) = yaw_deg.to_radians().sin_cos();
        let (def, capacity) = find(as_mesh(yaw_deg), [cos, sin, 0.0]).unwrap();
        assert!(distance(middle(def.cutting_edge), [0.0; 3]) < 0.03, "{def:?}");
        // Half an ellipse.
        assert_near(capacity, 1.2 * std::f64::consts::PI * 0.9 * 0.4 / 2.0, 0.04);
    }
}

#[test]
fn a_plate_is_a_blade_that_cuts_with_its_lower_or_its_leading_edge() {
    let (upright, capacity) = find(blade(1.6, 0.5).0.shapes, [1.0, 0.0, 0.0]).unwrap();
    assert!(
        capacity == 0.0 && upright.face[0] > 0.99 && norm(middle(upright.cutting_edge)) < 1e-9,
        "{upright:?}"
    );
    let (flat, _) = find(vec![block([0.5, 1.6, 0.02])], [-1.0, 0.0, 0.0]).unwrap();
    assert!(
        flat.face[2] > 0.99 && distance(middle(flat.cutting_edge), [-0.25, 0.0, 0.01]) < 1e-9,
        "{flat:?}"
    );
}

#[test]
fn what_is_given_overrides_what_would_be_found() {
    let capacity = |edit: fn(&mut ToolDef)| {
        let (mut world, mut tool) = (world(0.01), bucket(0.02));
        edit(&mut tool.1);
        let body = world.add_body("", &tool.0).unwrap();
        world.set_tool(body, &tool.1).map(|()| world.tool_report(body).unwrap().unwrap().capacity)
    };
    assert_eq!(capacity(|def| def.inner_shape = Some(vec![])).unwrap(), 0.0);
    assert_near(
        capacity(|def| def.inner_shape = Some(vec![[-0.4, 0.3, 0.0]])).unwrap(),
        0.14,
        1e-9,
    );
    for (outcome, expected) in [
        (
            capacity(|def| def.inner_shape = Some(vec![[1.0, 0.0, 1.0]])),
            "inner_shape has no point behind",
        ),
        (capacity(|def| def.outer_shape = Some(vec![[f64::NAN; 3]])), "outer_shape[1]"),
        (find(vec![], [1.0, 0.0, 0.0]).map(|it| it.1), "the body has none"),
        (find(bed(), [0.0; 3]).map(|it| it.1), "cuts_towards is zero"),
    ] {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
