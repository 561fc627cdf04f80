//! `gault run`.

mod checkpoint;
mod folder;
mod geotiff;
mod grid;
mod recorder;
mod schedule;
mod summary;

use crate::failure::{Failure, Result};
use crate::replay::{Caption, Replay};
use crate::report::{self, History};
use crate::scene_args::SceneArgs;
use crate::surface::Ground;
use crate::values::positive;
use crate::vtk::Series;
use crate::{console, progress};
use checkpoint::Checkpoint;
use folder::Folder;
use gault::{Scene, Signals, Smoothing, World};
use recorder::Recorder;
use schedule::Schedule;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Instant;
use summary::Summary;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// The folder for the results; it is made if need be
    #[arg(short, long, visible_alias = "output", value_name = "DIR")]
    out: PathBuf,
    /// Threads that share each step; the results are the same for any number
    #[arg(long, value_name = "N", default_value_t = 1)]
    threads: usize,
    /// Write no report.html and draw no pictures
    #[arg(long)]
    no_report: bool,
    /// Write a time series for ParaView, as run.pvd
    #[arg(long)]
    vtk: bool,
    /// Simulated time between the frames of --vtk
    #[arg(long, value_name = "SECONDS", default_value_t = 0.1, requires = "vtk")]
    #[arg(value_parser = positive)]
    vtk_interval: f64,
    /// How --vtk smooths a bed's particles into fields
    #[arg(long, value_parser = ["gaussian", "heaviside"], default_value = "gaussian", requires = "vtk")]
    smoothing: String,
    /// A Gaussian's standard deviation or a ball's radius [default: the largest diameter, or twice that]
    #[arg(long, value_name = "METRES", value_parser = positive, requires = "vtk")]
    smoothing_width: Option<f64>,
    /// Time on the clock between saves of state.gault
    #[arg(long, value_name = "SECONDS", default_value_t = 60.0, value_parser = positive)]
    save_interval: f64,
    /// Go on from the state that an earlier run of this scene saved in DIR
    #[arg(long)]
    resume: bool,
    /// Also write the last step's contacts to contact_problem.dat, for gault solve
    #[arg(long)]
    contact_problem: bool,
}

pub fn execute(args: &Args) -> Result<()> {
    let scene = args.scene.load()?;
    let duration = required_duration(&scene, &args.scene.path)?;
    let folder = Folder::new(&args.out);
    let mut checkpoint = Checkpoint::new(&folder, &scene, args.save_interval)?;
    let mut world = if args.resume { checkpoint.resume()? } else { scene.build()? };
    world.set_threads(args.threads)?;
    let table = Signals::of(&world);
    let signals: Vec<_> = scene.published(&table)?.into_iter().map(|index| &table[index]).collect();
    let schedule = Schedule::new(duration, world.settings().step, scene.output_interval());
    let first_step = first_step(&world, &schedule)?;

    let sources = scene.files().chain([args.scene.path.as_path()]);
    folder.prepare(&world, sources, args.resume)?;
    let history = (!args.no_report).then(|| History::new(&signals, schedule.rows()));
    let mut recorder = match args.resume {
        true => Recorder::resume(folder.signals(), &signals, history, world.time())?,
        false => Recorder::create(folder.signals(), &signals, history)?,
    };
    let mut watchers = Watchers::new(args, &world, &folder, duration, first_step..schedule.steps)?;
    let outcome = simulate(&mut world, &schedule, &mut recorder, &mut watchers, &mut checkpoint);
    let mut history = recorder.finish()?;

    // A run that failed is the one that most needs watching.
    let caption = Caption {
        scene: &args.scene.path,
        outcome: outcome.as_ref().map(Summary::to_string).map_err(Failure::message),
    };
    watchers.finish(&world, history.as_mut(), &caption, &folder)?;
    let summary = outcome?;
    summary.write(&folder.summary())?;
    console::say(&summary);
    write_ground(&scene, &world, &folder, !args.no_report)?;
    if let Some(history) = history.filter(|_| !signals.is_empty()) {
        let path = folder.signals_picture();
        report::draw_signals(&history.for_picture(), &path)?;
        console::say(format_args!("drew {}", path.display()));
    }
    if args.contact_problem {
        write_contact_problem(&world, &folder.contact_problem())?;
    }
    console::say(format_args!("the results are in {}", args.out.display()));
    Ok(())
}

fn required_duration(scene: &Scene, path: &Path) -> Result<f64> {
    scene.duration().ok_or_else(|| {
        Failure::BadInput(format!(
            "{}: simulation.duration is missing; give it there, or with --set simulation.duration=10",
            path.display()
        ))
    })
}

/// The steps that a resumed world has done already.
fn first_step(world: &World, schedule: &Schedule) -> Result<u64> {
    let elapsed = world.time() - world.settings().start_time;
    schedule.steps_within(elapsed).ok_or_else(|| {
        Failure::BadInput(format!("--resume: the state is {elapsed} s into the run, which is at no step within simulation.duration"))
    })
}

/// What looks at the whole world between steps.
struct Watchers {
    replay: Option<Replay>,
    series: Option<Series>,
    series_schedule: Schedule,
    /// The steps that were done before this run.
    first_step: u64,
}

impl Watchers {
    /// For the `steps` that remain of a run of `duration`.
    fn new(
        args: &Args,
        world: &World,
        folder: &Folder,
        duration: f64,
        steps: Range<u64>,
    ) -> Result<Self> {
        let smoothing =
            if args.smoothing == "gaussian" { Smoothing::Gaussian } else { Smoothing::Heaviside };
        let replay = || Replay::new(world, steps.end - steps.start);
        let series =
            || Series::create(folder.vtk_index(), world, (smoothing, args.smoothing_width));
        Ok(Self {
            replay: (!args.no_report).then(replay).transpose()?,
            series: args.vtk.then(series).transpose()?,
            series_schedule: Schedule::new(
                duration,
                world.settings().step,
                Some(args.vtk_interval),
            ),
            first_step: steps.start,
        })
    }

    fn watch(&mut self, world: &World, steps_done: u64) -> Result<()> {
        if let Some(replay) = &mut self.replay {
            replay.record(world, steps_done - self.first_step)?;
        }
        match &mut self.series {
            Some(series) if self.series_schedule.has_row(steps_done) => series.record(world),
            _ => Ok(()),
        }
    }

    fn finish(
        self,
        world: &World,
        history: Option<&mut History>,
        caption: &Caption,
        folder: &Folder,
    ) -> Result<()> {
        if let Some(series) = self.series {
            series.finish()?;
            console::say(format_args!("wrote {}", folder.vtk_index().display()));
        }
        if let (Some(replay), Some(history)) = (self.replay, history) {
            replay.write(world, history, caption, &folder.report())?;
            console::say(format_args!("wrote {}", folder.report().display()));
        }
        Ok(())
    }
}

/// A row holds the inputs for the coming step and the outputs of the last, so a host that replays
/// its inputs gets the same bits.
fn simulate(
    world: &mut World,
    schedule: &Schedule,
    recorder: &mut Recorder,
    watchers: &mut Watchers,
    checkpoint: &mut Checkpoint,
) -> Result<Summary> {
    let failed = |error: gault::Error| Failure::Failed(error.to_string());
    let progress = progress::bar(schedule.steps - watchers.first_step);
    let mut summary = Summary::new(world);
    for index in watchers.first_step..=schedule.steps {
        if checkpoint.is_due(index == schedule.steps) {
            recorder.flush()?;
            checkpoint.save(world)?;
        }
        let length = schedule.length(index);
        world.follow_paths(length).map_err(failed)?;
        if schedule.has_row(index) {
            recorder.record(world)?;
        }
        watchers.watch(world, index)?;
        if index < schedule.steps {
            let started = Instant::now();
            world.step(length).map_err(failed)?;
            summary.count_step(world, started.elapsed());
            progress.inc(1);
        }
        for warning in world.take_warnings() {
            let warning = format!("at {:.3} s: {warning}", world.time());
            progress.suspend(|| console::warn(&warning));
            watchers.replay.iter_mut().for_each(|replay| replay.note(&warning));
        }
    }
    Ok(summary)
}

/// A grid of so many is most of a gigabyte.
const MAX_WRITTEN_CELLS: usize = 100_000_000;

fn write_ground(scene: &Scene, world: &World, folder: &Folder, with_pictures: bool) -> Result<()> {
    for ground in Ground::all(world) {
        let name = ground.info(world)?.name;
        let Some(region) = ground.reported_region(world)? else {
            console::warn(format_args!("{name} is large and untouched, so it gets no grid or map"));
            continue;
        };
        if region.columns * region.rows > MAX_WRITTEN_CELLS {
            let (columns, rows) = (region.columns, region.rows);
            console::warn(format_args!(
                "{name} is worked across {columns} x {rows} cells, more than {MAX_WRITTEN_CELLS}, so it gets no grid or map"
            ));
            continue;
        }
        grid::write(world, ground, region, &folder.grid(name))?;
        geotiff::write(world, ground, region, &scene.map(name), &folder.geotiff(name))?;
        if with_pictures {
            let path = folder.map(name);
            report::draw_ground(world, ground, region, &path)?;
            console::say(format_args!("drew {}", path.display()));
        }
    }
    Ok(())
}

fn write_contact_problem(world: &World, path: &Path) -> Result<()> {
    let problem = world.contact_problem();
    let problem =
        problem.map_err(|error| Failure::Failed(format!("--contact-problem: {error}")))?;
    std::fs::write(path, problem.to_text()).map_err(|error| Failure::unwritable(path, error))
}
