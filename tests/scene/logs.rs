//! Paths and commands from CSV files.

use gault::*;
use std::fs;

const SCENE: &str = "format = 1
[body.blade]
motion = 'prescribed'
path = { file = 'lög 1.csv' }
[body.arm]
mass = 1
shapes = [{ sphere = 0.1 }]
[joint.hub]
type = 'hinge'
bodies = ['arm']
anchor = [0, 0, 0]
axis = [0, 0, 1]
motor = { max_effort = 10, speed = { file = 'lög 1.csv', column = 'Hub' } }
";
const CLEAN: &str =
    "time,x,y,z,yaw_deg,hub\n0,1.5,0,2,170,0\n0.5,2.5,-0.25,2,-170,3.141592653589793\n";

/// From its packed copy, which has no log beside it.
fn load(log: &[u8], overrides: &[&str]) -> Result<World> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("lög 1.csv"), log).unwrap();
    fs::write(folder.path().join("rig.toml"), SCENE).unwrap();
    let text =
        if overrides.iter().any(|it| it.starts_with("include")) { "format = 1" } else { SCENE };
    let scene = Scene::parse(text, folder.path().join("s.toml"), overrides)?;
    assert!(scene.files().any(|file| file.ends_with("lög 1.csv")));
    Scene::parse(std::str::from_utf8(&scene.pack()?[0].1).unwrap(), "s.toml", &[])?.build()
}

#[track_caller]
fn assert_path(world: &World, expected: [[f64; 5]; 2]) {
    let path = world.body_path(world.bodies().next().unwrap()).unwrap();
    for (PathPoint { time, position: [x, y, z], rotation_deg, .. }, expected) in
        path.iter().zip(expected)
    {
        assert!(
            [*time, *x, *y, *z, rotation_deg[2]]
                .iter()
                .zip(expected)
                .all(|(a, b)| (a - b).abs() < 1e-6),
            "{path:?}"
        );
    }
}

const EXPECTED: [[f64; 5]; 2] = [[0.0, 1.5, 0.0, 2.0, 170.0], [0.5, 2.5, -0.25, 2.0, 190.0]];

#[test]
fn a_log_gives_the_same_however_it_is_saved() {
    let utf16: Vec<_> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for log in [
        CLEAN.as_bytes(),
        &utf16,
        format!("\u{feff}Run 7, Tuesday\n\n{}\n", CLEAN.to_uppercase()).replace('\n', "\r\n").as_bytes(),
        CLEAN.replace(',', "\t").replace('\n', "\r").as_bytes(),
        b"Time [ms];X (mm);Y (cm);Z (m);Yaw (\xb0);Hub (rpm);Note\n0;1500;0;2;170;0;a\n\n500;2500;-25;2,0;-170;30;b\n",
        b"t;x (mm);y;z;yaw_deg;hub (rpm)\n0;1.500;0;2;170;0\n0,5;2.500,0;-0,25;2;190;30\n",
        b"t,x (mm),y,z,yaw_deg,hub (rpm)\n0,\"1,500\",0,2,170,0\n0.5,\"2,500\",-0.25,2,190,30\n",
        b"t;x;y;z;yaw_deg;hub (rpm);firmware\n0;1,5;0;2;170;0;1.2\n0,5;2,5;-0,25;2;190;30;1.2\n",
        b"t_ms,x_mm,y_mm,z,yaw_deg,hub_rpm,note\n0,1500,0,2,170,0,start\n500,2500,-250,2,190,30\n",
        b"# t x y z yaw hub\ns m m m deg deg/s\n0   1.5 0 2 170 0\n0.5 2.5 -0.25 2 190 180\n",
        b"t (s)  x (m) y [m] z (m) yaw (deg) hub (rpm)\n0 1.5 0 2 170 0\n0.5 2.5 -0.25 2 190 30\n",
        b"# t x y z yaw_deg hub_deg_s\n0\t1.5\t0\t2\t170\t0\n0.5\t2.5\t-0.25\t2\t190\t180\n",
        format!("Path and speed over all time\n{}", CLEAN.replace(',', " ")).as_bytes(),
        format!("Logger;X200\nTime;12:30:00\n\n{CLEAN}").as_bytes(),
        format!("Time,12:30:00\nOperator,none\n{CLEAN}").as_bytes(),
        b"time_ns,x,y,z,Yaw angle (deg),hub (rpm),gear\n0,1.5,0,2,170,0,N\n5e8,2.5,-0.25,2,190,30,\"F\nnow\"\n",
        b"\"t\", \"x {mm}\", \"y\", \"z\", \"yaw (deg)\", \"hub (rpm)\"\n0, 1500, 0, 2, 170, 0\n0.5, 2500, -0.25, 2, 190, 30\n",
        b"t,x,y,z,qw,qx,qy,qz,hub_deg/s\n0,1.5,0,2,0.0871557427,0,0,0.9961946981,0\n0.5,2.5,-0.25,2,0.0871557427,0,0,-0.9961946981,180\n",
    ] {
        let mut world = load(log, &[]).unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(log)));
        assert_path(&world, EXPECTED);
        for _ in 0..40 {
            world.follow_paths(0.02).and_then(|()| world.step(0.02)).unwrap();
        }
        assert!((world.joint_report(world.find_joint("hub").unwrap()).unwrap().speed - std::f64::consts::PI).abs() < 1e-6);
    }
}

#[test]
fn a_log_is_placed_in_time_and_space_and_so_is_an_included_one() {
    let log = "stamp,E,N,H,yaw_deg,hub\n1700000000,500001.5,7000000,302,170,0\n1700000000.5,500002.5,6999999.75,302,-170,1\n";
    let path = "body.blade.path={file='lög 1.csv',time_column='stamp',start=0,columns.position=['E','N','H'],position=[-5e5,-7e6,-300]}";
    assert_path(&load(log.as_bytes(), &[path, "joint.hub.motor.speed=0"]).unwrap(), EXPECTED);
    let world = load(
        CLEAN.as_bytes(),
        &["include.rig={file='rig.toml',position=[0,0,1],rotation_deg=[0,0,90]}"],
    )
    .unwrap();
    assert_path(&world, [[0.0, 0.0, 1.5, 3.0, 260.0], [0.5, 0.25, 2.5, 3.0, 280.0]]);
    assert!(world.body_path(world.find_body("rig.blade").unwrap()).is_ok());
}

#[test]
fn a_doubtful_log_is_refused_with_its_cause() {
    for (log, words) in [
        (CLEAN.replace("yaw_deg", "yaw"), "1.csv:1: \"yaw\" has no unit"),
        (CLEAN.replace("0.5,", "0,"), "1.csv:3: its time is 0 s"),
        (CLEAN.replace("\n0,", "\n1e9,").replace("0.5,", "2e9,"), "give start"),
        (CLEAN.replace("-0.25", "n/a"), "1.csv:3: \"y\" is \"n/a\""),
        (CLEAN.replace("\n0,", "\n#N/A,"), "is \"#N/A\""),
        (CLEAN.replace("-0.25", "-0,25"), "decimal commas"),
        (CLEAN.replace(",z,", ",depth,"), "no column \"z\""),
        (CLEAN.replace(",x,", ",x (s),"), "it must be in \"m\""),
        (CLEAN.replace("hub", "hub (furlongs)"), "joint.hub.motor.speed.file"),
        (CLEAN.replace("\n0,", "\n#####,"), "is \"#####\""),
        ("t;x;y;z;hub\n0;0;0;0;0\n1;1.000;0;0;0".into(), "1.csv:3: the point in \"1.000\""),
        ("t;x;y;z;hub\n0;0;0;0;0\n2.125;21,5;0;0;0".into(), "different decimal mark"),
        ("t;x;y;z;hub\n0;0;0;0;0\n0.5;2,125;0;0;0".into(), "different decimal mark"),
        ("t;x;y;z;hub\n0;0;0;0;0\n2.125;21,500;0;0;0".into(), "different decimal mark"),
        ("t,x,y,z,hub,note\n0,0,0,0,0\n1,2,5,0,0,0".into(), "1.csv:3: this row has 6 values"),
        ("day,t,x,y,z,hub,note\n1.3.2024,0,0,0,0,0\n1.3.2024,1,2,5,0,0,0".into(), "has 7 values"),
        ("t;x;y;z;hub;from\n0;0;0;0;0;192.168.100.101\n2.125;21,5;0;0;0".into(), "decimal mark"),
        (CLEAN.replace("hub", "Hub in"), "\"Hub in\" may be a unit or not"),
        (CLEAN.replace("hub", "hub_min"), "may be a unit or not"),
        (CLEAN.replace(',', " ").replace("time", "time lift speed"), "where spaces part"),
        (
            CLEAN.replace("hub", "hub,note").replace("170,0", "170,0,\"start"),
            "1.csv:2: a quote opens",
        ),
        (CLEAN.replace("\n0,", "\n1e18,").replace("0.5,", "2e18,"), "cannot be seconds"),
        (format!("time,x,y,z,hub\n{}", "0,0,0,0,0\n".repeat(200_001)), "thin it"),
    ] {
        let error = load(log.as_bytes(), &[]).err().unwrap().to_string();
        assert!(error.contains(words), "{error}");
    }
}
