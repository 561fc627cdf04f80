within Gault.MultiBody.Examples;
model FourWheels "A four-wheel-drive vehicle on tyres settles, drives off and turns left"
  import Modelica.Mechanics.{MultiBody, Rotational};
  extends Modelica.Icons.Example;
  parameter Real mounts[4, 3](each unit="m") =
    [1.3, -0.3, -0.8; 1.3, -0.3, 0.8; -1.3, -0.3, -0.8; -1.3, -0.3, 0.8]
    "The hubs from the body's centre, with slack springs: front left, front right, and the rear";
  parameter Real lock(unit="rad") = 0.3 "How far the front wheels steer, from the fourth second on";

  inner MultiBody.World world(g=9.81)
    annotation (Placement(transformation(extent={{-90,-60},{-70,-40}})));
  inner Ground ground(soil="sand-2", extent={20, 14}, r_0={6, 0, -3})
    annotation (Placement(transformation(extent={{-50,-60},{-30,-40}})));
  MultiBody.Parts.Body body(m=1400, r_CM={0, 0, 0}, I_11=600, I_22=2300, I_33=2000,
    r_0(start={0, 0.75, 0}, each fixed=true), v_0(each fixed=true), angles_fixed=true, w_0_fixed=true)
    annotation (Placement(transformation(extent={{-70,-10},{-90,10}})));
  MultiBody.Parts.FixedTranslation mount[4](r=mounts)
    annotation (Placement(transformation(extent={{-50,-10},{-30,10}})));
  MultiBody.Joints.Revolute kingpin[4](each n={0, 1, 0}, each useAxisFlange=true)
    annotation (Placement(transformation(extent={{0,-10},{20,10}})));
  Rotational.Sources.Position steering[4](each useSupport=true, each f_crit=20, w(each fixed=true))
    annotation (Placement(transformation(extent={{-20,30},{0,50}})));
  Corner corner[4](each tyreStiffness=300e3, each topSpin=4, each motorGain=200)
    annotation (Placement(transformation(extent={{50,-10},{70,10}})));
equation
  steering.phi_ref = {1, 1, 0, 0}*lock*min(max(time - 3, 0), 1);
  for i in 1:4 loop
    connect(body.frame_a, mount[i].frame_a) annotation (Line(points={{-70,0},{-50,0}}));
  end for;
  connect(mount.frame_b, kingpin.frame_a) annotation (Line(points={{-30,0},{0,0}}));
  connect(steering.flange, kingpin.axis) annotation (Line(points={{0,40},{10,40},{10,10}}));
  connect(steering.support, kingpin.support) annotation (Line(points={{-10,30},{-10,10},{4,10}}));
  connect(kingpin.frame_b, corner.frame_a) annotation (Line(points={{20,0},{50,0}}));
  annotation (experiment(StopTime=7, Interval=0.005));
end FourWheels;
