within Gault;
model Probe "The height of the terrain at a point"
  parameter Real position[2](each unit="m") = {0, 0} "In the ground's x and y";
  final parameter Real initialHeight(unit="m", fixed=false) "For placing bodies in initial equations";
  Interfaces.RealOutput height(unit="m")
    annotation (Placement(transformation(extent={{100,-10},{120,10}})));
  output Real rutDepth(unit="m") = initialHeight - height;
protected
  outer Ground ground;
initial equation
  initialHeight = Internal.height(ground.handle, -1, position);
  height = initialHeight;
equation
  when ground.tick then
    height = Internal.height(ground.handle, ground.stepped, position);
  end when;
  annotation (Icon(graphics={
    Rectangle(extent={{-100,-55},{100,-100}}, pattern=LinePattern.None, fillColor={150,110,70},
      fillPattern=FillPattern.Solid),
    Line(points={{100,0},{0,0},{0,-55}}, color={0,0,127}, arrow={Arrow.None,Arrow.Filled}),
    Text(extent={{-150,80},{150,40}}, textString="%name", textColor={0,0,255})}));
end Probe;
