within Gault.MultiBody.Examples;
model Grading "A blade on a carriage takes a level cut, and slows as its pile grows"
  import Modelica.Mechanics.{MultiBody, Translational};
  extends Modelica.Icons.Example;
  inner MultiBody.World world(g=9.81)
    annotation (Placement(transformation(extent={{-90,-10},{-70,10}})));
  inner Ground ground(samplePeriod=0.01, soil="dirt-1", extent={8, 5}, r_0={2, 0, 0}, cell=0.1)
    annotation (Placement(transformation(extent={{-90,-60},{-70,-40}})));
  MultiBody.Joints.Prismatic track(n={1, 0, 0}, useAxisFlange=true, s(fixed=true), v(fixed=true))
    annotation (Placement(transformation(extent={{-50,-10},{-30,10}})));
  Translational.Sources.Force drive
    annotation (Placement(transformation(extent={{-60,30},{-40,50}})));
  MultiBody.Joints.Prismatic lift(n={0, 1, 0}, useAxisFlange=true)
    annotation (Placement(transformation(extent={{-10,-10},{10,10}})));
  Translational.Sources.Position depth(f_crit=20, v(fixed=true))
    annotation (Placement(transformation(extent={{-20,30},{0,50}})));
  MultiBody.Parts.Body carriage(m=500, r_CM={0, 0, 0})
    annotation (Placement(transformation(extent={{50,20},{70,40}})));
  Tool blade(width=1.2, height=0.6, mass=0)
    annotation (Placement(transformation(extent={{50,-40},{70,-20}})));
equation
  drive.f = 20e3*(0.8 - track.v);
  depth.s_ref = -0.1*min(time, 1);
  connect(world.frame_b, track.frame_a) annotation (Line(points={{-70,0},{-50,0}}));
  connect(drive.flange, track.axis) annotation (Line(points={{-40,40},{-32,40},{-32,6}}));
  connect(track.frame_b, lift.frame_a) annotation (Line(points={{-30,0},{-10,0}}));
  connect(depth.flange, lift.axis) annotation (Line(points={{0,40},{8,40},{8,6}}));
  connect(lift.frame_b, carriage.frame_a) annotation (Line(points={{10,0},{30,0},{30,30},{50,30}}));
  connect(lift.frame_b, blade.frame_a) annotation (Line(points={{10,0},{30,0},{30,-30},{50,-30}}));
  annotation (experiment(StopTime=5, Interval=0.01));
end Grading;
