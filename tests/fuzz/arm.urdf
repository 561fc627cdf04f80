<?xml version="1.0"?>
<robot name="arm">
  <link name="base">
    <inertial><mass value="50"/><inertia ixx="4" iyy="4" izz="6" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 0.2"/><geometry><box size="1 0.8 0.4"/></geometry></collision>
  </link>
  <link name="boom">
    <inertial><origin xyz="0.5 0 0" rpy="0 0.1 0"/><mass value="8"/><inertia ixx="0.1" iyy="0.7" izz="0.7" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0.5 0 0" rpy="0 1.57 0"/><geometry><cylinder radius="0.05" length="1"/></geometry></collision>
  </link>
  <link name="tip">
    <inertial><mass value="2"/><inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><geometry><sphere radius="0.1"/></geometry></visual>
  </link>
  <link name="mark"/>
  <joint name="lift" type="revolute">
    <parent link="base"/><child link="boom"/><origin xyz="0.4 0 0.6"/><axis xyz="0 1 0"/>
    <limit lower="-1" upper="0.5" effort="500" velocity="1"/><dynamics damping="2" friction="1"/>
  </joint>
  <joint name="reach" type="prismatic">
    <parent link="boom"/><child link="tip"/><origin xyz="1 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.3" upper="0.3" effort="300" velocity="0.5"/><mimic joint="lift" multiplier="0.2"/>
  </joint>
  <joint name="fix" type="fixed"><parent link="tip"/><child link="mark"/><origin xyz="0.1 0 0"/></joint>
</robot>
