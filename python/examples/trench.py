import gault

world = gault.load(gault.SCENES / "bulldoze.toml", {"terrain.ground.soil": "wet-sand-1"})
world["blade.position"], world["blade.velocity"] = (-2.0, 0.0, -0.2), (0.5, 0.0, 0.0)
for _ in range(360):
    world.step(1 / 60)
ground = world.terrain()
depth = ground.initial_heights() - ground.heights()
print(f"{depth.max():.2f} m deep, and {-world['blade.force[1]']:.0f} N on the blade")
