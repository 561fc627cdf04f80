within Gault.MultiBody;
model Wheel "The soil's force on a wheel. Connect it to the hub's frame, which turns with the wheel"
  extends Interfaces.WheelParameters;
  extends Contact(final axes=axesOf(across, cross(across, n)));
  parameter Real n[3] = {0, 0, 1} "The axle, in frame_a";
  output Modelica.Units.SI.Length sinkage = soil.sinkage "Below the ground as it was before any wheel";
  output Real slip = soil.slip "1 spinning, and -1 locked";
  output Modelica.Units.SI.Length deflection = soil.deflection "Of the tyre";
protected
  parameter Real across[3] = cross(n, if abs(n[1]) < abs(n[3]) then {1, 0, 0} elseif
    abs(n[2]) < abs(n[1]) then {0, 1, 0} else {0, 0, 1}) "Any diameter";
  Gault.Wheel soil(radius=radius, width=width, mass=mass, spinInertia=spinInertia,
    tiltInertia=tiltInertia, friction=friction, tyreStiffness=tyreStiffness,
    grouserHeight=grouserHeight, position=position, orientation=orientation, velocity=velocity,
    angularVelocity=angularVelocity, useLoad=useLoad,
    loadForce=otherForce*ground.axes, loadTorque=otherTorque*ground.axes);
equation
  soilForce = soil.force;
  soilTorque = soil.torque;
end Wheel;
