//! Reading and writing the caller's memory, never past the size that it gave.
//!
//! Outputs are checked before the work and written after it, so a refused call changes nothing.
//!
//! # Safety
//! Each `unsafe fn` here needs its pointer to be null, or valid for the size given with it (for a
//! definition, the size that it begins with) for as long as the result is in use.

use super::sizes::Growing;
use super::status::{Failure, Outcome, gault_status::*};
use std::ffi::{CStr, c_char};
use std::fmt::Display;
use std::ptr::{self, NonNull};
use std::slice;

/// A definition struct. Its default supplies the fields that an older program lacks.
///
/// # Safety
/// It is `repr(C)`, begins with its size as a `usize`, and any bits are a value of it.
pub(super) unsafe trait Def: Growing + Default {}

/// No struct that can grow ends in padding, so each of its sizes is a multiple of this.
const SIZE_UNIT: usize = 8;

pub(super) fn non_null<T>(name: impl Display, pointer: *const T) -> Outcome<NonNull<T>> {
    match NonNull::new(pointer.cast_mut()) {
        None => Err(Failure::new(GAULT_ERROR_NULL_POINTER, name, "is a null pointer")),
        Some(pointer) if pointer.is_aligned() => Ok(pointer),
        Some(_) => {
            Err(Failure::invalid(name, format!("is not aligned to {} bytes", align_of::<T>())))
        }
    }
}

/// The start of `count` items of `size` bytes. An empty array may be null.
fn array<T>(name: &str, pointer: *const T, count: usize, size: usize) -> Outcome<NonNull<T>> {
    if count == 0 {
        return Ok(NonNull::dangling());
    }
    if count.saturating_mul(size) > isize::MAX as usize {
        return Err(Failure::invalid(name, format!("has a length of {count}, which no array has")));
    }
    non_null(name, pointer)
}

/// Accepts the size that `T` has in this release, or had in an earlier one.
fn check_size<T: Growing>(name: impl Display, size: usize, remedy: &str) -> Outcome {
    let ours = size_of::<T>();
    if size == 0 || !size.is_multiple_of(SIZE_UNIT) {
        return Err(Failure::invalid(name, format!("is {size}; {remedy}")));
    }
    if size < T::FIRST_SIZE {
        let why = format!(
            "is {size}, but the struct has never had under {} bytes; {remedy}",
            T::FIRST_SIZE
        );
        return Err(Failure::invalid(name, why));
    }
    if size > ours {
        let version = crate::VERSION;
        let why = format!(
            "is {size}, but the struct has {ours} bytes in gault {version}; {remedy}, \
             and use a library at least as new as the header"
        );
        return Err(Failure::invalid(name, why));
    }
    Ok(())
}

/// The caller's value or opaque object.
pub(super) unsafe fn borrow<'a, T>(name: impl Display, pointer: *const T) -> Outcome<&'a T> {
    // SAFETY: not null, aligned, and valid by the module's contract.
    Ok(unsafe { non_null(name, pointer)?.as_ref() })
}

pub(super) unsafe fn borrow_mut<'a, T>(name: &str, pointer: *mut T) -> Outcome<&'a mut T> {
    // SAFETY: as in `borrow`; the header forbids sharing an object while it is changed.
    Ok(unsafe { non_null(name, pointer)?.as_mut() })
}

/// The caller's value, where null means none.
pub(super) unsafe fn optional<T: Copy>(name: &str, pointer: *const T) -> Outcome<Option<T>> {
    // SAFETY: the module's contract.
    (!pointer.is_null()).then(|| unsafe { borrow(name, pointer) }.copied()).transpose()
}

pub(super) unsafe fn text<'a>(name: impl Display, pointer: *const c_char) -> Outcome<&'a str> {
    // SAFETY: not null, and terminated by the module's contract.
    let text = unsafe { CStr::from_ptr(non_null(&name, pointer)?.as_ptr()) };
    text.to_str().map_err(|_| Failure::invalid(name, format!("is {text:?}, which is not UTF-8")))
}

pub(super) unsafe fn items<'a, T>(name: &str, pointer: *const T, count: usize) -> Outcome<&'a [T]> {
    let start = array(name, pointer, count, size_of::<T>())?;
    // SAFETY: not null, aligned, of a possible length, and valid by the module's contract.
    Ok(unsafe { slice::from_raw_parts(start.as_ptr(), count) })
}

pub(super) unsafe fn numbers_mut<'a>(
    name: &str,
    pointer: *mut f64,
    count: usize,
) -> Outcome<&'a mut [f64]> {
    let start = array(name, pointer, count, size_of::<f64>())?;
    // SAFETY: as in `items`. The numbers are only written.
    Ok(unsafe { slice::from_raw_parts_mut(start.as_ptr(), count) })
}

/// The size that the definition at `pointer` says it has.
pub(super) unsafe fn def_size<T: Def>(name: impl Display, pointer: *const T) -> Outcome<usize> {
    // SAFETY: every release's definition begins with its size.
    let size = unsafe { non_null(&name, pointer)?.cast::<usize>().read() };
    let remedy = "fill the struct with its gault_*_def_default function first";
    check_size::<T>(format_args!("{name}.struct_size"), size, remedy)?;
    Ok(size)
}

/// The caller's definition, with defaults for any fields that it is too old to have.
pub(super) unsafe fn def<T: Def>(name: impl Display, pointer: *const T) -> Outcome<T> {
    let mut def = T::default();
    // SAFETY: the size is the caller's and no more than ours, and any bits are a `T`.
    unsafe {
        let size = def_size(name, pointer)?;
        ptr::copy_nonoverlapping(pointer.cast::<u8>(), (&raw mut def).cast(), size);
    }
    Ok(def)
}

/// [`def`], where null means none.
pub(super) unsafe fn optional_def<T: Def>(name: &str, pointer: *const T) -> Outcome<Option<T>> {
    // SAFETY: the module's contract.
    (!pointer.is_null()).then(|| unsafe { def(name, pointer) }).transpose()
}

/// Translates an array of definitions, which are as far apart as the first one is long.
/// `translate` also gets the name of each.
pub(super) unsafe fn defs<T: Def, U>(
    name: &str,
    pointer: *const T,
    count: usize,
    translate: impl Fn(T, &dyn Display) -> Outcome<U>,
) -> Outcome<Vec<U>> {
    if count == 0 {
        return Ok(Vec::new());
    }
    array(name, pointer, count, size_of::<T>())?;
    // SAFETY: the array has a first item.
    let stride = unsafe { def_size(format_args!("{name}[1]"), pointer) }?;
    let item = |index: usize| {
        let name = format_args!("{name}[{}]", index + 1);
        let pointer = pointer.wrapping_byte_add(index * stride);
        // SAFETY: the caller has `count` items of that stride.
        let size = unsafe { def_size(name, pointer) }?;
        if size != stride {
            let why = format!("is {size}; it must be {stride}, as in the first item");
            return Err(Failure::invalid(format_args!("{name}.struct_size"), why));
        }
        // SAFETY: as above, and this item is no longer than the stride.
        translate(unsafe { def(name, pointer) }?, &name)
    };
    (0..count).map(item).collect()
}

/// Room for one result.
pub(super) struct Out<T> {
    pointer: NonNull<T>,
    size: usize,
}

impl<T: Copy> Out<T> {
    /// For a type that never grows.
    pub unsafe fn new(name: &str, pointer: *mut T) -> Outcome<Self> {
        Ok(Self { pointer: non_null(name, pointer)?, size: size_of::<T>() })
    }

    /// For a struct that has `size` bytes in the caller's header.
    pub unsafe fn sized(name: &str, pointer: *mut T, size: usize) -> Outcome<Self>
    where
        T: Growing,
    {
        let pointer = non_null(name, pointer)?;
        check_size::<T>("size", size, "it must be the sizeof of the struct")?;
        Ok(Self { pointer, size })
    }

    pub fn put(&self, value: T) -> Outcome {
        // SAFETY: the constructors promise `size` bytes, which a `T` has too.
        unsafe { write_start(value, self.pointer, self.size) };
        Ok(())
    }
}

impl<T: Def> Out<T> {
    /// Writes a definition, which then begins with the caller's size rather than ours.
    pub fn put_def(&self, def: T) -> Outcome {
        self.put(def)?;
        // SAFETY: a definition begins with its size, and `size` covers at least that.
        unsafe { self.pointer.cast::<usize>().write(self.size) };
        Ok(())
    }
}

unsafe fn write_start<T>(value: T, to: NonNull<T>, size: usize) {
    // SAFETY: the caller has `size` bytes at `to`, and `size` is no more than that of a `T`.
    unsafe { ptr::copy_nonoverlapping((&raw const value).cast::<u8>(), to.as_ptr().cast(), size) };
}

/// Fills the caller's definition with defaults.
pub(super) unsafe fn put_default<T: Def>(pointer: *mut T, size: usize) -> Outcome {
    // SAFETY: the module's contract.
    unsafe { Out::sized("def", pointer, size) }?.put_def(T::default())
}

/// Hands the caller an opaque object to own, or null if it cannot be made.
pub(super) unsafe fn create<T>(
    name: &str,
    pointer: *mut *mut T,
    make: impl FnOnce() -> Outcome<T>,
) -> Outcome {
    // SAFETY: the module's contract.
    let out = unsafe { Out::new(name, pointer) }?;
    out.put(ptr::null_mut())?;
    out.put(Box::into_raw(Box::new(make()?)))
}

/// Frees what [`create`] made. Null is nothing.
pub(super) unsafe fn destroy<T>(name: &str, pointer: *mut T) -> Outcome {
    if !pointer.is_null() {
        // SAFETY: it came from `create`, and the caller gives it up.
        drop(unsafe { Box::from_raw(non_null(name, pointer)?.as_ptr()) });
    }
    Ok(())
}

/// Room for a list of results, and for their number.
pub(super) struct Buffer<T> {
    name: &'static str,
    /// `None` when the caller asks only how many there are.
    start: Option<NonNull<T>>,
    item_size: usize,
    capacity: usize,
    count: Out<usize>,
}

impl<T: Copy> Buffer<T> {
    /// For a type that never grows.
    pub unsafe fn new(
        name: &'static str,
        pointer: *mut T,
        capacity: usize,
        count: *mut usize,
    ) -> Outcome<Self> {
        let start = array(name, pointer, capacity, size_of::<T>())?;
        // SAFETY: the module's contract.
        let count = unsafe { Out::new("count", count) }?;
        let start = (!pointer.is_null()).then_some(start);
        Ok(Self { name, start, item_size: size_of::<T>(), capacity, count })
    }

    /// For structs that have `item_size` bytes in the caller's header.
    pub fn with_item_size(self, item_size: usize) -> Outcome<Self>
    where
        T: Growing,
    {
        check_size::<T>("item_size", item_size, "it must be the sizeof of one item")?;
        Ok(Self { item_size, ..self })
    }

    /// Tells the caller the `count`, and gives the place for that many items if it wants them.
    fn reserve(&self, count: usize) -> Outcome<Option<NonNull<T>>> {
        self.count.put(count)?;
        if self.start.is_some() && count > self.capacity {
            let why = format!("has a capacity of {}; it needs {count}", self.capacity);
            return Err(Failure::new(GAULT_ERROR_BUFFER_TOO_SMALL, self.name, why));
        }
        Ok(self.start)
    }

    /// Writes `items`, of which there are `count`, or none if they do not all fit.
    pub fn fill(&self, count: usize, items: impl Iterator<Item = T>) -> Outcome {
        let Some(start) = self.reserve(count)? else { return Ok(()) };
        for (index, item) in items.take(count).enumerate() {
            // SAFETY: `index` is below the capacity, and items are `item_size` apart.
            unsafe { write_start(item, start.byte_add(index * self.item_size), self.item_size) };
        }
        Ok(())
    }

    pub fn copy(&self, items: &[T]) -> Outcome {
        self.fill(items.len(), items.iter().copied())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A definition that gained `added` after its first release.
    #[repr(C)]
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Grown {
        struct_size: usize,
        first: f64,
        added: f64,
    }

    impl Growing for Grown {
        const FIRST_SIZE: usize = 16;
    }

    // SAFETY: `repr(C)`, its size first, and only numbers.
    unsafe impl Def for Grown {}

    impl Default for Grown {
        fn default() -> Self {
            Self { struct_size: size_of::<Self>(), first: 1.0, added: 2.0 }
        }
    }

    /// The same in an older program.
    #[repr(C)]
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Older(usize, f64);

    #[test]
    fn fields_that_a_program_lacks_take_their_defaults() {
        let older = [Older(16, 5.0), Older(16, 6.0)];
        let fields = |def: Grown, _: &dyn Display| Ok([def.first, def.added]);
        // SAFETY: there are two items, of the size that they begin with.
        let read = unsafe { defs("defs", older.as_ptr().cast(), 2, fields) };
        assert_eq!(read.unwrap(), [[5.0, 2.0], [6.0, 2.0]]);
    }

    #[test]
    fn results_stop_at_an_older_programs_size() {
        let (mut older, mut count) = ([Older(0, 0.0); 3], 0);
        // SAFETY: the first item has that size.
        unsafe { put_default::<Grown>(older.as_mut_ptr().cast(), 16) }.unwrap();
        assert_eq!(older[..2], [Older(16, 1.0), Older(0, 0.0)]);

        // SAFETY: there are three items of the size that is given next.
        let buffer = unsafe { Buffer::new("items", older.as_mut_ptr().cast(), 3, &raw mut count) };
        let items = [3.0, 4.0].map(|first| Grown { struct_size: 16, first, added: 9.0 });
        buffer.unwrap().with_item_size(16).unwrap().copy(&items).unwrap();
        assert_eq!((older, count), ([Older(16, 3.0), Older(16, 4.0), Older(0, 0.0)], 2));
    }

    #[test]
    fn only_the_sizes_that_a_struct_has_had_are_accepted() {
        let accepted = (0..64).filter(|&size| check_size::<Grown>("size", size, "").is_ok());
        assert!(accepted.eq([16, 24]));
    }
}
