//! The size that each struct which can grow had in its first release. No program has a smaller one.

/// A struct whose size the caller gives, since a later release may add fields at its end.
pub(super) trait Growing: Copy {
    /// In bytes. It stays as it is when the struct grows.
    const FIRST_SIZE: usize;
}

macro_rules! first_sizes {
    ($($module:ident::$name:ident = $size:literal,)*) => {
        $(impl Growing for super::$module::$name {
            // Releases have been for 64-bit pointers alone, so others have no older programs.
            const FIRST_SIZE: usize = if usize::BITS == 64 { $size } else { size_of::<Self>() };
        })*

        #[test]
        fn first_sizes_are_those_of_the_first_release_and_no_struct_has_shrunk() {
            let is_first_release = crate::VERSION == "0.1.0";
            $(
                let (first, now) = (super::$module::$name::FIRST_SIZE, size_of::<super::$module::$name>());
                assert!(first == now || (first < now && !is_first_release), stringify!($name));
            )*
        }
    };
}

first_sizes! {
    actuators::gault_cylinder_def = 48,
    actuators::gault_hydraulic_motor_def = 40,
    batches::gault_step_report = 264,
    beds::gault_bed_def = 48,
    beds::gault_bed_info = 392,
    beds::gault_field_def = 96,
    beds::gault_field_point = 128,
    bodies::gault_body_info = 272,
    bodies::gault_body_report = 160,
    body_defs::gault_body_def = 200,
    body_defs::gault_path_point_def = 64,
    bonds::gault_bond_def = 48,
    bonds::gault_bond_info = 256,
    bonds::gault_bond_report = 64,
    clutches::gault_brake_def = 56,
    clutches::gault_clutch_def = 56,
    drawing::gault_shape_info = 104,
    earthworks::gault_earthworks = 16,
    engines::gault_converter_def = 80,
    engines::gault_engine_def = 96,
    engines::gault_shaft_def = 32,
    friction::gault_exact_def = 32,
    friction::gault_exact_report = 16,
    gears::gault_differential_def = 88,
    gears::gault_gear_def = 40,
    gears::gault_gearbox_def = 96,
    heights::gault_probe_info = 272,
    hosts::gault_impedance = 576,
    hosts::gault_interface_report = 16,
    joints::gault_joint_def = 152,
    joints::gault_joint_info = 264,
    joints::gault_joint_report = 48,
    joints::gault_motor_def = 64,
    lab::gault_triaxial_report = 32,
    particles::gault_particle = 80,
    particles::gault_particle_def = 64,
    parts::gault_part_info = 264,
    pumps::gault_line_def = 40,
    pumps::gault_pump_def = 80,
    pumps::gault_tank_def = 16,
    rocks::gault_joint_set_def = 72,
    rocks::gault_rock_def = 136,
    rocks::gault_rock_info = 256,
    rocks::gault_rock_report = 48,
    scenes::gault_parameter = 1040,
    scenes::gault_scene_info = 24,
    shapes::gault_shape_def = 168,
    signals::gault_signal_info = 776,
    soils::gault_soil_def = 248,
    soils::gault_soil_info = 256,
    solid_defs::gault_solid_def = 240,
    solid_defs::gault_surcharge_def = 56,
    solids::gault_solid_info = 464,
    solids::gault_solid_point = 200,
    solids::gault_solid_report = 24,
    sources::gault_source_def = 112,
    sources::gault_source_info = 256,
    sources::gault_source_report = 16,
    surfaces::gault_belt_def = 56,
    surfaces::gault_belt_report = 16,
    surfaces::gault_filter_def = 24,
    terrains::gault_height_grid_def = 64,
    terrains::gault_layer_def = 24,
    terrains::gault_soil_mass = 40,
    terrains::gault_soil_region_def = 48,
    terrains::gault_terrain_def = 112,
    terrains::gault_terrain_info = 368,
    tools::gault_teeth_def = 48,
    tools::gault_tool_def = 184,
    tools::gault_tool_geometry = 120,
    tools::gault_tool_report = 96,
    tracks::gault_track_def = 144,
    tracks::gault_track_info = 256,
    tracks::gault_track_report = 40,
    valves::gault_check_valve_def = 48,
    valves::gault_relief_valve_def = 48,
    valves::gault_valve_def = 112,
    wheels::gault_wheel_def = 40,
    wheels::gault_wheel_report = 24,
    worlds::gault_simulation_def = 192,
    worlds::gault_statistics = 160,
}
