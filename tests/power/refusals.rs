//! Parts that cannot be built say why.

use crate::*;

#[test]
fn a_bad_part_is_refused_by_its_key() {
    let base = ram("ram", 1.0, UP) + &wheel("axle", 1.0, 0.0) + "shaft.crank.inertia = 1\n";
    let ends = "input = 'crank', output = 'axle'";
    #[rustfmt::skip]
    let cases = [
        ("shaft.s = {}", "shaft.s.inertia is missing or zero"),
        ("shaft.axle.inertia = 1", "is taken by a joint"),
        ("shaft.s.inertea = 1", "did you mean \"inertia\""),
        ("gear.g = { ENDS, ratio = 0 }", "gear.g.ratio is 0"),
        ("gear.g = { input = 'crank' }", "gear.g.output is missing; it must name a shaft or a hinge"),
        ("gear.g = { input = 'crank', output = 'axel' }", "did you mean \"axle\""),
        ("gear.g = { input = 'crank', output = 'crank' }", "output names the same as input"),
        ("gear.g = { input = 'crank', output = 'ram_a' }", "is the line \"ram_a\"; it must be a shaft"),
        ("clutch.c = { input = 'ram_slide', output = 'crank', max_torque = 1 }", "is the joint \"ram_slide\""),
        ("gearbox.g = { ENDS }", "ratios is missing"),
        ("gearbox.g = { ENDS, ratios = [2, 0] }", "ratios[2] is 0"),
        ("gearbox.g = { ENDS, ratios = [2], gear = -1 }", "gear is -1; it must be between 0 and 1"),
        ("gearbox.g = { ENDS, ratios = [2], gear = [{ time = 0, value = 0.5 }] }", "gear[1].value is 0.5"),
        ("clutch.c = { ENDS, max_torque = 1, engagement = 'on' }", "a number, or a list of { time, value }"),
        ("clutch.c = { ENDS, max_torque = 1, engagement = [{ time = 0, valu = 1 }] }", "engagement[1].valu is not"),
        ("clutch.c = { ENDS, max_torque = nan }", "max_torque is NaN"),
        ("brake.b = { shafts = ['axle', 'axle_wheel'], max_torque = 1 }", "brake.b.shafts[2] is \"axle_wheel\""),
        ("differential.d = { input = 'crank', outputs = ['axle'] }", "it must be a list of 2"),
        ("engine.e = { shaft = 'crank' }", "torque_curve is missing"),
        ("engine.e = { shaft = 'crank', torque_curve = [[9, 1], [8, 1]] }", "torque_curve[2][1] is 8"),
        ("engine.e = { shaft = 'crank', torque_curve = [[9, 1]], idle_speed = 9 }", "below the top speed"),
        ("converter.c = { ENDS, capacity = 1, stall_ratio = 6 }", "more power out than in"),
        ("converter.c = { ENDS, capacity = 1, capacity_curve = [[1, 1]] }", "without slip"),
        ("pump.p = { outlet = 'ram_a' }", "displacement is missing"),
        ("pump.p = { outlet = 'ram_a', flow = 1, shaft = 'crank' }", "leave one out"),
        ("valve.v = { supply = 'crank', a = 'ram_a', rated_flow = 1 }", "it must be a line or a tank"),
        ("valve.v = { supply = 'ram_b', a = 'ram_a', rated_flow = 1, opening = 2 }", "opening is 2"),
        ("relief_valve.r.inlet = 'ram_a'", "pressure is missing"),
        ("check_valve.c = {}", "one must name a line"),
        ("cylinder.c = { joint = 'axle', a = 'ram_a', bore = 0.1 }", "distance joint with limits"),
        ("cylinder.c = { joint = 'ram_slide', a = 'ram_a', bore = 0.1, rod = 0.1 }", "below the bore"),
    ];
    for (part, expected) in cases {
        let outcome = load(0.01, &(base.clone() + &part.replace("ENDS", ends)), &[]);
        let message = outcome.expect_err(part).to_string();
        assert!(message.contains(expected) && message.contains("rig.toml:"), "{part}: {message}");
    }
}
