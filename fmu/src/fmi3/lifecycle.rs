//! From instantiation, through the steps, to the end of an instance.

use super::abi::{
    ClockUpdate, Component, IntermediateUpdate, LogMessage, Preemption, Reference, Status, Text,
};
use crate::hosting::arguments::text;
use crate::hosting::logger::Logger;
use crate::hosting::slave::{self, with_slave};
use crate::instance::Instance;
use gault::{Error, ErrorKind, Result};
use std::ffi::c_void;
use std::path::PathBuf;

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3GetVersion() -> Text {
    c"3.0".as_ptr()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3InstantiateCoSimulation(
    name: Text,
    token: Text,
    resource_path: Text,
    _visible: bool,
    _logging_on: bool,
    event_mode_used: bool,
    _early_return_allowed: bool,
    _intermediate_variables: *const Reference,
    _intermediate_count: usize,
    environment: *mut c_void,
    function: Option<LogMessage>,
    _intermediate_update: Option<IntermediateUpdate>,
) -> Component {
    // SAFETY: the standard's contract.
    let (name, token, path) = unsafe {
        (
            text("instanceName", name),
            text("instantiationToken", token),
            text("resourcePath", resource_path),
        )
    };
    slave::instantiate(
        "fmi3InstantiateCoSimulation",
        Logger::Fmi3 { function, environment },
        || {
            name?;
            if event_mode_used {
                return Err(Error::invalid(
                    "eventModeUsed",
                    "is true, but the FMU has no event mode",
                ));
            }
            Instance::new(&resource_folder(&path?.to_string_lossy())?, &token?.to_string_lossy())
        },
    )
}

/// Absolute, since the host may change its working directory before the folder is read again.
fn resource_folder(path: &str) -> Result<PathBuf> {
    std::path::absolute(path).ok().filter(|folder| folder.is_dir()).ok_or_else(|| {
        let why = format!("is {path:?}; it must be the path of the FMU's resources folder");
        Error::invalid("resourcePath", why)
    })
}

fn refuse_interface(call: &str, logger: Logger) -> Component {
    let why = "not supported: the FMU is for co-simulation";
    slave::instantiate(call, logger, || Err(Error::new(ErrorKind::InvalidCall, why)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3InstantiateModelExchange(
    _name: Text,
    _token: Text,
    _resource_path: Text,
    _visible: bool,
    _logging_on: bool,
    environment: *mut c_void,
    function: Option<LogMessage>,
) -> Component {
    refuse_interface("fmi3InstantiateModelExchange", Logger::Fmi3 { function, environment })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3InstantiateScheduledExecution(
    _name: Text,
    _token: Text,
    _resource_path: Text,
    _visible: bool,
    _logging_on: bool,
    environment: *mut c_void,
    function: Option<LogMessage>,
    _clock_update: Option<ClockUpdate>,
    _lock: Option<Preemption>,
    _unlock: Option<Preemption>,
) -> Component {
    refuse_interface("fmi3InstantiateScheduledExecution", Logger::Fmi3 { function, environment })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3FreeInstance(component: Component) {
    // SAFETY: the standard's contract.
    unsafe { slave::free(component, "fmi3FreeInstance") }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3SetDebugLogging(
    component: Component,
    _logging_on: bool,
    count: usize,
    categories: *const Text,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe { slave::set_debug_logging(component, "fmi3SetDebugLogging", count, categories) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3EnterInitializationMode(
    component: Component,
    _tolerance_defined: bool,
    _tolerance: f64,
    start_time: f64,
    stop_time_defined: bool,
    stop_time: f64,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe {
        with_slave(component, "fmi3EnterInitializationMode", |slave| {
            slave.instance.set_up(start_time, stop_time_defined.then_some(stop_time))?;
            slave.instance.enter_initialization()
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3ExitInitializationMode(component: Component) -> Status {
    // SAFETY: the standard's contract.
    unsafe {
        with_slave(component, "fmi3ExitInitializationMode", |slave| {
            slave.instance.exit_initialization()
        })
    }
}

/// A step never raises an event, asks to end the run or returns early. Any result may be null.
#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3DoStep(
    component: Component,
    time: f64,
    duration: f64,
    _no_earlier_state: bool,
    event_handling_needed: *mut bool,
    terminate_simulation: *mut bool,
    early_return: *mut bool,
    last_successful_time: *mut f64,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe {
        with_slave(component, "fmi3DoStep", |slave| {
            let stepped = slave.instance.step(time, duration);
            let flags = [event_handling_needed, terminate_simulation, early_return];
            flags.into_iter().filter(|flag| !flag.is_null()).for_each(|flag| flag.write(false));
            if !last_successful_time.is_null() {
                last_successful_time.write(slave.instance.time());
            }
            stepped
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3Terminate(component: Component) -> Status {
    // SAFETY: the standard's contract.
    unsafe { with_slave(component, "fmi3Terminate", |slave| slave.instance.terminate()) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi3Reset(component: Component) -> Status {
    // SAFETY: the standard's contract.
    unsafe { with_slave(component, "fmi3Reset", |slave| slave.instance.reset()) }
}
