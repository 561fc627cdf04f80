within Gault;
model Wheel "The soil's force on a wheel, whose origin is its hub and whose axle is its own y axis"
  extends Interfaces.WheelParameters;
  extends Interfaces.Contact;
  output Real sinkage(unit="m") = report[1] "Below the ground as it was before any wheel";
  output Real slip = report[2] "1 spinning, and -1 locked";
  output Real deflection(unit="m") = report[3] "Of the tyre";
protected
  parameter Internal.WheelHandle handle = Internal.WheelHandle(ground.handle, getInstanceName(),
    mass, useLoad, {spinInertia, tiltInertia}, friction, radius, width, tyreStiffness, grouserHeight);
equation
  // With pre, what is given cannot depend on the force that answers it.
  when ground.tick then
    given = Internal.giveWheel(handle, ground.count, pre(position), pre(orientation), pre(velocity),
      pre(angularVelocity), pre(otherForce), pre(otherTorque));
  end when;
  when ground.tick then
    (force, torque, report) = Internal.takeWheel(handle, ground.stepped);
  end when;
end Wheel;
