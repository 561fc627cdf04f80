within Gault;
package Internal "The calls into gault, which Resources/Source/gault_modelica.h describes"
  connector Roll "Joins bodies to their ground, whose step then depends on every one of them"
    Real unused "A flow needs a potential";
    flow Real given "Adds up to the number of bodies that have given their state";
  end Roll;

  model Answer "One body's part of that sum"
    input Real given;
    Roll roll;
  equation
    roll.given = -given;
  end Answer;

  partial function PathOf "The path of a file that is named by a URI or a path"
    input String uri;
    output String path;
  end PathOf;

  function openModelicaPath "OpenModelica's way, which needs no standard library"
    extends PathOf;
  algorithm
    path := OpenModelica.Scripting.uriToFilename(uri);
    annotation (Inline=true);
  end openModelicaPath;

  class GroundHandle
    extends ExternalObject;

    function constructor
      input String scene;
      input String soil;
      input Real extent[2];
      input Real cell;
      input Real depth;
      input String heightFile;
      input Real center[3];
      input Real gravity[3];
      input String overrides[:];
      input Real samplePeriod;
      input Real rollback;
      input Integer threads;
      output GroundHandle ground;
    external "C" ground = GaultModelica_openGround(scene, soil, extent, cell, depth, heightFile,
        center, gravity, overrides, size(overrides, 1), samplePeriod, rollback, threads)
      annotation (Library={"GaultModelica", "GaultEngine", "GaultSystem"});
    end constructor;

    function destructor
      input GroundHandle ground;
    external "C" GaultModelica_closeGround(ground)
      annotation (Library={"GaultModelica", "GaultEngine", "GaultSystem"});
    end destructor;
  end GroundHandle;

  class WheelHandle
    extends ExternalObject;

    function constructor
      input GroundHandle ground;
      input String name;
      input Real mass;
      input Boolean useLoad;
      input Real inertia[2] "About the axle, and about a diameter";
      input Real friction;
      input Real radius;
      input Real width;
      input Real tyreStiffness;
      input Real grouserHeight;
      output WheelHandle body;
    external "C" body = GaultModelica_openWheel(ground, name, mass, useLoad, inertia, friction,
        radius, width, tyreStiffness, grouserHeight)
      annotation (Library={"GaultModelica", "GaultEngine", "GaultSystem"});
    end constructor;

    function destructor
      input WheelHandle body;
    external "C" GaultModelica_closeBody(body)
      annotation (Library={"GaultModelica", "GaultEngine", "GaultSystem"});
    end destructor;
  end WheelHandle;

  class ToolHandle
    extends ExternalObject;

    function constructor
      input GroundHandle ground;
      input String name;
      input Real mass;
      input Boolean useLoad;
      input Real centerOfMass[3];
      input Real inertia[3, 3];
      input Real friction;
      input String mesh;
      input Real meshScale;
      input Real cutsTowards[3];
      input Real plate[3];
      input Real adhesion;
      output ToolHandle body;
    external "C" body = GaultModelica_openTool(ground, name, mass, useLoad, centerOfMass, inertia,
        friction, mesh, meshScale, cutsTowards, plate, adhesion)
      annotation (Library={"GaultModelica", "GaultEngine", "GaultSystem"});
    end constructor;

    function destructor
      input ToolHandle body;
    external "C" GaultModelica_closeBody(body)
      annotation (Library={"GaultModelica", "GaultEngine", "GaultSystem"});
    end destructor;
  end ToolHandle;

  impure function giveWheel
    input WheelHandle body;
    input Integer count;
    input Real position[3];
    input Real orientation[4];
    input Real velocity[3];
    input Real angularVelocity[3];
    input Real loadForce[3];
    input Real loadTorque[3];
    output Real given;
  external "C" given = GaultModelica_give(body, count, position, orientation, velocity,
      angularVelocity, loadForce, loadTorque)
    annotation (Library={"GaultModelica", "GaultEngine", "GaultSystem"});
  end giveWheel;

  impure function takeWheel
    input WheelHandle body;
    input Integer stepped;
    output Real force[3];
    output Real torque[3];
    output Real report[3];
  external "C" GaultModelica_take(body, stepped, force, torque, report)
    annotation (Library={"GaultModelica", "GaultEngine", "GaultSystem"});
  end takeWheel;

  impure function giveTool
    input ToolHandle body;
    input Integer count;
    input Real position[3];
    input Real orientation[4];
    input Real velocity[3];
    input Real angularVelocity[3];
    input Real loadForce[3];
    input Real loadTorque[3];
    output Real given;
  external "C" given = GaultModelica_give(body, count, position, orientation, velocity,
      angularVelocity, loadForce, loadTorque)
    annotation (Library={"GaultModelica", "GaultEngine", "GaultSystem"});
  end giveTool;

  impure function takeTool
    input ToolHandle body;
    input Integer stepped;
    output Real force[3];
    output Real torque[3];
    output Real report[3];
  external "C" GaultModelica_take(body, stepped, force, torque, report)
    annotation (Library={"GaultModelica", "GaultEngine", "GaultSystem"});
  end takeTool;

  impure function step
    input GroundHandle ground;
    input Integer count;
    input Real given;
    output Integer stepped;
  external "C" stepped = GaultModelica_step(ground, count, given)
    annotation (Library={"GaultModelica", "GaultEngine", "GaultSystem"});
  end step;

  impure function height
    input GroundHandle ground;
    input Integer stepped;
    input Real position[2];
    output Real z;
  external "C" z = GaultModelica_height(ground, stepped, position)
    annotation (Library={"GaultModelica", "GaultEngine", "GaultSystem"});
  end height;
end Internal;
