within Gault.MultiBody.Examples;
model Corner "A suspension, a motor and a wheel, which drives along frame_a's x with y up"
  import Modelica.Mechanics.{MultiBody, Rotational, Translational};
  parameter Real radius(unit="m") = 0.45;
  parameter Real mass(unit="kg") = 50;
  parameter Real tyreStiffness(unit="N/m") = 0;
  parameter Real topSpin(unit="rad/s") = 3 "That the motor aims for, from the second second on";
  parameter Real motorGain(unit="N.m.s/rad") = 400;

  MultiBody.Interfaces.Frame_a frame_a "At the hub, when the spring is slack"
    annotation (Placement(transformation(extent={{-116,-16},{-84,16}})));
  MultiBody.Joints.Prismatic strut(n={0, 1, 0}, useAxisFlange=true, s(fixed=true), v(fixed=true))
    annotation (Placement(transformation(extent={{-70,-10},{-50,10}})));
  Translational.Components.SpringDamper spring(c=30e3, d=3e3)
    annotation (Placement(transformation(extent={{-70,30},{-50,50}})));
  MultiBody.Joints.Revolute axle(n={0, 0, -1}, useAxisFlange=true, phi(fixed=true), w(fixed=true))
    annotation (Placement(transformation(extent={{-10,-10},{10,10}})));
  Rotational.Sources.Torque2 motor
    annotation (Placement(transformation(extent={{-10,30},{10,50}})));
  MultiBody.Parts.Body rim(m=mass, r_CM={0, 0, 0}, I_11=wheel.tiltInertia, I_22=wheel.tiltInertia,
    I_33=wheel.spinInertia)
    annotation (Placement(transformation(extent={{50,20},{70,40}})));
  Wheel wheel(radius=radius, width=0.3, mass=mass, tyreStiffness=tyreStiffness)
    annotation (Placement(transformation(extent={{50,-40},{70,-20}})));
equation
  motor.tau = motorGain*(topSpin*min(max(time - 1, 0), 1) - axle.w);
  connect(frame_a, strut.frame_a) annotation (Line(points={{-100,0},{-70,0}}));
  connect(strut.support, spring.flange_a) annotation (Line(points={{-64,6},{-70,6},{-70,40}}));
  connect(strut.axis, spring.flange_b) annotation (Line(points={{-52,6},{-50,6},{-50,40}}));
  connect(strut.frame_b, axle.frame_a) annotation (Line(points={{-50,0},{-10,0}}));
  connect(motor.flange_b, axle.axis) annotation (Line(points={{10,40},{10,10},{0,10}}));
  connect(motor.flange_a, axle.support) annotation (Line(points={{-10,40},{-10,10},{-6,10}}));
  connect(axle.frame_b, rim.frame_a) annotation (Line(points={{10,0},{30,0},{30,30},{50,30}}));
  connect(axle.frame_b, wheel.frame_a) annotation (Line(points={{10,0},{30,0},{30,-30},{50,-30}}));
end Corner;
