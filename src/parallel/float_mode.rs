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

    /// MinGW's `exp`, `pow` and their like run on the x87 unit, whose precision Windows sets by thread.
    const USES_X87: bool = cfg!(all(windows, target_env = "gnu"));

    /// MXCSR, and the x87 control word.
    pub type Value = (u32, u16);
    pub const STANDARD: Value = (0x1f80, 0x37f);

    pub fn read() -> Value {
        let (mut sse, mut x87) = STANDARD;
        // SAFETY: stores the registers into live locals.
        unsafe {
            asm!("stmxcsr [{}]", in(reg) &mut sse, options(nostack));
            if USES_X87 {
                asm!("fnstcw [{}]", in(reg) &mut x87, options(nostack));
            }
        }
        (sse, x87)
    }

    pub fn write((sse, x87): Value) {
        // SAFETY: they are the modes that Rust assumes, or the caller's own on the way out. Flags
        // are cleared first, or a host that unmasks them would trap on ours.
        unsafe {
            asm!("ldmxcsr [{}]", in(reg) &sse, options(nostack));
            if USES_X87 {
                asm!("fnclex", "fldcw [{}]", in(reg) &x87, options(nostack));
            }
        }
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
