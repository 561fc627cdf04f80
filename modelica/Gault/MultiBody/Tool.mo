within Gault.MultiBody;
model Tool "The soil's force on a blade or a bucket"
  extends Interfaces.ToolParameters;
  extends Contact(final axes=axesOf(forward, up));
  parameter Real forward[3] = {1, 0, 0} "The tool's own x, in frame_a";
  parameter Real up[3] = {0, 1, 0} "The tool's own z, in frame_a";
  output Modelica.Units.SI.Mass payload = soil.payload "The soil that it pushes or carries";
  output Modelica.Units.SI.Energy diggingEnergy = soil.diggingEnergy "The work that it has done";
protected
  Gault.Tool soil(mesh=mesh, meshScale=meshScale, cutsTowards=cutsTowards, width=width,
    height=height, thickness=thickness, mass=mass, centerOfMass=centerOfMass, inertia=inertia,
    friction=friction, adhesion=adhesion, position=position, orientation=orientation,
    velocity=velocity, angularVelocity=angularVelocity, useLoad=useLoad,
    loadForce=otherForce*ground.axes, loadTorque=otherTorque*ground.axes);
equation
  soilForce = soil.force;
  soilTorque = soil.torque;
end Tool;
