//! The functions that the standard has every FMU export, and that this one has no use for.

use super::abi::{self, Component, DependencyKind, IntervalQualifier, Reference, Status, Text};
use crate::hosting::slave;

/// Each takes an instance and then the types that are listed.
macro_rules! unsupported {
    ($why:literal: $($name:ident($($argument:ty),*);)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(component: Component, $(_: $argument),*) -> Status {
            // SAFETY: the standard's contract.
            unsafe { slave::unsupported(component, stringify!($name), $why) }
        }
    )*};
}

/// Each takes an instance, value references, their number and then the types that are listed.
/// Importers call them with no references.
macro_rules! of_absent_types {
    ($($name:ident($($argument:ty),*);)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(
            component: Component,
            _: *const Reference,
            count: usize,
            $(_: $argument),*
        ) -> Status {
            if count == 0 && !component.is_null() {
                return abi::OK;
            }
            let why = "every variable is a Float64 or an Int32";
            // SAFETY: the standard's contract.
            unsafe { slave::unsupported(component, stringify!($name), why) }
        }
    )*};
}

of_absent_types! {
    fmi3GetFloat32(*mut f32, usize);
    fmi3SetFloat32(*const f32, usize);
    fmi3GetInt8(*mut i8, usize);
    fmi3SetInt8(*const i8, usize);
    fmi3GetUInt8(*mut u8, usize);
    fmi3SetUInt8(*const u8, usize);
    fmi3GetInt16(*mut i16, usize);
    fmi3SetInt16(*const i16, usize);
    fmi3GetUInt16(*mut u16, usize);
    fmi3SetUInt16(*const u16, usize);
    fmi3GetUInt32(*mut u32, usize);
    fmi3SetUInt32(*const u32, usize);
    fmi3GetInt64(*mut i64, usize);
    fmi3SetInt64(*const i64, usize);
    fmi3GetUInt64(*mut u64, usize);
    fmi3SetUInt64(*const u64, usize);
    fmi3GetBoolean(*mut bool, usize);
    fmi3SetBoolean(*const bool, usize);
    fmi3GetString(*mut Text, usize);
    fmi3SetString(*const Text, usize);
    fmi3GetBinary(*mut usize, *mut *const u8, usize);
    fmi3SetBinary(*const usize, *const *const u8, usize);
    fmi3GetClock(*mut bool);
    fmi3SetClock(*const bool);
    fmi3GetIntervalDecimal(*mut f64, *mut IntervalQualifier);
    fmi3GetIntervalFraction(*mut u64, *mut u64, *mut IntervalQualifier);
    fmi3GetShiftDecimal(*mut f64);
    fmi3GetShiftFraction(*mut u64, *mut u64);
    fmi3SetIntervalDecimal(*const f64);
    fmi3SetIntervalFraction(*const u64, *const u64);
    fmi3SetShiftDecimal(*const f64);
    fmi3SetShiftFraction(*const u64, *const u64);
}

unsupported! {
    "the FMU has no event mode":
    fmi3EnterEventMode();
    fmi3EnterStepMode();
    fmi3EvaluateDiscreteStates();
    fmi3UpdateDiscreteStates(*mut bool, *mut bool, *mut bool, *mut bool, *mut bool, *mut f64);
}

unsupported! {
    "the FMU has no structural parameters":
    fmi3EnterConfigurationMode();
    fmi3ExitConfigurationMode();
}

unsupported! {
    "dependencies are in the model description":
    fmi3GetNumberOfVariableDependencies(Reference, *mut usize);
    fmi3GetVariableDependencies(
        Reference, *mut usize, *mut Reference, *mut usize, *mut DependencyKind, usize
    );
}

unsupported! {
    "outputs have no derivatives":
    fmi3GetOutputDerivatives(*const Reference, usize, *const i32, *mut f64, usize);
    fmi3GetDirectionalDerivative(
        *const Reference, usize, *const Reference, usize, *const f64, usize, *mut f64, usize
    );
    fmi3GetAdjointDerivative(
        *const Reference, usize, *const Reference, usize, *const f64, usize, *mut f64, usize
    );
}

unsupported! {
    "the FMU is for co-simulation":
    fmi3EnterContinuousTimeMode();
    fmi3CompletedIntegratorStep(bool, *mut bool, *mut bool);
    fmi3SetTime(f64);
    fmi3SetContinuousStates(*const f64, usize);
    fmi3GetContinuousStateDerivatives(*mut f64, usize);
    fmi3GetEventIndicators(*mut f64, usize);
    fmi3GetContinuousStates(*mut f64, usize);
    fmi3GetNominalsOfContinuousStates(*mut f64, usize);
    fmi3GetNumberOfEventIndicators(*mut usize);
    fmi3GetNumberOfContinuousStates(*mut usize);
    fmi3ActivateModelPartition(Reference, f64);
}
