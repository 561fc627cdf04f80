//! Compiles only if the runtime's types, constants and signatures are those that bindgen reads
//! from the standard's headers.

#[path = "../../src/fmi2/abi.rs"]
mod abi;
#[path = "../../src/fmi3/abi.rs"]
mod abi3;
#[path = "../../src/hosting"]
mod hosting {
    pub mod abi;
}

use fmi_sys::fmi2::{self as standard, fmi2CallbackFunctions};
use std::mem::offset_of;

mod signatures2 {
    use crate::abi::*;
    // Ours is shown to be the same below.
    use fmi_sys::fmi2::{Fmi2Binding, fmi2CallbackFunctions as Callbacks};
    use std::ffi::{c_char, c_int};

    include!(concat!(env!("OUT_DIR"), "/fmi2.rs"));

    const _: () = assert!(FUNCTIONS == 34);
}

#[allow(clippy::type_complexity, reason = "the signatures are the standard's")]
mod signatures3 {
    use crate::abi3::*;
    use fmi_sys::fmi3::{self as standard, Fmi3Binding};
    use std::ffi::c_void;

    include!(concat!(env!("OUT_DIR"), "/fmi3.rs"));

    const _: () = {
        assert!(FUNCTIONS == 75);
        assert!(OK == standard::fmi3Status_fmi3OK);
        assert!(WARNING == standard::fmi3Status_fmi3Warning);
        assert!(ERROR == standard::fmi3Status_fmi3Error);
    };
}

macro_rules! same_fields {
    ($($ours:ident = $theirs:ident),*) => {
        const _: fn(abi::Callbacks) -> fmi2CallbackFunctions =
            |ours| fmi2CallbackFunctions { $($theirs: ours.$ours),* };
        $(const _: () = assert!(
            offset_of!(abi::Callbacks, $ours) == offset_of!(fmi2CallbackFunctions, $theirs)
        );)*
    };
}

same_fields!(
    logger = logger,
    allocate_memory = allocateMemory,
    free_memory = freeMemory,
    step_finished = stepFinished,
    environment = componentEnvironment
);

const _: () = {
    assert!(size_of::<abi::Callbacks>() == size_of::<fmi2CallbackFunctions>());
    assert!(abi::OK == standard::fmi2Status_fmi2OK);
    assert!(abi::WARNING == standard::fmi2Status_fmi2Warning);
    assert!(abi::DISCARD == standard::fmi2Status_fmi2Discard);
    assert!(abi::ERROR == standard::fmi2Status_fmi2Error);
    assert!(abi::CO_SIMULATION == standard::fmi2Type_fmi2CoSimulation);
    assert!(abi::LAST_SUCCESSFUL_TIME == standard::fmi2StatusKind_fmi2LastSuccessfulTime);
    assert!(abi::TERMINATED == standard::fmi2StatusKind_fmi2Terminated);
};
