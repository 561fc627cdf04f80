package Checks "Models that only the tests use"
  model OnScene "The quarter car, on ground from a scene file"
    extends Gault.Examples.QuarterCar(ground(scene="modelica://Checks/Resources/sand.toml"));
    annotation (experiment(StopTime=5, Interval=0.005));
  end OnScene;

  model KnownLoad "The quarter car, which tells gault what its suspension, body and motor do"
    extends Gault.Examples.QuarterCar(wheel(useLoad=true,
      loadForce={-bodyMass*der(speed), 0, -suspension}, loadTorque={0, drive, 0}));
    annotation (experiment(StopTime=5, Interval=0.005));
  end KnownLoad;

  model Convoy "One wheel follows in another's rut, among events that fall on and between samples"
    parameter Real start(fixed=false);
    parameter Real spin = 315/180*3.141592653589793/2;
    parameter Real radius = 0.4;
    Real t = time - start;
    Gault.Wheel rear(radius=radius, width=0.3, mass=0, position={t + 0.013, 0, 0.37}, velocity={1, 0, 0},
      orientation=Gault.Quaternions.about({0, 1, 0}, spin*t), angularVelocity={0, spin, 0});
    inner Gault.Ground ground(soil="sand-2", samplePeriod=0.01);
    model Nested
      input Real t;
      parameter Real spin;
      Gault.Wheel wheel(radius=0.4, width=0.3, mass=0, position={t + 1.017, 0, 0.38}, velocity={1, 0, 0},
        orientation=Gault.Quaternions.about({0, 1, 0}, spin*t), angularVelocity={0, spin, 0});
    end Nested;
    Nested front(t=t, spin=spin);
    Real impulse(start=0, fixed=true);
    Boolean toggles[3](each start=false, each fixed=true) "Each takes one more event iteration";
    Integer crossings(start=0, fixed=true);
  initial equation
    start = time;
  equation
    der(impulse) = rear.force[3];
    when ground.tick then
      toggles[1] = not pre(toggles[1]);
    end when;
    toggles[2:3] = pre(toggles[1:2]);
    when sin(impulse/7) > 0 then
      crossings = pre(crossings) + 1;
    end when;
  end Convoy;

  model Scoop "A bucket from a mesh drives level into a slope from a height file, and lifts"
    inner Gault.Ground ground(samplePeriod=0.01, soil="sand-1", cell=0.1,
      heightFile="modelica://Checks/Resources/slope.asc", overrides={"simulation.seed=3"});
    Gault.Probe foot(position={-1, 0});
    Real moving = if time < 2.5 then 1 else 0;
    Real x(start=-1, fixed=true), z, pitch(start=0, fixed=true);
    Gault.Tool bucket(mesh="modelica://Checks/Resources/bucket.obj", meshScale=0.001, mass=0,
      position={x, 0, z}, velocity={der(x), 0, der(z)},
      orientation=Gault.Quaternions.about({0, 1, 0}, pitch), angularVelocity={0, der(pitch), 0});
  initial equation
    z = foot.initialHeight;
  equation
    der(x) = 0.6*moving;
    der(z) = if time < 4 then 0.6*(1 - moving) else 0;
    der(pitch) = if time < 3.5 then -0.7*(1 - moving) else 0;
    annotation (experiment(StopTime=5, Interval=0.01));
  end Scoop;

  model Skewed "KnownLoad on frames, in a world whose axes are not those of anything else"
    import Modelica.Mechanics.MultiBody;
    constant Real ahead[3] = {2, -1, 2}/3, left[3] = {2, 2, -1}/3, up[3] = cross(ahead, left);
    inner MultiBody.World world(g=9.81, n=-up);
    inner Gault.MultiBody.Ground ground(soil="sand-2", extent={12, 3}, forward=ahead, r_0=4*ahead);
    MultiBody.Joints.Prismatic track(n=ahead, s(fixed=true), v(fixed=true));
    MultiBody.Joints.Prismatic lift(n=up, s(start=0.45, fixed=true), v(fixed=true));
    MultiBody.Parts.Body body(m=350, r_CM={0, 0, 0});
    // The rim's inertia is about its frame's z, which here is not the axle, so it is made round.
    Gault.MultiBody.Examples.Corner corner(strut(n=up), axle(n=left),
      wheel(n=left, useLoad=true,
        loadForce=-MultiBody.Frames.resolve1(corner.axle.frame_b.R, corner.axle.frame_b.f),
        loadTorque=-MultiBody.Frames.resolve1(corner.axle.frame_b.R, corner.axle.frame_b.t)),
      rim(I_11=corner.wheel.spinInertia, I_22=corner.wheel.spinInertia));
  equation
    connect(world.frame_b, track.frame_a);
    connect(track.frame_b, lift.frame_a);
    connect(lift.frame_b, body.frame_a);
    connect(lift.frame_b, corner.frame_a);
    annotation (experiment(StopTime=5, Interval=0.005));
  end Skewed;

  model Host "A mass on a vertical slide, to be exported as an FMU"
    parameter Real mass = 400;
    input Real force(start=0);
    output Real z(start=0.5, fixed=true);
    output Real climb(start=0, fixed=true);
  equation
    der(z) = climb;
    der(climb) = force/mass - 9.81;
  end Host;
end Checks;
