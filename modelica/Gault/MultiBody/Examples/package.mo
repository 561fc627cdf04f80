within Gault.MultiBody;
package Examples "The models of Gault.Examples, in a world with y up"
  extends Modelica.Icons.ExamplesPackage;
end Examples;
