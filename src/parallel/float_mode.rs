//! Keeps a host's floating-point modes out of our arithmetic, and ours out of the host's.

use std::marker::PhantomData;

/// While it lives, this thread rounds to nearest, keeps subnormals and traps nothing.
///
/// Hosts written in C, Fortran or Delphi may run with other modes. Every entry point that such a
/// host calls holds one; dropping it gives the host its modes back.
pub struct FloatMode {
    host: register::Value,
    /// The register belongs to one thread.
    not_send: PhantomData<*const ()>,
}

impl FloatMode {
    /// Sets the standard modes until the result is dropped.
    #[must_use]
    pub fn enter() -> Self {
        let host = register::read();
        register::write(register::STANDARD);
        Self { host, not_send: PhantomData }
    }
}

impl Drop for FloatMode {
    fn drop(&mut self) {
        register::write(self.host);
    }
}

#[cfg(target_arch = "x86_64")]
mod register {
    use std::arch::asm;

    pub type Value = u32;
    pub const STANDARD: Value = 0x1f80;

    pub fn read() -> Value {
        let mut value = 0;
        // SAFETY: stores MXCSR into a live local.
        unsafe { asm!("stmxcsr [{}]", in(reg) &mut value, options(nostack)) };
        value
    }

    pub fn write(value: Value) {
        // SAFETY: `value` is the mode that Rust assumes, or the caller's own on the way out.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &value, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    pub type Value = u64;
    pub const STANDARD: Value = 0;

    pub fn read() -> Value {
        let value;
        // SAFETY: reads FPCR, which user code may.
        unsafe { asm!("mrs {}, fpcr", out(reg) value, options(nostack)) };
        value
    }

    pub fn write(value: Value) {
        // SAFETY: `value` is the mode that Rust assumes, or the caller's own on the way out.
        unsafe { asm!("msr fpcr, {}", in(reg) value, options(nostack)) };
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod register {
    pub type Value = u8;
    pub const STANDARD: Value = 0;

    pub fn read() -> Value {
        STANDARD
    }

    pub fn write(_: Value) {}
}
