within Gault.MultiBody;
model Ground "Soil in a MultiBody world, with its gravity. Declare it inner, and name it ground"
  import Modelica.Mechanics.MultiBody.Types.GravityTypes;
  extends Gault.Ground(
    redeclare function pathOf = Modelica.Utilities.Files.loadResource,
    final center={0, 0, 0},
    final gravity=if world.gravityType == GravityTypes.UniformGravity
      then world.g*Modelica.Math.Vectors.normalize(world.n)*axes else {0, 0, 0});
  parameter Modelica.Units.SI.Position r_0[3] = {0, 0, 0} "The centre of the top surface, in the world";
  parameter Real up[3] = -world.n "The ground's z, in the world";
  parameter Real forward[3] = {1, 0, 0} "The ground's x, in the world";
  final parameter Real axes[3, 3] = axesOf(forward, up) "Turns the ground's vectors into the world's";
protected
  outer Modelica.Mechanics.MultiBody.World world;
initial equation
  assert(world.gravityType <> GravityTypes.PointGravity, "gault's ground needs uniform gravity");
  annotation (
    defaultComponentName="ground",
    defaultComponentPrefixes="inner",
    missingInnerMessage="The model has no inner Gault.MultiBody.Ground named ground, so one with the default soil and size is used.");
end Ground;
