/* Exact friction, the classical steppers, bonds and rock. */
#include "support.h"

#define PROBLEM "contact_problem.tmp"

static gault_world *exact_world(void) {
  gault_simulation_def def;
  gault_world *world;
  OK(gault_simulation_def_default(&def, sizeof def));
  def.solver_method = GAULT_SOLVER_EXACT;
  def.solver_friction_solver = 12;
  FAILS(gault_world_create(&def, &world), INVALID_VALUE, "solver_friction_solver");
  def.solver_friction_solver = GAULT_FRICTION_PROXIMAL;
  def.solver_stepper = GAULT_STEPPER_MOREAU_JEAN;
  OK(gault_world_create(&def, &world));
  return world;
}

static void a_rock_stands_on_its_bond_and_then_on_its_contacts(void) {
  gault_world *world = exact_world();
  gault_shape_def shape, base;
  gault_bond_def cement;
  gault_joint_set_def bedding;
  gault_rock_def def;
  gault_rock_id rock;
  OK(gault_shape_def_default(&shape, sizeof shape));
  OK(gault_bond_def_default(&cement, sizeof cement));
  OK(gault_joint_set_def_default(&bedding, sizeof bedding));
  OK(gault_rock_def_default(&def, sizeof def));
  shape.size = (gault_vec3){1.0, 1.0, 2.0};
  base = shape;
  base.position.z = -1.5;
  bedding.bond = &cement;
  def.shape = &shape;
  def.fixed = &base;
  def.joint_sets = &bedding;
  def.fixed_count = def.joint_set_count = 1;
  REFUSED(world, gault_world_add_rock(world, "rock", &def, &rock), INVALID_VALUE,
          "joint_sets[1].bond.stiffness");
  cement.stiffness = 1e10;
  cement.tensile_strength = cement.cohesion = 1e5;
  cement.fracture_energy = 50.0;
  OK(gault_world_add_rock(world, "rock", &def, &rock));
  OK(gault_world_step(world, 0.2));

  gault_body_id blocks[2];
  gault_bond_id bond;
  gault_bond_report held;
  gault_rock_report report;
  size_t count;
  OK(gault_rock_list_blocks(world, rock, blocks, 2, &count));
  OK(gault_world_list_bonds(world, &bond, 1, &count));
  OK(gault_bond_get_report(world, bond, &held, sizeof held));
  OK(gault_rock_get_report(world, rock, &report, sizeof report));
  CHECK(fabs(held.area - 1) < 1e-9 && fabs(held.force.z / (report.mass * 9.81) - 1) < 1e-3);
  CHECK(held.second.bits == blocks[1].bits && signal_value(world, "rock.damage") == 0);

  OK(gault_world_remove_bond(world, bond));
  FAILS(gault_bond_get_report(world, bond, &held, sizeof held), INVALID_ID, "stale");
  OK(gault_world_step(world, 0.1));
  double residual, borne = 0;
  OK(gault_world_get_solver_residual(world, &residual));
  gault_exact_def exact;
  gault_exact_report solved;
  gault_vec3 reactions[16];
  OK(gault_exact_def_default(&exact, sizeof exact));
  OK(gault_world_write_contact_problem(world, PROBLEM));
  OK(gault_contact_problem_solve(PROBLEM, &exact, reactions, 16, &count, &solved, sizeof solved));
  CHECK(remove(PROBLEM) == 0 && residual < 1e-8 && solved.residual < 1e-8);
  while (count--) borne += reactions[count].x / STEP;
  CHECK(fabs(borne / (report.mass * 9.81) - 1) < 1e-4);

  OK(gault_world_add_bond(world, "grout", blocks[0], blocks[1], &cement, &bond));
  gault_bond_info of_bond;
  gault_rock_info of_rock;
  OK(gault_bond_get_info(world, bond, &of_bond, sizeof of_bond));
  OK(gault_rock_get_info(world, rock, &of_rock, sizeof of_rock));
  CHECK(strcmp(of_bond.name, "grout") == 0 && strcmp(of_rock.name, "rock") == 0);
  OK(gault_world_remove_rock(world, rock));
  FAILS(gault_world_find_bond(world, "grout", &bond), NOT_FOUND, "grout");
  gault_world_destroy(world);
}

void test_rock(void) { RUN(a_rock_stands_on_its_bond_and_then_on_its_contacts); }
