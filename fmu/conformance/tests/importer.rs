//! A packed FMU in the `fmi` crate's importer. The workspace must have been built in release.

use fmi::fmi2::import::Fmi2Import;
use fmi::fmi2::instance::{CoSimulation, Common, InstanceCS};
use fmi::fmi2::schema::Causality;
use fmi::traits::FmiImport;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn gault(command: &str, flags: &[&str], output: &Path) {
    let target = Path::new(ROOT).join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()));
    let result = Command::new(target.join("release/gault"))
        .args([command, &format!("{ROOT}/tests/python/strip.toml")])
        .args(flags)
        .arg(output)
        .output()
        .expect("`cargo build --release --workspace` has built the gault command");
    assert!(result.status.success(), "{}", String::from_utf8_lossy(&result.stderr));
}

/// The FMU of a scene, and the rows that `gault run` writes for it.
struct Trial {
    import: Fmi2Import,
    columns: Vec<String>,
    rows: Vec<Vec<f64>>,
}

impl Trial {
    fn new(name: &str) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        gault("fmu", &["-o"], &folder.join("strip.fmu"));
        gault("run", &["--out"], &folder);
        let csv = fs::read_to_string(folder.join("signals.csv")).unwrap();
        let mut lines = csv.lines().map(|line| line.split(','));
        Self {
            import: fmi::import::from_path(folder.join("strip.fmu")).unwrap(),
            columns: lines.next().unwrap().map(String::from).collect(),
            rows: lines.map(|line| line.map(|number| number.parse().unwrap()).collect()).collect(),
        }
    }

    fn start(&self) -> InstanceCS {
        let mut instance = self.import.instantiate_cs("strip", false, true).unwrap();
        instance.setup_experiment(None, 0.0, None).unwrap();
        instance.enter_initialization_mode().unwrap();
        instance.exit_initialization_mode().unwrap();
        instance
    }

    fn value(&self, row: usize, name: &str) -> f64 {
        self.rows[row][self.columns.iter().position(|column| column == name).unwrap()]
    }

    /// The references of the inputs or the outputs, and their values in `row`.
    fn values(&self, row: usize, causality: Causality) -> (Vec<u32>, Vec<f64>) {
        let variables = self.import.model_description().get_model_variables();
        (variables.filter(|variable| variable.causality == causality))
            .map(|variable| (variable.value_reference, self.value(row, &variable.name)))
            .unzip()
    }

    fn assert_replays(&self, instance: &mut InstanceCS, rows: std::ops::Range<usize>) {
        let experiment = self.import.model_description().default_experiment.as_ref();
        let step = experiment.unwrap().step_size.unwrap();
        for row in rows {
            let (references, inputs) = self.values(row, Causality::Input);
            instance.set_real(&references, &inputs).unwrap();
            instance.do_step(self.value(row, "time"), step, true).unwrap();
            let (references, expected) = self.values(row + 1, Causality::Output);
            let mut outputs = vec![f64::NAN; expected.len()];
            instance.get_real(&references, &mut outputs).unwrap();
            assert_eq!(outputs, expected, "after the step from row {row}");
        }
    }
}

#[test]
fn importer_gets_the_forces_of_a_run() {
    let trial = Trial::new("forces");
    let last = trial.rows.len() - 1;
    let mut instance = trial.start();
    trial.assert_replays(&mut instance, 0..last);
    assert!(trial.value(last, "blade.force[1]") < -100.0);
    instance.terminate().unwrap();
}

#[test]
fn serialised_state_continues_in_another_instance() {
    let trial = Trial::new("states");
    let (middle, last) = (trial.rows.len() / 2, trial.rows.len() - 1);
    let (mut first, mut second) = (trial.start(), trial.start());
    trial.assert_replays(&mut first, 0..middle);
    let state = first.get_fmu_state().unwrap();
    let state = second.deserialize_fmu_state(&first.serialize_fmu_state(&state).unwrap()).unwrap();
    fmi::traits::FmiStatus::ok(second.set_fmu_state(&state)).unwrap();
    trial.assert_replays(&mut second, middle..last);
}

#[test]
fn fmi3_importer_gets_the_forces_of_a_run() {
    use fmi::fmi3::{CoSimulation, Common, Fmi3Model, GetSet, import::Fmi3Import};

    let trial = Trial::new("fmi3");
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fmi3/three.fmu");
    gault("fmu", &["--fmi=3", "-o"], &path);
    // Its parser refuses the standard's `unit` on a Float64, so it gets a description without those.
    let folder = tempfile::tempdir().unwrap();
    zip::ZipArchive::new(fs::File::open(path).unwrap()).unwrap().extract(&folder).unwrap();
    let description = fs::read_to_string(folder.path().join("modelDescription.xml")).unwrap();
    let mut parts = description.split(" unit=\"");
    let first = parts.next().unwrap().to_owned();
    let description = parts.fold(first, |text, part| text + part.split_once('"').unwrap().1);
    let import = Fmi3Import::new(folder, &description).unwrap();
    let mut instance = import.instantiate_cs("three", false, true, false, false, &[]).unwrap();
    instance.enter_initialization_mode(None, 0.0, None).unwrap();
    instance.exit_initialization_mode().unwrap();
    for row in 0..trial.rows.len() - 1 {
        let (references, inputs) = trial.values(row, Causality::Input);
        instance.set_float64(&references, &inputs).unwrap();
        let ([event, end, early], mut time) = (&mut [true; 3], trial.value(row, "time"));
        instance.do_step(time, 0.02, true, event, end, early, &mut time).unwrap();
        assert!(!(*event || *end || *early));
        let (references, expected) = trial.values(row + 1, Causality::Output);
        let mut outputs = vec![f64::NAN; expected.len()];
        instance.get_float64(&references, &mut outputs).unwrap();
        assert_eq!(outputs, expected, "after the step from row {row}");
    }
}
