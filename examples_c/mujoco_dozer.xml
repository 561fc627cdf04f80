<!-- A compact wheeled dozer of about a tonne, on gault's soil. It faces along x. -->
<mujoco model="dozer">
  <compiler angle="degree"/>
  <option timestep="0.002" integrator="implicitfast"/>

  <extension>
    <plugin plugin="gault.ground">
      <instance name="soil">
        <config key="soil" value="dirt-1"/>
        <config key="size" value="12 4"/>
        <config key="cell" value="0.05"/>
        <config key="wheels" value="front_left front_right rear_left rear_right"/>
        <config key="grouser_height" value="0.02"/>
        <config key="tools" value="blade"/>
        <config key="hfield" value="ground"/>
      </instance>
    </plugin>
  </extension>

  <default>
    <!-- The machine collides with ordinary geoms, but not with itself or the height field. -->
    <geom contype="0" conaffinity="1" rgba="0.9 0.65 0.1 1"/>
    <default class="wheel">
      <geom type="cylinder" size="0.38 0.14" zaxis="0 1 0" mass="45" friction="0.8"
            rgba="0.15 0.15 0.15 1"/>
      <joint axis="0 1 0" armature="2"/>
      <velocity kv="1500" forcerange="-900 900" ctrlrange="-6 6"/>
    </default>
  </default>

  <asset>
    <!-- A point at the centre of each cell, from 1 m below the ground to 1 m above. -->
    <hfield name="ground" nrow="80" ncol="240" size="5.975 1.975 2 0.1"/>
  </asset>

  <worldbody>
    <light directional="true" dir="0.4 0.5 -1"/>
    <geom name="ground" type="hfield" hfield="ground" pos="0 0 -1" contype="2" conaffinity="2"
          rgba="0.55 0.42 0.28 1"/>

    <body name="chassis" pos="-4 0 0.38">
      <freejoint/>
      <geom type="box" size="0.95 0.36 0.2" pos="-0.05 0 0.12" mass="680"/>
      <geom type="box" size="0.35 0.34 0.3" pos="-0.1 0 0.62" mass="80"/>

      <body name="front_left" pos="0.65 0.56 0" childclass="wheel">
        <joint name="front_left"/>
        <geom/>
      </body>
      <body name="front_right" pos="0.65 -0.56 0" childclass="wheel">
        <joint name="front_right"/>
        <geom/>
      </body>

      <!-- It rocks, so that all four wheels bear on uneven ground. -->
      <body name="rear_axle" pos="-0.65 0 0">
        <joint axis="1 0 0" range="-10 10" damping="200"/>
        <geom type="capsule" size="0.06" fromto="0 -0.4 0 0 0.4 0" mass="40"/>
        <body name="rear_left" pos="0 0.56 0" childclass="wheel">
          <joint name="rear_left"/>
          <geom/>
        </body>
        <body name="rear_right" pos="0 -0.56 0" childclass="wheel">
          <joint name="rear_right"/>
          <geom/>
        </body>
      </body>

      <body name="arm" pos="0.3 0 0">
        <joint name="lift" axis="0 -1 0" range="-15 25"/>
        <geom type="box" size="0.48 0.2 0.04" pos="0.48 0 0" mass="30"/>
        <!-- Its origin is the middle of its edge, which is 0.1 m up when the arm is level. -->
        <body name="blade" pos="1.1 0 -0.28" euler="0 -20 0">
          <geom type="box" size="0.01 0.8 0.25" pos="-0.01 0 0.25" mass="70" friction="0.4"/>
        </body>
      </body>
    </body>
  </worldbody>

  <actuator>
    <velocity name="front_left" joint="front_left" class="wheel"/>
    <velocity name="front_right" joint="front_right" class="wheel"/>
    <velocity name="rear_left" joint="rear_left" class="wheel"/>
    <velocity name="rear_right" joint="rear_right" class="wheel"/>
    <position name="lift" joint="lift" kp="200000" kv="10000" forcerange="-8000 8000"
              ctrlrange="-0.25 0.4"/>
  </actuator>

  <sensor>
    <framepos name="chassis" objtype="xbody" objname="chassis"/>
    <framepos name="edge" objtype="xbody" objname="blade"/>
    <plugin instance="soil" name="front_left.force[3]"/>
    <plugin instance="soil" name="front_right.force[3]"/>
    <plugin instance="soil" name="rear_left.force[3]"/>
    <plugin instance="soil" name="rear_right.force[3]"/>
    <plugin instance="soil" name="front_left.sinkage"/>
    <plugin instance="soil" name="front_left.slip"/>
    <plugin instance="soil" name="blade.force[1]"/>
    <plugin instance="soil" name="blade.force[3]"/>
    <plugin instance="soil" name="blade.payload"/>
    <plugin instance="soil" name="ground.mass"/>
    <plugin instance="soil" name="ground.moving_mass"/>
    <plugin instance="soil" name="ground.cut_volume"/>
  </sensor>
</mujoco>
