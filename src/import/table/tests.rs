use super::*;
use std::path::PathBuf;

fn measured(file: &str, name: &str) -> Option<Table> {
    let path: PathBuf =
        [env!("CARGO_MANIFEST_DIR"), "../shared/data/measured", file].iter().collect();
    if !path.exists() {
        assert!(std::env::var_os("GAULT_REQUIRE_SHARED").is_none(), "{path:?} is missing");
        eprintln!("skipped: {} is missing", path.display());
        return None;
    }
    Some(Table::read(&path, &[name]).unwrap())
}

fn assert_near(value: f64, expected: f64, within: f64) {
    assert!((value - expected).abs() <= within, "{value} for {expected}");
}

#[test]
fn a_measured_shear_test_has_its_published_peak() {
    let Some(table) = measured("bendix_direct_shear_sand.csv", "shear stress") else { return };
    let [normal, shear] = ["normal stress", "shear stress"]
        .map(|name| table.require(&[name], Dimension::Pressure).unwrap());
    let peak = shear.iter().copied().fold(0.0, f64::max);
    assert_eq!(shear.len(), 12);
    assert_near(peak, 77.6e3, 50.0);
    assert_near((peak / normal[0]).atan().to_degrees(), 28.9, 0.05);
}

#[test]
fn tables_of_soils_are_read_past_their_names() {
    let Some(bendix) = measured("bendix_soils.csv", "friction angle") else { return };
    let angles = bendix.require(&["friction angle"], Dimension::Angle).unwrap();
    let densities =
        bendix.numbers(bendix.place_of(&["bulk density kg m3"]).unwrap(), None).unwrap();
    assert_eq!(angles.len(), 12);
    assert_near(angles[0].to_degrees(), 40.0, 1e-9);
    assert_near(densities[0], 663.0, 0.5);
    let wong = measured("bekker_wong_soils.csv", "cohesion").unwrap();
    let cohesions = wong.require(&["cohesion"], Dimension::Pressure).unwrap();
    assert_eq!(cohesions.len(), 5);
    assert_near(cohesions[3], 68.95e3, 1e-6);
}

#[test]
fn a_measured_wheel_has_its_published_load_and_sinkage() {
    let Some(table) = measured("cmu_wheel_smooth.csv", "sinkage") else { return };
    let loads = table.require(&["vertical load"], Dimension::Force).unwrap();
    let sinkages = table.require(&["sinkage"], Dimension::Length).unwrap();
    assert_eq!(loads.len(), 189);
    assert_near(loads.iter().sum::<f64>() / 189.0, 21.0, 0.05);
    // The three repeats of a locked wheel.
    assert_near(sinkages[..3].iter().sum::<f64>() / 3.0, 50.3e-3, 0.05e-3);
}
