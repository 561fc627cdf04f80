//! `gault run` and `gault check`, as a user runs them.

use gault::{Scene, Signals};
use std::fs;
use std::path::Path;
use std::process::{Command, Output};
use tempfile::{TempDir, tempdir};

const BULLDOZE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../scenes/bulldoze.toml");
const DROP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../scenes/drop.toml");

fn gault() -> Command {
    Command::new(env!("CARGO_BIN_EXE_gault"))
}

/// `options` are parted by spaces.
fn run_into(out: &Path, scene: &str, options: &str) -> Output {
    let options = options.split_whitespace();
    gault().args(["run", scene, "--out"]).arg(out).args(options).output().unwrap()
}

fn run(scene: &str, options: &str) -> TempDir {
    let out = tempdir().unwrap();
    let output = run_into(out.path(), scene, options);
    assert!(output.status.success(), "{output:?}");
    out
}

#[track_caller]
fn assert_exits(output: &Output, code: i32, expected: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(code) && message.contains(expected), "{output:?}");
}

fn read(out: &TempDir, name: &str) -> String {
    fs::read_to_string(out.path().join(name)).unwrap()
}

fn files(out: &TempDir) -> Vec<String> {
    let entries = fs::read_dir(out).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = entries.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

/// The columns' names, and the rows.
fn signals(out: &TempDir) -> (Vec<String>, Vec<Vec<f64>>) {
    let text = read(out, "signals.csv");
    let mut lines = text.lines().map(|line| line.split(','));
    let names = lines.next().unwrap().map(String::from).collect();
    (names, lines.map(|row| row.map(|value| value.parse().unwrap()).collect()).collect())
}

/// The header's columns, rows, west, south, cell and no-data mark, and the heights.
fn grid(text: &str) -> (Vec<f64>, Vec<f64>) {
    let mut header: Vec<_> = text.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    let heights = header.split_off(6);
    (header, heights)
}

fn pixels(path: &Path) -> Vec<u8> {
    let file = std::io::BufReader::new(fs::File::open(path).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels
}

#[test]
fn a_run_writes_its_results_and_draws_cut_and_fill() {
    let out = run(BULLDOZE, "");
    let expected = [
        "ground-map.png",
        "ground.asc",
        "ground.tif",
        "report.html",
        "signals.csv",
        "signals.png",
        "summary.json",
    ];
    assert_eq!(files(&out), expected);

    let summary: serde_json::Value = serde_json::from_str(&read(&out, "summary.json")).unwrap();
    let figure = |key| summary.pointer(key).unwrap().as_f64().unwrap();
    assert_eq!(figure("/simulated_time"), 16.0);
    assert!((figure("/real_time_factor") * figure("/wall_time") - 16.0).abs() < 1e-9);
    assert!(figure("/step_ms/mean").max(figure("/step_ms/p99")) <= figure("/step_ms/max"));
    assert!(figure("/peak_particles") > 0.0);

    // The legends alone hold under 4000 pixels of each colour.
    let map = pixels(&out.path().join("ground-map.png"));
    let count = |more: usize, less: usize| {
        map.chunks(3).filter(|pixel| pixel[more].saturating_sub(pixel[less]) > 60).count()
    };
    assert!(count(2, 0) > 20_000 && count(0, 2) > 10_000, "{} {}", count(2, 0), count(0, 2));
}

#[test]
fn replaying_the_input_columns_gives_the_output_columns_bit_for_bit() {
    let (names, rows) = signals(&run(BULLDOZE, "--no-report --set simulation.duration=2"));
    let mut world = Scene::load(BULLDOZE, &[]).unwrap().build().unwrap();
    let table = Signals::of(&world);
    assert!(names.iter().eq(["time"].into_iter().chain(table.iter().map(|it| it.name()))));
    assert_eq!(rows.len(), 121);
    for row in rows {
        assert_eq!(row[0], world.time());
        for (signal, &value) in table.iter().zip(&row[1..]) {
            if signal.is_input() {
                signal.set(&mut world, value).unwrap();
            }
            assert_eq!(signal.get(&world).unwrap().to_bits(), value.to_bits(), "{}", signal.name());
        }
        world.step(world.settings().step).unwrap();
    }
}

#[test]
fn two_threads_write_the_same_files_as_one() {
    let [one, two] = [1, 2].map(|threads| {
        run(BULLDOZE, &format!("--no-report --set simulation.duration=3 --threads {threads}"))
    });
    assert_eq!(files(&one), ["ground.asc", "ground.tif", "signals.csv", "summary.json"]);
    for name in ["signals.csv", "ground.asc"] {
        assert!(read(&one, name) == read(&two, name), "{name}");
    }
}

#[test]
fn output_chooses_the_columns_and_the_rows() {
    let options = "--no-report --set output.interval=0.5 --set output.signals=['log.force[3]'] \
                   --set simulation.duration=1.2";
    let (names, rows) = signals(&run(DROP, options));
    assert_eq!(names, ["time", "log.force[3]"]);
    let milliseconds: Vec<_> = rows.iter().map(|row| (row[0] * 1e3).round()).collect();
    assert_eq!(milliseconds, [0.0, 500.0, 1000.0, 1200.0]);
}

#[test]
fn untouched_ground_is_written_as_its_survey_was() {
    let options = "--no-report --set simulation.duration=0 --set terrain.ground.cell=0.25 \
                   --set terrain.ground.position=[1,-2,-3]";
    let (header, heights) = grid(&read(&run(BULLDOZE, options), "ground.asc"));
    let survey = fs::read_to_string(Path::new(BULLDOZE).with_file_name("site.asc")).unwrap();
    let (survey_header, surveyed) = grid(&survey);
    assert_eq!((header, heights.len()), (survey_header, surveyed.len()));
    assert!(heights.iter().zip(surveyed).all(|(ours, theirs)| (ours - theirs).abs() < 1e-12));
}

#[test]
fn the_geotiff_of_results_lies_on_its_source_in_its_unit_and_system() {
    let options = "--no-report --set simulation.duration=0 --set terrain.ground.cell=0.0762 \
                   --set probe.pile.position=[0,0] \
                   --set terrain.ground.heights.unit=ft --set terrain.ground.heights.epsg=2222";
    let out = run(BULLDOZE, options);
    let file = fs::File::open(out.path().join("ground.tif")).unwrap();
    let mut tiff = tiff::decoder::Decoder::new(file).unwrap();
    let survey = fs::read_to_string(Path::new(BULLDOZE).with_file_name("site.asc")).unwrap();
    let (header, surveyed) = grid(&survey);
    let tie = tiff.get_tag_f64_vec(tiff::tags::Tag::ModelTiepointTag).unwrap();
    assert!((tie[3] - header[2]).hypot(tie[4] - header[3] - header[1] * header[4]) < 1e-6);
    assert!(tiff.get_tag_u16_vec(tiff::tags::Tag::GeoKeyDirectoryTag).unwrap().contains(&2222));
    let tiff::decoder::DecodingResult::F64(heights) = tiff.read_image().unwrap() else { panic!() };
    assert_eq!(heights.len(), surveyed.len());
    assert!(heights.iter().zip(surveyed).all(|(ours, theirs)| (ours - theirs).abs() < 1e-6));
}

#[test]
fn a_large_terrain_is_written_only_where_it_was_touched() {
    let folder = tempdir().unwrap();
    let scene = folder.path().join("large.toml");
    let text = fs::read_to_string(BULLDOZE).unwrap();
    fs::write(&scene, text.replace("heights = ", "size = [1000, 1000]\n# ")).unwrap();
    let scene = scene.to_str().unwrap();

    let (header, heights) = grid(&read(&run(scene, "--set simulation.duration=3"), "ground.asc"));
    let [columns, rows, west, south, cell, _] = header[..] else { panic!("{header:?}") };
    assert!(heights.len() == (columns * rows) as usize && heights.len() < 20_000);
    let [column, row] = [(-2.25 - west) / cell, rows - (0.05 - south) / cell].map(|at| at as usize);
    assert!((heights[row * columns as usize + column] + 0.085).abs() < 0.01);

    assert_exits(&run_into(folder.path(), scene, "--set simulation.duration=0"), 0, "untouched");
}

#[test]
fn odd_runs_still_get_pictures() {
    for options in [
        "--set simulation.duration=0 --set terrain.ground.size=[0.1,0.1]",
        "--set simulation.duration=1e-5 --set simulation.start_time=1e10 \
         --set terrain.ground.size=[5000,0.1] --set terrain.ground.position=[1e9,-1e9,-1e9]",
    ] {
        let out = run(DROP, options);
        for name in ["ground-map.png", "signals.png"] {
            assert!(pixels(&out.path().join(name)).iter().any(|&shade| shade < 100));
        }
    }
}

#[test]
fn bad_input_exits_with_2_and_writes_nothing() {
    let out = tempdir().unwrap();
    for (scene, options, expected) in [
        ("nowhere.toml", "", "nowhere.toml: cannot read"),
        (DROP, "--set body.ball.mas=1", "did you mean \"mass\"?"),
        (DROP, "--set simulation={}", "simulation.duration is missing"),
        (DROP, "--threads 0", "threads"),
        (DROP, "--no-reprot", "--no-report"),
    ] {
        assert_exits(&run_into(out.path(), scene, options), 2, expected);
    }
    assert!(files(&out).is_empty());
    assert_exits(&run_into(Path::new(DROP), DROP, ""), 2, "cannot write");
}

#[test]
fn a_failed_simulation_exits_with_1_and_keeps_only_its_rows_and_report() {
    let out = run(DROP, "--no-report --set simulation.duration=0");
    let options = "--set body.ball.velocity[3]=999990 --set simulation.gravity[3]=1000";
    let options = format!("--set simulation.gravity=[0,0,0] {options}");
    assert_exits(&run_into(out.path(), DROP, &options), 1, "diverged");
    assert_eq!(files(&out), ["report.html", "signals.csv"]);
    assert!(!signals(&out).1.is_empty());
}

#[test]
fn a_run_does_not_overwrite_its_own_survey() {
    let folder = tempdir().unwrap();
    let (scene, survey) = (folder.path().join("s.toml"), folder.path().join("ground.asc"));
    fs::copy(BULLDOZE, &scene).unwrap();
    fs::copy(Path::new(BULLDOZE).with_file_name("site.asc"), survey).unwrap();
    let before = read(&folder, "ground.asc");
    let options = "--set terrain.ground.heights.file=ground.asc";
    assert_exits(
        &run_into(folder.path(), scene.to_str().unwrap(), options),
        2,
        "overwrite an input",
    );
    assert!(read(&folder, "ground.asc") == before);
}

#[test]
fn ground_whose_name_some_system_cannot_give_a_file_is_refused() {
    let out = tempdir().unwrap();
    let ground = |name: &str| format!("--set terrain.'{name}'={{soil='sand-1',size=[1,1]}} ");
    for (names, expected) in [
        (&["Pit", "pit"][..], "differ only in case"),
        (&["aux"], "for a device"),
        (&["COM3.north"], "for a device"),
    ] {
        let options: String = names.iter().map(|name| ground(name)).collect();
        assert_exits(&run_into(out.path(), DROP, &options), 2, expected);
    }
    assert!(files(&out).is_empty());
    let options = ["com10", "north.aux"].map(ground).concat();
    run(DROP, &format!("{options} --no-report --set simulation.duration=0"));
}

#[test]
fn every_command_that_writes_takes_both_o_and_out() {
    for command in ["run", "fmu", "ground", "triaxial", "calibrate", "solve"] {
        for option in ["-o", "--out"] {
            let output = gault().args([command, option]).output().unwrap();
            assert_exits(&output, 2, "a value is required");
        }
    }
}

#[test]
fn check_lists_signals_with_their_direction_and_unit() {
    let output = gault().args(["check", BULLDOZE]).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
    let text = String::from_utf8(output.stdout).unwrap();
    for start in [["blade.velocity[1]", "input", "m/s"], ["blade.force[3]", "output", "N"]] {
        assert!(text.lines().any(|line| line.split_whitespace().take(3).eq(start)), "{text}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = gault().args(["check", BULLDOZE]).stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
