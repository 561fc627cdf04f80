within Gault.MultiBody.Examples;
model QuarterCar "A wheel under a sprung mass settles into sand, and then drives off"
  import Modelica.Mechanics.MultiBody;
  extends Modelica.Icons.Example;
  inner MultiBody.World world(g=9.81)
    annotation (Placement(transformation(extent={{-90,-10},{-70,10}})));
  inner Ground ground(soil="sand-2", extent={12, 3}, r_0={4, 0, 0})
    annotation (Placement(transformation(extent={{-90,-60},{-70,-40}})));
  MultiBody.Joints.Prismatic track(n={1, 0, 0}, s(fixed=true), v(fixed=true))
    annotation (Placement(transformation(extent={{-50,-10},{-30,10}})));
  MultiBody.Joints.Prismatic lift(n={0, 1, 0}, s(start=corner.radius, fixed=true), v(fixed=true))
    annotation (Placement(transformation(extent={{-10,-10},{10,10}})));
  MultiBody.Parts.Body body(m=350, r_CM={0, 0, 0})
    annotation (Placement(transformation(extent={{50,20},{70,40}})));
  Corner corner annotation (Placement(transformation(extent={{50,-40},{70,-20}})));
equation
  connect(world.frame_b, track.frame_a) annotation (Line(points={{-70,0},{-50,0}}));
  connect(track.frame_b, lift.frame_a) annotation (Line(points={{-30,0},{-10,0}}));
  connect(lift.frame_b, body.frame_a) annotation (Line(points={{10,0},{30,0},{30,30},{50,30}}));
  connect(lift.frame_b, corner.frame_a) annotation (Line(points={{10,0},{30,0},{30,-30},{50,-30}}));
  annotation (experiment(StopTime=5, Interval=0.005));
end QuarterCar;
