//! A host's pointers as Rust's references, or an error that names the argument.

use super::abi::Text;
use gault::{Error, Result};
use std::ffi::CStr;
use std::mem::MaybeUninit;

fn check<T>(name: &str, pointer: *const T, count: usize) -> Result<()> {
    if pointer.is_null() {
        return Err(Error::invalid(name, "is a null pointer"));
    }
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Error::invalid(name, format!("cannot hold {count} items")));
    }
    Ok(())
}

/// # Safety
/// `pointer` is null or a string that ends in a zero.
pub(crate) unsafe fn text<'a>(name: &str, pointer: Text) -> Result<&'a CStr> {
    check(name, pointer, 1)?;
    // SAFETY: it is not null, and the caller vouches for the rest.
    Ok(unsafe { CStr::from_ptr(pointer) })
}

/// An array to read, which may be null if it is empty.
///
/// # Safety
/// `pointer` is null or points to `count` items.
pub(crate) unsafe fn items<'a, T>(name: &str, pointer: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(name, pointer, count)?;
    // SAFETY: it is not null, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

/// An array to fill, which may be null if it is empty.
///
/// # Safety
/// `pointer` is null or has room for `count` items.
pub(crate) unsafe fn room<'a, T>(
    name: &str,
    pointer: *mut T,
    count: usize,
) -> Result<&'a mut [MaybeUninit<T>]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check(name, pointer, count)?;
    // SAFETY: it is not null, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts_mut(pointer.cast(), count) })
}

/// One value to write.
///
/// # Safety
/// `pointer` is null or has room for it.
pub(crate) unsafe fn result<'a, T>(name: &str, pointer: *mut T) -> Result<&'a mut MaybeUninit<T>> {
    // SAFETY: the caller's promise.
    Ok(&mut unsafe { room(name, pointer, 1) }?[0])
}

/// One value to read and write.
///
/// # Safety
/// `pointer` is null or points to it.
pub(crate) unsafe fn variable<'a, T>(name: &str, pointer: *mut T) -> Result<&'a mut T> {
    check(name, pointer, 1)?;
    // SAFETY: it is not null, and the caller vouches for the rest.
    Ok(unsafe { &mut *pointer })
}
