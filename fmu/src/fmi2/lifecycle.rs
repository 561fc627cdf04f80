//! From instantiation to the end of an instance.

use super::abi::{self, Boolean, Callbacks, Component, FmuType, Status, Text};
use super::arguments::{items, text};
use super::held::HeldStates;
use super::location::resource_folder;
use super::logger::Logger;
use super::slave::{Slave, guard, with_slave};
use crate::instance::Instance;
use crate::log::Category;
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
    const CALL: &str = "fmi2Instantiate";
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
    let logger = Logger::new(callbacks, name.as_deref().unwrap_or(c"gault"));
    let instance = guard(|| {
        name?;
        if fmu_type != abi::CO_SIMULATION {
            let why = format!("is {fmu_type}; it must be fmi2CoSimulation");
            return Err(Error::invalid("fmuType", why));
        }
        Instance::new(&resource_folder(&location?.to_string_lossy())?, &guid?.to_string_lossy())
    });
    match instance {
        Ok(instance) => {
            let mut slave = Box::new(Slave { instance, logger, states: HeldStates::default() });
            slave.log_warnings(CALL);
            Box::into_raw(slave).cast()
        }
        Err(failure) => {
            failure.log(&logger, CALL);
            ptr::null_mut()
        }
    }
}

/// Also joins the instance's threads, and frees the states that the host still holds.
#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2FreeInstance(component: Component) {
    if component.is_null() {
        return;
    }
    // SAFETY: `fmi2Instantiate` made it from a box, and the host gives it up.
    let slave = unsafe { Box::from_raw(component.cast::<Slave>()) };
    let logger = slave.logger.clone();
    let freed = guard(|| {
        drop(slave);
        Ok(())
    });
    if let Err(failure) = freed {
        failure.log(&logger, "fmi2FreeInstance");
    }
}

/// Warnings and errors are always logged, and there are no debug messages to switch.
#[unsafe(no_mangle)]
unsafe extern "C" fn fmi2SetDebugLogging(
    component: Component,
    _logging_on: Boolean,
    count: usize,
    categories: *const Text,
) -> Status {
    // SAFETY: the standard's contract.
    unsafe {
        with_slave(component, "fmi2SetDebugLogging", |_| {
            for &category in items("categories", categories, count)? {
                let name = text("a category", category)?;
                if !Category::ALL.iter().any(|known| known.name() == name) {
                    let why = format!("{name:?} is not in the model description");
                    return Err(Error::invalid("the category", why));
                }
            }
            Ok(())
        })
    }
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
