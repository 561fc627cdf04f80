within Gault.MultiBody;
partial model Contact "Turns a frame's motion into the ground's axes, and the soil's wrench back"
  extends Interfaces.Load;
  Modelica.Mechanics.MultiBody.Interfaces.Frame_a frame_a "At the hub, or at the tool's origin"
    annotation (Placement(transformation(extent={{-116,-16},{-84,16}})));
  output Modelica.Units.SI.Force force[3] = ground.axes*soilForce "What the soil exerts, in the world";
  output Modelica.Units.SI.Torque torque[3] = ground.axes*soilTorque "The same, about frame_a";
protected
  outer Ground ground;
  parameter Real axes[3, 3] "Turns the wheel's or the tool's own vectors into frame_a's";
  // In the ground's axes. A row vector times a matrix turns it backwards.
  Real position[3] = (frame_a.r_0 - ground.r_0)*ground.axes;
  Real orientation[4] = Quaternions.fromAxes(transpose(frame_a.R.T*ground.axes)*axes);
  Real velocity[3] = der(frame_a.r_0)*ground.axes;
  Real angularVelocity[3] = frame_a.R.w*frame_a.R.T*ground.axes;
  Real soilForce[3];
  Real soilTorque[3];
equation
  // A cut force is what the rest exerts on this component, which has no mass to keep any of it.
  frame_a.f = -frame_a.R.T*force;
  frame_a.t = -frame_a.R.T*torque;
end Contact;
