within Gault;
model Tool "The soil's force on a blade or a bucket"
  extends Interfaces.ToolParameters;
  extends Interfaces.Contact;
  output Real payload(unit="kg") = report[1] "The soil that it pushes or carries";
  output Real diggingEnergy(unit="J") = report[2] "The work that it has done";
protected
  parameter Internal.ToolHandle handle = Internal.ToolHandle(ground.handle, getInstanceName(), mass,
    useLoad, centerOfMass, inertia, friction, if mesh == "" then "" else ground.pathOf(mesh),
    meshScale, cutsTowards, {width, height, thickness}, adhesion);
equation
  // With pre, what is given cannot depend on the force that answers it.
  when ground.tick then
    given = Internal.giveTool(handle, ground.count, pre(position), pre(orientation), pre(velocity),
      pre(angularVelocity), pre(otherForce), pre(otherTorque));
  end when;
  when ground.tick then
    (force, torque, report) = Internal.takeTool(handle, ground.stepped);
  end when;
end Tool;
