within Gault;
model Ground "Soil that wheels and tools share. Declare it inner, and name it ground"
  parameter Real samplePeriod(unit="s", min=0) = 0.002 "Between exchanges of motion for force";
  parameter String scene = "" "A scene file, by path or modelica:// URI, in place of the terrain below"
    annotation (Dialog(loadSelector(filter="Scenes (*.toml)")));
  parameter String soil = "dirt-1" "One of gault's library"
    annotation (Dialog(group="Terrain", enable=scene == ""));
  parameter String heightFile = "" "An elevation file, by path or modelica:// URI; level without one"
    annotation (Dialog(group="Terrain", enable=scene == "", loadSelector(filter="Elevation (*.asc *.tif *.tiff *.xyz *.xml *.png *.bmp)")));
  parameter Real extent[2](each unit="m") = if heightFile == "" then {20, 10} else {0, 0}
    "Along x and y; zeros take the whole height file"
    annotation (Dialog(group="Terrain", enable=scene == ""));
  parameter Real center[3](each unit="m") = {0, 0, 0} "Of the top surface"
    annotation (Dialog(group="Terrain", enable=scene == ""));
  parameter Real cell(unit="m", min=0) = 0.05 "The width of a cell; dug particles are about as wide"
    annotation (Dialog(group="Terrain", enable=scene == ""));
  parameter Real depth(unit="m", min=0) = 2 "Of soil over the bedrock"
    annotation (Dialog(group="Terrain", enable=scene == ""));
  parameter Real gravity[3](each unit="m/s2") = {0, 0, -9.81} "The same as your bodies feel";
  parameter String overrides[:] = {""} "Any keys of the scene, each as KEY=VALUE"
    annotation (Dialog(tab="Advanced"));
  parameter Real rollback(unit="s", min=0) = 0.5 "How far back a master may set the model's state"
    annotation (Dialog(tab="Advanced"));
  parameter Integer threads(min=1) = 1 "Results are the same for any number"
    annotation (Dialog(tab="Advanced"));
  replaceable function pathOf = Internal.openModelicaPath constrainedby Internal.PathOf
    "Turns URIs into paths" annotation (Dialog(tab="Advanced"));

  // The rest is for wheels, tools and probes.
  final parameter Internal.GroundHandle handle = Internal.GroundHandle(
    if scene == "" then pathOf("modelica://Gault/Resources/Scenes/ground.toml") else pathOf(scene),
    if scene == "" then soil else "", extent, cell, depth,
    if heightFile == "" then "" else pathOf(heightFile),
    center, gravity, overrides, samplePeriod, rollback, threads);
  Boolean tick "True at each sample" annotation (HideResult=true);
  discrete Integer count(start=-1, fixed=true) "The sample that bodies give their states for"
    annotation (HideResult=true);
  discrete Integer stepped(start=-1, fixed=true) "The same, once the ground has stepped from it"
    annotation (HideResult=true);
  Internal.Roll roll annotation (HideResult=true);
protected
  parameter Real startTime(unit="s", fixed=false);
initial equation
  startTime = time;
equation
  roll.unused = 0;
  tick = sample(startTime, samplePeriod);
  when tick then
    count = pre(count) + 1;
  end when;
  // Apart from the clause above, since the bodies' own must be sorted between the two.
  when tick then
    stepped = Internal.step(handle, count, roll.given);
  end when;
  annotation (
    defaultComponentName="ground",
    defaultComponentPrefixes="inner",
    missingInnerMessage="The model has no inner Gault.Ground named ground, so one with the default soil and size is used.",
    Icon(graphics={
      Polygon(points={{-100,20},{-55,20},{-40,35},{-25,-15},{25,-15},{40,35},{55,20},{100,20},
        {100,-100},{-100,-100}}, fillColor={150,110,70}, fillPattern=FillPattern.Solid),
      Text(extent={{-150,100},{150,60}}, textString="%name", textColor={0,0,255})}));
end Ground;
