within Gault.Examples;
model QuarterCar "A wheel under a sprung mass settles into sand, and then drives off"
  parameter Real bodyMass(unit="kg") = 350;
  parameter Real wheelMass(unit="kg") = 50;
  parameter Real radius(unit="m") = 0.45;
  parameter Real stiffness(unit="N/m") = 30e3 "Of the suspension";
  parameter Real damping(unit="N.s/m") = 3e3;
  parameter Real topSpin(unit="rad/s") = 3 "That the motor aims for, from the second second on";
  parameter Real motorGain(unit="N.m.s/rad") = 400;
  constant Real g(unit="m/s2") = 9.81;

  inner Ground ground(soil="sand-2", extent={12, 3}, center={4, 0, 0});
  Wheel wheel(radius=radius, width=0.3, mass=wheelMass,
    position={x, 0, z}, orientation=Quaternions.about({0, 1, 0}, angle),
    velocity={speed, 0, climb}, angularVelocity={0, spin, 0});
  Probe rut(position={1.5, 0});

  Real x(unit="m", start=0, fixed=true);
  Real speed(unit="m/s", start=0, fixed=true);
  Real z(unit="m", start=radius, fixed=true) "Of the hub";
  Real climb(unit="m/s", start=0, fixed=true);
  Real angle(unit="rad", start=0, fixed=true);
  Real spin(unit="rad/s", start=0, fixed=true);
  Real bodyZ(unit="m", start=radius, fixed=true) "That of the hub, when the spring is slack";
  Real bodyClimb(unit="m/s", start=0, fixed=true);
  Real suspension(unit="N") = stiffness*(z - bodyZ) + damping*(climb - bodyClimb);
  Real drive(unit="N.m") = motorGain*(topSpin*min(max(time - 1, 0), 1) - spin);
equation
  der({x, z, angle, bodyZ}) = {speed, climb, spin, bodyClimb};
  (bodyMass + wheelMass)*der(speed) = wheel.force[1];
  wheelMass*(der(climb) + g) = wheel.force[3] - suspension;
  bodyMass*(der(bodyClimb) + g) = suspension;
  wheel.spinInertia*der(spin) = wheel.torque[2] + drive;
  annotation (experiment(StopTime=5, Interval=0.005));
end QuarterCar;
