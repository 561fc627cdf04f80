within Gault;
package MultiBody "Ground, wheels and tools on the frames of Modelica.Mechanics.MultiBody"
  annotation (Documentation(info="<html>
<p>These need the Modelica Standard Library 4 to be loaded. A wheel or a tool is a force element:
connect it to the frame of your own body, which keeps the mass.</p>
</html>"));
end MultiBody;
