within Gault.Examples;
model Grading "A blade on a carriage takes a level cut, and slows as its pile grows"
  parameter Real mass(unit="kg") = 500;
  parameter Real cut(unit="m") = 0.1 "The depth of the edge, from the second second on";
  parameter Real topSpeed(unit="m/s") = 0.8 "That the drive aims for";
  parameter Real driveGain(unit="N.s/m") = 20e3;

  inner Ground ground(samplePeriod=0.01, soil="dirt-1", extent={8, 5}, center={2, 0, 0}, cell=0.1);
  // The carriage holds its height and its angle whatever the soil does, so it is given no mass.
  Tool blade(width=1.2, height=0.6, mass=0,
    position={x, 0, z}, orientation={1, 0, 0, 0},
    velocity={speed, 0, der(z)}, angularVelocity={0, 0, 0});
  Probe floor(position={1.5, 0});

  Real x(unit="m", start=0, fixed=true);
  Real speed(unit="m/s", start=0, fixed=true);
  Real z(unit="m") = -cut*min(time, 1);
equation
  der(x) = speed;
  mass*der(speed) = driveGain*(topSpeed - speed) + blade.force[1];
  annotation (experiment(StopTime=5, Interval=0.01));
end Grading;
