<robot name="digger">
  <link name="body_link"><collision><geometry><box size="2 2 1"/></geometry></collision></link>
  <link name="boom_link"><collision><geometry><box size="2 0.3 0.3"/></geometry></collision></link>
  <link name="bucket_link">
    <collision><geometry><mesh filename="bucket.stl" scale="0.001 0.001 0.001"/></geometry></collision>
  </link>
  <joint name="boom_joint" type="continuous">
    <parent link="body_link"/><child link="boom_link"/><origin xyz="2 0 1"/><axis xyz="0 1 0"/>
  </joint>
  <joint name="arm_joint" type="continuous">
    <parent link="boom_link"/><child link="bucket_link"/><origin xyz="2 0 0"/><axis xyz="0 1 0"/>
  </joint>
</robot>
