//! `make bench ONLY=fmu`: a step through a packed FMU, beside the same step in Rust.

use gault::{Scene, Signals};
use gault_fmu::{Standard, export};
use libloading::{Library, library_filename};
use std::ffi::{CString, c_char, c_int, c_void};
use std::path::Path;
use std::time::Instant;

/// A step's time is its least in so many runs, which leaves out what else the machine was doing.
const REPEATS: usize = 5;

type Component = *mut c_void;
type Text = *const c_char;
type Instantiate =
    unsafe extern "C" fn(Text, c_int, Text, Text, *const [usize; 5], c_int, c_int) -> Component;
type Call = unsafe extern "C" fn(Component) -> c_int;
type Access = unsafe extern "C" fn(Component, *const u32, usize, *mut f64) -> c_int;
type DoStep = unsafe extern "C" fn(Component, f64, f64, c_int) -> c_int;

/// An unpacked FMU, with its runtime loaded.
struct Fmu {
    library: Library,
    guid: CString,
    resources: CString,
    _folder: tempfile::TempDir,
}

impl Fmu {
    fn new(scene: &Scene) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let runtime =
            std::env::current_exe().unwrap().with_file_name(library_filename("gault_fmu"));
        let packed = folder.path().join("bench.fmu");
        export(scene, Standard::Fmi2, &[&runtime], &packed).unwrap();
        let mut archive = zip::ZipArchive::new(std::fs::File::open(packed).unwrap()).unwrap();
        archive.extract(folder.path()).unwrap();
        let description = std::fs::read_to_string(folder.path().join("modelDescription.xml"));
        let description = description.unwrap();
        let guid = description.split_once("guid=\"").unwrap().1.split('"').next().unwrap();
        Self {
            // SAFETY: the runtime is this crate's own.
            library: unsafe { Library::new(&runtime) }.unwrap(),
            guid: CString::new(guid).unwrap(),
            resources: CString::new(format!("file://{}/resources", folder.path().display()))
                .unwrap(),
            _folder: folder,
        }
    }

    fn function<T: Copy>(&self, name: &str) -> T {
        // SAFETY: each caller names the type that the standard gives this function.
        *unsafe { self.library.get::<T>(name.as_bytes()) }.unwrap()
    }

    fn start(&self) -> Component {
        let (guid, resources) = (self.guid.as_ptr(), self.resources.as_ptr());
        let instantiate = self.function::<Instantiate>("fmi2Instantiate");
        // SAFETY: the standard's order of calls, with no callbacks.
        unsafe {
            let component = instantiate(c"bench".as_ptr(), 1, guid, resources, &[0; 5], 0, 0);
            assert_eq!(self.function::<Call>("fmi2EnterInitializationMode")(component), 0);
            assert_eq!(self.function::<Call>("fmi2ExitInitializationMode")(component), 0);
            component
        }
    }
}

/// The FMU's time over Rust's. Both set every input, step, and read every output.
fn compare(name: &str, duration: f64) -> f64 {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../scenes/{name}.toml"));
    let scene = Scene::load(path, &[]).unwrap();
    let (fmu, mut world) = (Fmu::new(&scene), scene.build().unwrap());
    let (signals, step) = (Signals::of(&world), world.settings().step);
    let published = scene.published(&signals).unwrap();
    // A value reference is a place among those published, counted from 1.
    let [(input_references, inputs), (output_references, outputs)] =
        [true, false].map(|is_input| {
            let numbered = (1u32..).zip(published.iter().map(|&index| &signals[index]));
            numbered.filter(|it| it.1.is_input() == is_input).unzip::<_, _, Vec<_>, Vec<_>>()
        });
    let (unstepped, mut given) = (world.snapshot(), Vec::new());
    for _ in 0..(duration / step).round() as usize {
        world.follow_paths(step).unwrap();
        given.push(inputs.iter().map(|it| it.get(&world).unwrap()).collect::<Vec<_>>());
        world.step(step).unwrap();
    }

    let [set, get] = ["fmi2SetReal", "fmi2GetReal"].map(|name| fmu.function::<Access>(name));
    let do_step = fmu.function::<DoStep>("fmi2DoStep");
    let mut least = [(); 2].map(|()| vec![f64::MAX; given.len()]);
    let [mut ours, mut theirs] = [(); 2].map(|()| vec![0.0; outputs.len()]);
    for _ in 0..REPEATS {
        world.restore_snapshot(unstepped.clone());
        for (values, least) in given.iter().zip(&mut least[0]) {
            let start = Instant::now();
            inputs.iter().zip(values).for_each(|(it, &value)| it.set(&mut world, value).unwrap());
            world.step(step).unwrap();
            outputs.iter().zip(&mut ours).for_each(|(it, value)| *value = it.get(&world).unwrap());
            *least = least.min(start.elapsed().as_secs_f64());
        }
        let (component, mut time) = (fmu.start(), 0.0);
        for (values, least) in given.iter_mut().zip(&mut least[1]) {
            let start = Instant::now();
            // SAFETY: the component is live, and each list of values is as long as its references.
            let statuses = unsafe {
                [
                    set(component, input_references.as_ptr(), values.len(), values.as_mut_ptr()),
                    do_step(component, time, step, 1),
                    get(component, output_references.as_ptr(), theirs.len(), theirs.as_mut_ptr()),
                ]
            };
            *least = least.min(start.elapsed().as_secs_f64());
            assert_eq!(statuses, [0; 3]);
            time += step;
        }
        // SAFETY: it is not used again.
        unsafe { fmu.function::<unsafe extern "C" fn(Component)>("fmi2FreeInstance")(component) };
        assert_eq!(ours, theirs, "the two did different work");
    }
    let [rust, packed] = least.map(|times| 1e3 * times.iter().sum::<f64>() / times.len() as f64);
    println!("  {name}: {packed:.3} ms, and {rust:.3} ms in Rust");
    packed / rust
}

fn main() {
    if std::env::args().skip(1).any(|only| !only.starts_with('-') && only != "fmu") {
        return;
    }
    println!("A step through the FMU");
    let scenes = [("bulldoze", 14.0), ("excavation", 8.0), ("forest_machine", 4.0)];
    let worst =
        scenes.map(|(name, duration)| compare(name, duration)).into_iter().fold(0.0, f64::max);
    let verdict = if worst <= 1.05 { "met" } else { "MISSED" };
    println!("  goal of 1.05 times Rust's: {verdict} ({worst:.3} times)");
}
