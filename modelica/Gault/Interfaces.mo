within Gault;
package Interfaces "Connectors, and what the components share"
  connector RealInput = input Real "Connects to the standard library's signals"
    annotation (Icon(graphics={Polygon(points={{-100,100},{100,0},{-100,-100},{-100,100}},
      lineColor={0,0,127}, fillColor={0,0,127}, fillPattern=FillPattern.Solid)}));

  connector RealOutput = output Real "Connects to the standard library's signals"
    annotation (Icon(graphics={Polygon(points={{-100,100},{100,0},{-100,-100},{-100,100}},
      lineColor={0,0,127}, fillColor={255,255,255}, fillPattern=FillPattern.Solid)}));

  partial model WheelParameters "What describes a wheel"
    parameter Real radius(unit="m", min=0, start=0.5) "Of the rim, or of the unloaded tyre";
    parameter Real width(unit="m", min=0, start=0.3);
    parameter Real mass(unit="kg", min=0, start=50)
      "Of all that is rigidly behind the contact; 0 if the motion is prescribed";
    parameter Real spinInertia(unit="kg.m2", min=0) = mass*radius^2/2
      "About the axle, with all that turns rigidly with it";
    parameter Real tiltInertia(unit="kg.m2", min=0) =
      max(spinInertia/2, mass*(3*radius^2 + width^2)/12) "About a diameter";
    parameter Real friction(min=0) = 0.8 "Between the tread and soil";
    parameter Real tyreStiffness(unit="N/m", min=0) = 0 "Towards the hub; 0 is rigid";
    parameter Real grouserHeight(unit="m", min=0) = 0 "With any, soil shears on soil";
    annotation (Icon(graphics={
      Rectangle(extent={{-100,-55},{100,-100}}, pattern=LinePattern.None, fillColor={150,110,70},
        fillPattern=FillPattern.Solid),
      Ellipse(extent={{-70,70},{70,-70}}, fillColor={64,64,64}, fillPattern=FillPattern.Solid),
      Ellipse(extent={{-35,35},{35,-35}}, fillColor={215,215,215}, fillPattern=FillPattern.Solid),
      Text(extent={{-150,145},{150,105}}, textString="%name", textColor={0,0,255})}));
  end WheelParameters;

  partial model ToolParameters "What describes a blade or a bucket, in its own axes"
    parameter String mesh = "" "An OBJ or STL file, by path or modelica:// URI; without one it is a plate"
      annotation (Dialog(group="Mesh", loadSelector(filter="Meshes (*.stl *.obj)")));
    parameter Real meshScale = 1 "Metres in a unit of the file"
      annotation (Dialog(group="Mesh", enable=mesh <> ""));
    parameter Real cutsTowards[3] = {1, 0, 0} "Roughly the way that its edge moves as it cuts"
      annotation (Dialog(group="Mesh", enable=mesh <> ""));
    parameter Real width(unit="m", min=0) = 1 "Along y; the origin is the middle of the cutting edge"
      annotation (Dialog(group="Plate", enable=mesh == ""));
    parameter Real height(unit="m", min=0) = 0.5 "Along z"
      annotation (Dialog(group="Plate", enable=mesh == ""));
    parameter Real thickness(unit="m", min=0) = 0.02 "Behind the face, which looks along x"
      annotation (Dialog(group="Plate", enable=mesh == ""));
    parameter Real mass(unit="kg", min=0, start=100)
      "Of all that is rigidly behind the contact; 0 if the motion is prescribed";
    parameter Real centerOfMass[3](each unit="m") = {0, 0, 0};
    parameter Real inertia[3, 3](each unit="kg.m2") = zeros(3, 3)
      "About the centre of mass; zeros take it from the shape";
    parameter Real friction(min=0) = 0.5 "Against soil";
    parameter Real adhesion(unit="Pa", min=0) = 0 "Between the face and soil";
    annotation (Icon(graphics={
      Polygon(points={{-100,-70},{0,-70},{0,10},{30,0},{75,-45},{100,-45},{100,-100},{-100,-100}},
        pattern=LinePattern.None, fillColor={150,110,70}, fillPattern=FillPattern.Solid),
      Rectangle(extent={{-16,70},{0,-70}}, fillColor={64,64,64}, fillPattern=FillPattern.Solid),
      Text(extent={{-150,145},{150,105}}, textString="%name", textColor={0,0,255})}));
  end ToolParameters;

  partial model Load "What else acts on a body, for a model that knows it"
    parameter Boolean useLoad = false "Whether you give it; otherwise gault estimates it"
      annotation (Evaluate=true, choices(checkBox=true));
    RealInput loadForce[3](each unit="N") if useLoad "All but gravity and the soil"
      annotation (Placement(transformation(origin={-40,-120}, extent={{-20,-20},{20,20}}, rotation=90)));
    RealInput loadTorque[3](each unit="N.m") if useLoad "The same, about the body's origin"
      annotation (Placement(transformation(origin={40,-120}, extent={{-20,-20},{20,20}}, rotation=90)));
  protected
    RealInput otherForce[3](each unit="N");
    RealInput otherTorque[3](each unit="N.m");
  equation
    connect(loadForce, otherForce);
    connect(loadTorque, otherTorque);
    if not useLoad then
      otherForce = zeros(3);
      otherTorque = zeros(3);
    end if;
  end Load;

  partial model Contact "A body of yours on the ground. All is in the ground's axes, with z up"
    extends Load;
    RealInput position[3](each unit="m") "Of its origin"
      annotation (Placement(transformation(extent={{-140,60},{-100,100}})));
    RealInput orientation[4] "A quaternion: w, x, y, z"
      annotation (Placement(transformation(extent={{-140,10},{-100,50}})));
    RealInput velocity[3](each unit="m/s") "Of its origin"
      annotation (Placement(transformation(extent={{-140,-50},{-100,-10}})));
    RealInput angularVelocity[3](each unit="rad/s")
      annotation (Placement(transformation(extent={{-140,-100},{-100,-60}})));
    RealOutput force[3](each unit="N", each start=0, each fixed=true) "What the soil exerts on it"
      annotation (Placement(transformation(extent={{100,30},{120,50}})));
    RealOutput torque[3](each unit="N.m", each start=0, each fixed=true) "The same, about its origin"
      annotation (Placement(transformation(extent={{100,-50},{120,-30}})));
  protected
    outer Ground ground;
    discrete Real given(start=0, fixed=true);
    discrete Real report[3](each start=0, each fixed=true);
    Internal.Answer answer(given=given);
  equation
    connect(answer.roll, ground.roll);
  end Contact;
end Interfaces;
