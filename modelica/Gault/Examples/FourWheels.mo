within Gault.Examples;
model FourWheels "A four-wheel-drive vehicle on tyres settles, drives off and turns left"
  parameter Real bodyMass(unit="kg") = 1400;
  parameter Real bodyInertia[3](each unit="kg.m2") = {600, 2000, 2300};
  parameter Real wheelMass(unit="kg") = 50;
  parameter Real radius(unit="m") = 0.45;
  parameter Real mounts[4, 3](each unit="m") =
    [1.3, 0.8, -0.3; 1.3, -0.8, -0.3; -1.3, 0.8, -0.3; -1.3, -0.8, -0.3]
    "The hubs from the body's centre, with slack springs: front left, front right, and the rear";
  parameter Real stiffness(unit="N/m") = 30e3 "Of each suspension";
  parameter Real damping(unit="N.s/m") = 3e3;
  parameter Real topSpin(unit="rad/s") = 4 "That the motors aim for, from the second second on";
  parameter Real motorGain(unit="N.m.s/rad") = 200;
  parameter Real lock(unit="rad") = 0.3 "How far the front wheels steer, from the fourth second on";
  constant Real g(unit="m/s2") = 9.81;

  inner Ground ground(soil="sand-2", extent={20, 14}, center={6, 3, 0});
  Wheel wheel[4](each radius=radius, each width=0.3, each mass=wheelMass, each tyreStiffness=300e3);

  Real position[3](each unit="m", start={0, 0, radius - mounts[1, 3]}, each fixed=true);
  Real velocity[3](each unit="m/s", each start=0, each fixed=true);
  Real orientation[4](start={1, 0, 0, 0}, each fixed=true);
  Real rate[3](each unit="rad/s", each start=0, each fixed=true) "Of the body, in its own axes";
  Real axes[3, 3] = Quaternions.toAxes(orientation);
  Real heading(unit="rad") = atan2(axes[2, 1], axes[1, 1]);
  Real travel[4](each unit="m", each start=0, each fixed=true) "Of each hub, up the body's z";
  Real travelSpeed[4](each unit="m/s", each start=0, each fixed=true);
  Real angle[4](each unit="rad", each start=0, each fixed=true);
  Real spin[4](each unit="rad/s", each start=0, each fixed=true) "Against the body";
  Real steer[4](each unit="rad") = {1, 1, 0, 0}*lock*min(max(time - 3, 0), 1);
  Real drive[4](each unit="N.m") = motorGain*(fill(topSpin*min(max(time - 1, 0), 1), 4) - spin);
protected
  constant Real up[3] = {0, 0, 1};
  // All in the body's axes. The wheels' gyroscopic torques, and their inertia in steering, are left out.
  Real acceleration[3] = transpose(axes)*(der(velocity) + g*up);
  Real hub[4, 3];
  Real axle[4, 3];
  Real force[4, 3] "That each wheel passes on to the body";
  Real torque[4, 3] "The same, about the body's centre";
equation
  for i in 1:4 loop
    hub[i, :] = mounts[i, :] + travel[i]*up;
    axle[i, :] = {-sin(steer[i]), cos(steer[i]), 0};
    wheel[i].position = position + axes*hub[i, :];
    wheel[i].orientation = Quaternions.compose(orientation,
      Quaternions.compose(Quaternions.about(up, steer[i]), Quaternions.about({0, 1, 0}, angle[i])));
    wheel[i].velocity = velocity + axes*(cross(rate, hub[i, :]) + travelSpeed[i]*up);
    wheel[i].angularVelocity = axes*(rate + spin[i]*axle[i, :] + der(steer[i])*up);

    force[i, :] = wheel[i].force*axes - wheelMass*(acceleration + cross(der(rate), hub[i, :])
      + cross(rate, cross(rate, hub[i, :]) + 2*travelSpeed[i]*up) + der(travelSpeed[i])*up);
    force[i, 3] = stiffness*travel[i] + damping*travelSpeed[i];
    wheel[i].spinInertia*der(spin[i]) = wheel[i].torque*axes*axle[i, :] + drive[i];
    torque[i, :] = cross(hub[i, :], force[i, :]) + wheel[i].torque*axes
      - wheel[i].spinInertia*der(spin[i])*axle[i, :];
  end for;
  der(travel) = travelSpeed;
  der(angle) = spin;
  der(position) = velocity;
  der(orientation) = Quaternions.compose(orientation, cat(1, {0}, rate))/2;
  bodyMass*acceleration = ones(4)*force;
  bodyInertia .* der(rate) + cross(rate, bodyInertia .* rate) = ones(4)*torque;
  annotation (experiment(StopTime=7, Interval=0.005));
end FourWheels;
