//! From instantiation to the end of an instance.

use super::abi::{self, Boolean, Callbacks, Component, FmuType, Status, Text};
use super::location::resource_folder;
use crate::hosting::arguments::text;
use crate::hosting::logger::Logger;
use crate::hosting::slave::{self, with_slave};
use crate::instance::Instance;
use gault::Error;
use std::ptr;

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2GetTypesPlatform() -> Text {
    c"default".as_ptr()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2GetVersion() -> Text {
    c"2.0".as_ptr()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2Instantiate(
    name: Text,
    fmu_type: FmuType,
    guid: Text,
    resource_location: Text,
    callbacks: *const Callbacks,
    _visible: Boolean,
    _logging_on: Boolean,
) -> Component {
    // SAFETY: the standard's contract.
    let (callbacks, name, guid, location) = unsafe {
        (
            callbacks.as_ref(),
            text("instanceName", name),
            text("fmuGUID", guid),
            text("fmuResourceLocation", resource_location),
        )
    };
    let Some(callbacks) = callbacks else { return ptr::null_mut() };
    let logger = Logger::Fmi2 {
        function: callbacks.logger,
        environment: callbacks.environment,
        instance_name: name.as_deref().unwrap_or(c"gault").into(),
    };
    slave::instantiate("fmi2Instantiate", logger, || {
        name?;
        if fmu_type != abi::CO_SIMULATION {
            let why = format!("is {fmu_type}; it must be fmi2CoSimulation");
            return Err(Error::invalid("fmuType", why));
        }
        Instance::new(&resource_folder(&location?.to_string_lossy())?, &guid?.to_string_lossy())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2FreeInstance(component: Component) {
    // SAFETY: the standard's contract.
    unsafe { slave::free(component, "fmi2FreeInstance") }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2SetDebugLogging(
    component: Component,
    _logging_on: Boolean,
    count: usize,
    categories: *const Text,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe { slave::set_debug_logging(component, "fmi2SetDebugLogging", count, categories) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2SetupExperiment(
    component: Component,
    _tolerance_defined: Boolean,
    _tolerance: f64,
    start_time: f64,
    stop_time_defined: Boolean,
    stop_time: f64,
) -> Status {
    let stop_time = (stop_time_defined != 0).then_some(stop_time);
    // SAFETY: the standard's contract.
    unsafe {
        with_slave(component, "fmi2SetupExperiment", |slave| {
            slave.instance.set_up(start_time, stop_time)
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2EnterInitializationMode(component: Component) -> Status {
    // SAFETY: the standard's contract.
    unsafe {
        with_slave(component, "fmi2EnterInitializationMode", |slave| {
            slave.instance.enter_initialization()
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2ExitInitializationMode(component: Component) -> Status {
    // SAFETY: the standard's contract.
    unsafe {
        with_slave(component, "fmi2ExitInitializationMode", |slave| {
            slave.instance.exit_initialization()
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2Terminate(component: Component) -> Status {
    // SAFETY: the standard's contract.
    unsafe { with_slave(component, "fmi2Terminate", |slave| slave.instance.terminate()) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2Reset(component: Component) -> Status {
    // SAFETY: the standard's contract.
    unsafe { with_slave(component, "fmi2Reset", |slave| slave.instance.reset()) }
}
