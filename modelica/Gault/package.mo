within;
package Gault "Deformable ground for wheels and tools"
  // No uses(Modelica): only Gault.MultiBody needs the standard library, and the rest must load without it.
  annotation (version="0.1.0", Documentation(info="<html>
<p>Put one <code>inner</code> <a href=\"modelica://Gault.Ground\">Ground</a> named <code>ground</code>
in your model, and any number of <a href=\"modelica://Gault.Wheel\">wheels</a> and
<a href=\"modelica://Gault.Tool\">tools</a>. They take your bodies' motion and give the soil's force.
<a href=\"modelica://Gault.MultiBody\">MultiBody</a> has the same on the standard library's frames.</p>
<p>The manual is <code>docs/modelica.md</code> in gault's source.</p>
</html>"));
end Gault;
