/* Drivelines and hydraulics. */
#include "support.h"

#define PI 3.14159265358979323846
#define DEFAULT(kind, def) \
  gault_##kind##_def def;  \
  OK(gault_##kind##_def_default(&def, sizeof def))

static int near(double found, double expected, double tolerance) {
  return fabs(found - expected) <= tolerance * fabs(expected);
}

static void add_shaft(gault_world *world, const char *name, double drag) {
  gault_part_id part;
  DEFAULT(shaft, def);
  def.inertia = 0.1;
  def.drag = drag;
  OK(gault_world_add_shaft(world, name, &def, &part));
}

static void add_line(gault_world *world, const char *name) {
  gault_part_id part;
  DEFAULT(line, def);
  OK(gault_world_add_line(world, name, &def, &part));
}

static void a_stalled_driveline_multiplies_the_engines_torque(void) {
  gault_world *world = empty_world();
  const char *const shafts[] = {"left", "right", "crank", "turbine", "lay", "main", "pinion"};
  for (size_t index = 0; index < LENGTH(shafts); index++) add_shaft(world, shafts[index], 0.0);
  gault_part_id part, box;

  const gault_vec2 torques[] = {{300.0, 400.0}};
  const gault_command throttles[] = {{0.0, 1.0}};
  DEFAULT(engine, engine);
  engine.shaft = "crank";
  engine.torque_curve = torques;
  engine.torque_curve_count = LENGTH(torques);
  engine.governor = GAULT_GOVERNOR_ALL_SPEED;
  engine.commands = throttles;
  engine.command_count = LENGTH(throttles);
  OK(gault_world_add_engine(world, "engine", &engine, &part));
  DEFAULT(converter, converter);
  converter.input = "crank";
  converter.output = "turbine";
  converter.capacity = 0.01;
  OK(gault_world_add_converter(world, "converter", &converter, &part));
  DEFAULT(clutch, clutch);
  clutch.input = "turbine";
  clutch.output = "lay";
  clutch.max_torque = 1e3;
  OK(gault_world_add_clutch(world, "clutch", &clutch, &part));
  const double ratios[] = {3.0, 1.5};
  DEFAULT(gearbox, gearbox);
  gearbox.input = "lay";
  gearbox.output = "main";
  gearbox.ratios = gearbox.reverse_ratios = ratios;
  gearbox.ratio_count = LENGTH(ratios);
  gearbox.reverse_ratio_count = 1;
  OK(gault_world_add_gearbox(world, "box", &gearbox, &box));
  gault_part_info info;
  OK(gault_part_get_info(world, box, &info, sizeof info));
  CHECK(strcmp(info.name, "box") == 0 && info.kind == GAULT_PART_GEARBOX);
  DEFAULT(gear, gear);
  gear.input = "main";
  gear.output = "pinion";
  gear.ratio = 2.0;
  OK(gault_world_add_gear(world, "drop", &gear, &part));
  DEFAULT(differential, differential);
  differential.input = "pinion";
  differential.outputs[0] = "left";
  differential.outputs[1] = "right";
  differential.ratio = 5.0;
  OK(gault_world_add_differential(world, "axle", &differential, &part));
  DEFAULT(brake, brake);
  brake.shafts = shafts;
  brake.shaft_count = 2;
  brake.max_torque = 2e4;
  brake.engagement = 1.0;
  OK(gault_world_add_brake(world, "", &brake, &part));

  double torque;
  OK(gault_world_step(world, 2.0));
  OK(gault_part_command(world, box, -1.0));
  OK(gault_world_step(world, 1.0));
  OK(gault_world_step(world, STEP));
  OK(gault_part_get_value(world, part, "torque", &torque));
  CHECK(near(torque, 400.0 * 2.0 * 3.0 * 2.0 * 5.0, 1e-6));
  CHECK(near(signal_value(world, "axle.first_torque"), -torque / 2.0, 1e-6));

  size_t count;
  REFUSED(world, gault_part_command(world, box, -2.0), INVALID_VALUE, "between -1 and 2");
  REFUSED(world, gault_part_get_value(world, box, "flow", &torque), NOT_FOUND, "gear, torque");
  OK(gault_world_find_part(world, "main", &part));
  OK(gault_world_remove_part(world, part));
  OK(gault_world_list_parts(world, NULL, 0, &count));
  CHECK(count == 14 - 3);
  REFUSED(world, gault_part_command(world, box, 0.0), INVALID_ID, "stale");
  OK(gault_world_destroy(world));
}

static void oil_drives_a_motor_and_a_cylinder_in_series(void) {
  gault_world *world = empty_world();
  const gault_body_id ball = add_ball(world, "ball", (gault_vec3){0.0, 0.0, 0.0});
  const gault_limits stroke = {0.0, 1.0};
  gault_joint_id joint;
  DEFAULT(joint, slide);
  slide.type = GAULT_JOINT_PRISMATIC;
  slide.axis.z = 1.0;
  slide.limits = &stroke;
  OK(gault_world_add_joint(world, "slide", (gault_body_id){0}, ball, &slide, &joint));
  const char *const lines[] = {"supply", "fed", "spent", "cap"};
  for (size_t index = 0; index < LENGTH(lines); index++) add_line(world, lines[index]);
  add_shaft(world, "fan", 1.0);
  gault_part_id part;

  DEFAULT(tank, tank);
  OK(gault_world_add_tank(world, "sump", &tank, &part));
  DEFAULT(pump, pump);
  pump.inlet = "sump";
  pump.outlet = "supply";
  pump.flow = 1e-3;
  OK(gault_world_add_pump(world, "pump", &pump, &part));
  DEFAULT(relief_valve, relief);
  relief.inlet = "supply";
  relief.pressure = 1e7;
  OK(gault_world_add_relief_valve(world, "relief", &relief, &part));
  DEFAULT(valve, valve);
  valve.supply = "supply";
  valve.a = "fed";
  valve.rated_flow = 1e-3;
  valve.opening = 1.0;
  OK(gault_world_add_valve(world, "valve", &valve, &part));
  DEFAULT(hydraulic_motor, motor);
  motor.shaft = "fan";
  motor.a = "fed";
  motor.b = "spent";
  motor.displacement = 2e-4;
  OK(gault_world_add_hydraulic_motor(world, "motor", &motor, &part));
  DEFAULT(check_valve, check);
  check.inlet = "spent";
  check.outlet = "cap";
  OK(gault_world_add_check_valve(world, "check", &check, &part));
  DEFAULT(cylinder, cylinder);
  cylinder.joint = "slide";
  cylinder.a = "cap";
  cylinder.bore = 0.1;
  OK(gault_world_add_cylinder(world, "ram", &cylinder, &part));

  OK(gault_world_step(world, 2.0));
  CHECK(near(signal_value(world, "fan.speed"), 2.0 * PI * 1e-3 / 2e-4, 1e-4));
  CHECK(near(signal_value(world, "ram.speed"), 1e-3 / (PI * 0.05 * 0.05), 1e-4));
  CHECK(near(signal_value(world, "sump.oil"), -2e-3, 1e-9));
  OK(gault_world_destroy(world));
}

static void a_bad_part_is_refused(void) {
  gault_world *world = empty_world();
  add_shaft(world, "crank", 0.0);
  add_line(world, "hose");
  gault_part_id part;
  DEFAULT(gear, gear);
  gear.input = "crank";
  REFUSED(world, gault_world_add_gear(world, "g", &gear, &part), NULL_POINTER, "output");
  gear.output = "hose";
  REFUSED(world, gault_world_add_gear(world, "g", &gear, &part), INVALID_VALUE, "a shaft");
  const char *const shafts[] = {"crank", NULL};
  DEFAULT(brake, brake);
  brake.shafts = shafts;
  brake.shaft_count = LENGTH(shafts);
  REFUSED(world, gault_world_add_brake(world, "b", &brake, &part), NULL_POINTER, "shafts[2]");
  DEFAULT(tank, tank);
  REFUSED(world, gault_world_add_tank(world, "t", &tank, NULL), NULL_POINTER, "part");
  REFUSED(world, gault_world_add_tank(world, "hose", &tank, &part), INVALID_VALUE, "taken");
  OK(gault_world_destroy(world));
}

void test_power(void) {
  RUN(a_stalled_driveline_multiplies_the_engines_torque);
  RUN(oil_drives_a_motor_and_a_cylinder_in_series);
  RUN(a_bad_part_is_refused);
}
