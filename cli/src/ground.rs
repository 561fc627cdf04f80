//! `gault ground`: writes the scene for a host's wheels or bucket, and packs it.

use crate::failure::{Failure, Result};
use crate::values::{numbers, positive};
use crate::{console, files, fmu};
use gault::Scene;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

const MAX_WHEELS: usize = 256;
/// Without a height file (m). A terrain's cost does not grow with its size, but a solid's does.
const SIZES: [[f64; 2]; 2] = [[1000.0, 1000.0], [20.0, 6.0]];

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
#[command(group = clap::ArgGroup::new("parts").args(["wheels", "bucket"]).required(true).multiple(true))]
pub struct Args {
    /// The file to write: an FMU, or with .toml its scene, to edit or to load from C
    #[arg(short, long, visible_alias = "out", value_name = "NAME.fmu")]
    output: PathBuf,
    /// 0 if the master steps host and ground in turn, and 1 if both at once; only a mass needs it
    #[arg(long, value_parser = ["0", "1", "unknown"], default_value = "0")]
    delay: String,
    /// The longest internal step (s)
    #[arg(long, value_parser = positive, default_value_t = 0.005)]
    step: f64,
    /// Override a key of the scene, such as soil.sandy-loam.cohesion=500; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<String>,
    #[command(flatten)]
    fmi: fmu::Fmi,
    #[command(flatten)]
    site: Site,
    #[command(flatten)]
    wheel: Wheel,
    #[command(flatten)]
    tool: Bucket,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Ground")]
struct Site {
    /// A soil of the library
    #[arg(long, default_value = "sandy-loam")]
    soil: String,
    /// An elevation file; its middle becomes the origin [default: level]
    #[arg(long, value_name = "FILE")]
    heights: Option<PathBuf>,
    /// A key of heights, such as range=[0,25], spacing=0.5, unit=ft or surface=EG; may be repeated
    #[arg(long = "heights-key", value_name = "KEY=VALUE", value_parser = key_and_value, requires = "heights")]
    heights_keys: Vec<(String, Value)>,
    /// In metres [default: the file's, or 1000,1000, or 20,6 for a solid]
    #[arg(long, value_name = "X,Y", value_parser = numbers::<2>)]
    size: Option<[f64; 2]>,
    /// The width of a cell (m) [default: an eighth of the wheels' radius, or 0.1 for a bucket]
    #[arg(long, value_parser = positive)]
    cell: Option<f64>,
    /// Of soil over the bedrock (m) [default: 3 for a bucket, or else twice the wheels' radius]
    #[arg(long, value_parser = positive)]
    depth: Option<f64>,
    /// A terrain can be dug; a solid has stresses, and costs much more
    #[arg(long, value_parser = ["terrain", "solid"], default_value = "terrain")]
    model: String,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Wheels")]
struct Wheel {
    /// How many, to be named wheel1 and so on, or their names. Each turns about its own y
    #[arg(long, value_name = "N|NAME,NAME", requires_all = ["radius", "width"])]
    wheels: Option<String>,
    /// In metres
    #[arg(long, value_parser = positive, requires = "wheels")]
    radius: Option<f64>,
    /// In metres
    #[arg(long, value_parser = positive, requires = "wheels")]
    width: Option<f64>,
    /// All that moves rigidly with one wheel (kg). Leave it out only if the host prescribes the motion
    #[arg(long, value_parser = positive, requires = "wheels")]
    mass: Option<f64>,
    /// Of one wheel about its axle (kg m2) [default: that of a solid cylinder]
    #[arg(long, value_parser = positive, requires = "mass")]
    inertia: Option<f64>,
    /// Towards the hub (N/m) [default: rigid]
    #[arg(long, value_parser = positive, requires = "wheels")]
    tyre_stiffness: Option<f64>,
    /// In metres [default: none]
    #[arg(long, requires = "wheels")]
    grouser_height: Option<f64>,
    /// Between a wheel and soil
    #[arg(long, default_value_t = 0.8)]
    friction: f64,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Bucket or blade")]
struct Bucket {
    /// Its mesh file; the body is named bucket
    #[arg(long, value_name = "FILE")]
    bucket: Option<PathBuf>,
    /// Roughly the way that its edge moves as it cuts, in the mesh's axes [default: 1,0,0]
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true, requires = "bucket")]
    cuts_towards: Option<[f64; 3]>,
    /// Metres in a unit of the mesh [default: 1]
    #[arg(long, value_parser = positive, requires = "bucket")]
    scale: Option<f64>,
    /// All that the soil has to stop with it (kg). Leave it out only if the host prescribes the motion
    #[arg(long, value_parser = positive, requires = "bucket")]
    bucket_mass: Option<f64>,
}

/// Of the entries that have a value.
fn table<const N: usize>(entries: [(&str, Option<Value>); N]) -> Value {
    entries
        .into_iter()
        .filter_map(|(key, value)| Some((key.to_owned(), value?)))
        .collect::<Table>()
        .into()
}

/// With one line for each key, as the scenes that come with gault are written.
fn section(path: &[&str], keys: &Value) -> String {
    let nest = |inner: Table, name: &&str| Table::from_iter([(name.to_string(), inner.into())]);
    let header = path.iter().rev().fold(Table::new(), nest);
    let keys = keys.as_table().into_iter().flatten();
    keys.fold(format!("\n{header}"), |text, (key, value)| format!("{text}{key} = {value}\n"))
}

/// What is not a TOML value is text.
fn key_and_value(text: &str) -> std::result::Result<(String, Value), String> {
    let (key, value) = text.split_once('=').ok_or("it must be KEY=VALUE, such as unit=ft")?;
    Ok((key.trim().into(), value.trim().parse().unwrap_or_else(|_| value.trim().into())))
}

fn some(value: impl Into<Value>) -> Option<Value> {
    Some(value.into())
}

/// Whole, since a scene's paths are relative to its own file.
fn file(path: &Path) -> Result<Option<Value>> {
    let whole = std::path::absolute(path).ok().and_then(|path| path.to_str().map(Value::from));
    whole
        .map(Some)
        .ok_or_else(|| Failure::BadInput(format!("{path:?} cannot be written in a scene")))
}

impl Wheel {
    fn names(&self) -> Result<Vec<String>> {
        let Some(given) = &self.wheels else { return Ok(Vec::new()) };
        let refuse = |why: &str| Err(Failure::BadInput(format!("--wheels is {given:?}; {why}")));
        let names: Vec<String> = match given.trim().parse::<f64>() {
            Ok(count) if count.fract() != 0.0 => Vec::new(),
            Ok(count) => (1..=(count as usize).min(MAX_WHEELS + 1))
                .map(|number| format!("wheel{number}"))
                .collect(),
            Err(_) => given.split(',').map(|name| name.trim().into()).collect(),
        };
        if !(1..=MAX_WHEELS).contains(&names.len()) {
            return refuse(&format!("it must be from 1 to {MAX_WHEELS}, or so many names"));
        }
        if (0..names.len()).any(|at| {
            names[..at].contains(&names[at])
                || ["", "bucket", "ground"].contains(&names[at].as_str())
        }) {
            return refuse("each needs a name of its own, other than \"bucket\" and \"ground\"");
        }
        Ok(names)
    }
}

impl Args {
    fn terrain(&self) -> Result<Value> {
        let (site, radius) = (&self.site, self.wheel.radius);
        let usual_size =
            site.heights.is_none().then_some(SIZES[usize::from(site.model == "solid")]);
        let digs = self.tool.bucket.is_some();
        let cell = site
            .cell
            .or(radius.map(|radius| if digs { (radius / 2.0).min(0.1) } else { radius / 8.0 }));
        Ok(table([
            ("soil", some(site.soil.as_str())),
            ("model", some(site.model.as_str())),
            ("size", site.size.or(usual_size).map(|size| size.to_vec().into())),
            ("cell", some(cell.unwrap_or(0.1))),
            (
                "depth",
                some(
                    site.depth
                        .or(radius.filter(|_| !digs).map(|radius| 2.0 * radius))
                        .unwrap_or(3.0),
                ),
            ),
            (
                "heights",
                site.heights.as_deref().map(file).transpose()?.flatten().map(|file| {
                    let keys =
                        [("file".to_owned(), file)].into_iter().chain(site.heights_keys.clone());
                    keys.collect::<Table>().into()
                }),
            ),
        ]))
    }

    fn delay(&self, mass: Option<f64>) -> Option<Value> {
        mass.map(|_| {
            self.delay.parse::<i64>().map_or_else(|_| self.delay.as_str().into(), Value::from)
        })
    }

    fn wheel(&self, position: [f64; 3]) -> Value {
        let Wheel {
            radius, width, mass, inertia, tyre_stiffness, grouser_height, friction, ..
        } = self.wheel;
        let inertia = inertia.zip(mass.zip(width)).map(|(axial, (mass, width))| {
            let across = axial / 2.0 + mass * width * width / 12.0;
            vec![across, axial, across].into()
        });
        let cylinder = table([("radius", radius.and_then(some)), ("length", width.and_then(some))]);
        table([
            ("motion", some("coupled")),
            ("mass", mass.and_then(some)),
            ("inertia", inertia),
            ("delay", self.delay(mass)),
            ("friction", some(friction)),
            ("position", some(position.to_vec())),
            ("shapes", some(vec![table([("cylinder", some(cylinder))])])),
            (
                "wheel",
                some(table([
                    ("tyre_stiffness", tyre_stiffness.and_then(some)),
                    ("grouser_height", grouser_height.and_then(some)),
                ])),
            ),
        ])
    }

    fn bucket(&self, path: &Path, position: [f64; 3]) -> Result<Value> {
        let Bucket { cuts_towards, scale, bucket_mass, .. } = self.tool;
        let mesh = table([("file", file(path)?), ("scale", scale.and_then(some))]);
        Ok(table([
            ("motion", some("coupled")),
            ("mass", bucket_mass.and_then(some)),
            ("delay", self.delay(bucket_mass)),
            ("position", some(position.to_vec())),
            ("shapes", some(vec![table([("mesh", some(mesh))])])),
            (
                "tool",
                some(table([(
                    "cuts_towards",
                    some(cuts_towards.unwrap_or([1.0, 0.0, 0.0]).to_vec()),
                )])),
            ),
        ]))
    }

    /// Until the host places them, wheels stand in pairs on ground of that `height`, with the bucket above.
    fn text(&self, height: impl Fn([f64; 2]) -> f64) -> Result<String> {
        /// More than any bucket reaches below its origin (m).
        const CLEARANCE: f64 = 10.0;
        let (names, mut bodies) = (self.wheel.names()?, Table::new());
        let (radius, last_axle) =
            (self.wheel.radius.unwrap_or(0.0), (names.len().saturating_sub(1) / 2) as f64);
        let half_track =
            if names.len() > 1 { radius + self.wheel.width.unwrap_or(0.0) } else { 0.0 };
        for (at, name) in names.iter().enumerate() {
            let [x, y] = [
                (last_axle / 2.0 - (at / 2) as f64) * 4.0 * radius,
                [half_track, -half_track][at % 2],
            ];
            bodies.insert(name.clone(), self.wheel([x, y, height([x, y]) + radius]));
        }
        if let Some(path) = &self.tool.bucket {
            bodies.insert("bucket".into(), self.bucket(path, [0.0, 0.0, CLEARANCE])?);
        }
        let simulation = table([("step", some(self.step)), ("duration", some(10.0))]);
        let mut text = "format = 1\n".to_owned();
        text += &section(&["simulation"], &simulation);
        text += &section(&["terrain", "ground"], &self.terrain()?);
        text.extend(bodies.iter().map(|(name, body)| section(&["body", name], body)));
        Ok(text)
    }

    fn load(&self, text: &str) -> Result<Scene> {
        let overrides: Vec<_> = self.overrides.iter().map(String::as_str).collect();
        Scene::parse(text, "scene", &overrides).map_err(|error| {
            let option = match option_for(error.key().unwrap_or_default()).as_deref() {
                None => return error.into(),
                Some("--cell") if self.site.cell.is_none() => "--radius".into(),
                Some("--depth") if self.site.depth.is_none() => "--radius".into(),
                Some(option) => option.to_owned(),
            };
            // Its place is in a scene that the user never sees.
            let message = error.to_string();
            let start = error.key().and_then(|key| message.find(key)).unwrap_or(0);
            Failure::BadInput(format!("{option}: {}", &message[start..]))
        })
    }
}

/// The option that gave the scene's `key`.
fn option_for(key: &str) -> Option<String> {
    const SAME: [&str; 13] = [
        "soil",
        "heights",
        "size",
        "cell",
        "depth",
        "step",
        "radius",
        "mass",
        "inertia",
        "friction",
        "tyre_stiffness",
        "grouser_height",
        "cuts_towards",
    ];
    let is_bucket = key.starts_with("body.bucket.");
    key.split(['.', '[']).skip(1).find_map(|step| match step {
        "length" => Some("--width".into()),
        "mesh" => Some("--bucket".into()),
        "mass" if is_bucket => Some("--bucket-mass".into()),
        _ => SAME.contains(&step).then(|| format!("--{}", step.replace('_', "-"))),
    })
}

pub fn execute(args: &Args) -> Result<()> {
    let ends_in = |kind| args.output.extension().is_some_and(|it| it.eq_ignore_ascii_case(kind));
    if !ends_in("fmu") && !ends_in("toml") {
        let why = format!("--output is {:?}; it must end in .fmu or .toml", args.output);
        return Err(Failure::BadInput(why));
    }
    let mut text = args.text(|_| 0.0)?;
    let mut scene = args.load(&text)?;
    if args.site.heights.is_some() {
        let world = scene.build()?;
        let on_terrain =
            |at| world.terrains().find_map(|ground| world.terrain_height_at(ground, at).ok());
        let on_solid =
            |at| world.solids().find_map(|ground| world.solid_height_at(ground, at).ok()?);
        text = args.text(|at| on_terrain(at).or_else(|| on_solid(at)).unwrap_or(0.0))?;
        scene = args.load(&text)?;
    }
    scene.warnings().iter().for_each(console::warn);
    let parts = [
        (args.wheel.wheels.is_some(), args.wheel.mass, "--mass"),
        (args.tool.bucket.is_some(), args.tool.bucket_mass, "--bucket-mass"),
    ];
    for (_, _, option) in
        parts.into_iter().filter(|(is_there, mass, _)| *is_there && mass.is_none())
    {
        console::warn(format_args!(
            "without {option}, a host that moves its body by the wrench may go unstable"
        ));
    }
    files::refuse_overwriting(&[&args.output], scene.files())?;
    if ends_in("fmu") {
        return fmu::pack(&scene, &args.fmi, &args.output);
    }
    if !args.overrides.is_empty() {
        return Err(Failure::BadInput(
            "--set is for an FMU; edit the scene once it is written".into(),
        ));
    }
    std::fs::write(&args.output, text).map_err(|cause| Failure::unwritable(&args.output, cause))?;
    console::say(format_args!("wrote {}", args.output.display()));
    Ok(())
}
