//! Memory that a world takes up front, so that its steps never ask the system for any.
//!
//! While a thread is in a world's step, all that it allocates comes from that world's block, in constant
//! time (two-level segregated fit, by the `rlsf` crate). That holds for the libraries beneath us too, which
//! no reserving of our own buffers could reach.

use crate::error::{Error, ErrorKind, Result};
use rlsf::Tlsf;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::ptr::{self, NonNull};
use std::sync::{Mutex, MutexGuard, PoisonError};

const PAGE: usize = 4096;
/// Each allocation ends with the heap that it is from, or null for the system's.
const TAG: usize = size_of::<*const Heap>();

thread_local! {
    static CURRENT: Cell<*const Heap> = const { Cell::new(ptr::null()) };
}

/// At the start of its block. It lasts until its last handle and its last allocation are gone.
struct Heap {
    block: Layout,
    account: Mutex<Account>,
}

struct Account {
    free: Tlsf<'static, usize, u16, { usize::BITS as usize - 8 }, 16>,
    /// Handles and allocations.
    users: usize,
    bytes: usize,
    peak: usize,
    overflows: u64,
}

impl Heap {
    fn account(&self) -> MutexGuard<'_, Account> {
        self.account.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn allocate(&self, layout: Layout) -> Option<NonNull<u8>> {
        let mut account = self.account();
        let found = account.free.allocate(layout);
        if found.is_some() {
            account.users += 1;
            account.bytes += layout.size();
            account.peak = account.peak.max(account.bytes);
        } else {
            account.overflows += 1;
        }
        found
    }

    /// Gives up an allocation, or with `None` a handle.
    ///
    /// # Safety
    /// The caller has that of `heap`, and does not use it again.
    unsafe fn release(heap: *const Self, allocation: Option<(NonNull<u8>, Layout)>) {
        // SAFETY: the caller is still a user, and the last to leave is alone with the block.
        unsafe {
            let (block, mut account) = ((*heap).block, (*heap).account());
            if let Some((pointer, layout)) = allocation {
                account.free.deallocate(pointer, layout.align());
                account.bytes -= layout.size();
            }
            account.users -= 1;
            let is_last = account.users == 0;
            drop(account);
            if is_last {
                heap.cast_mut().drop_in_place();
                System.dealloc(heap.cast_mut().cast(), block);
            }
        }
    }
}

/// A handle on a world's block. Clones share it.
pub(crate) struct Memory(NonNull<Heap>);

// SAFETY: all that changes in a heap is behind its mutex.
unsafe impl Send for Memory {}
// SAFETY: as above.
unsafe impl Sync for Memory {}

impl Memory {
    /// Touches every page, so that none is first met in a step.
    pub fn new(bytes: usize) -> Result<Self> {
        let refuse =
            || Error::new(ErrorKind::Limit, format!("is {bytes}, which the system cannot give"));
        let size = bytes.saturating_add(size_of::<Heap>());
        let block = Layout::from_size_align(size, PAGE).map_err(|_| refuse())?;
        // SAFETY: the block is not empty, is aligned for a heap, and has `bytes` after that.
        unsafe {
            let start = NonNull::new(System.alloc(block)).ok_or_else(refuse)?;
            (0..size).step_by(PAGE).for_each(|offset| start.add(offset).write_volatile(0));
            let mut account =
                Account { free: Tlsf::new(), users: 1, bytes: 0, peak: 0, overflows: 0 };
            let rest = NonNull::slice_from_raw_parts(start.add(size_of::<Heap>()), bytes);
            account.free.insert_free_block_ptr(rest);
            start.cast().write(Heap { block, account: Mutex::new(account) });
            Ok(Self(start.cast()))
        }
    }

    fn account(&self) -> MutexGuard<'_, Account> {
        // SAFETY: a handle keeps its heap.
        unsafe { self.0.as_ref() }.account()
    }

    /// The one that this thread has entered, for the workers that it gives tasks to. They enter it for those
    /// alone, or what their runtime keeps for the process would keep the block too.
    pub fn current() -> Option<Self> {
        let entered =
            NonNull::new(CURRENT.get().cast_mut()).map(|heap| ManuallyDrop::new(Self(heap)));
        entered.as_deref().cloned()
    }

    /// This thread allocates from it until the result is dropped.
    pub fn enter(&self) -> Entered {
        Entered { _memory: self.clone(), outer: CURRENT.replace(self.0.as_ptr()) }
    }

    /// The most bytes that it has held, and how many allocations did not fit.
    pub fn usage(&self) -> (u64, u64) {
        let account = self.account();
        (account.peak as u64, account.overflows)
    }
}

impl Clone for Memory {
    fn clone(&self) -> Self {
        self.account().users += 1;
        Self(self.0)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: this handle ends here.
        unsafe { Heap::release(self.0.as_ptr(), None) };
    }
}

pub(crate) struct Entered {
    _memory: Memory,
    outer: *const Heap,
}

impl Drop for Entered {
    fn drop(&mut self) {
        CURRENT.set(self.outer);
    }
}

/// The global allocator that a world in real time needs. Outside such a world's
/// steps it passes every call on to `A`. The C library, the FMU and the command have it; a Rust
/// program names it itself:
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: gault::Allocator = gault::Allocator(std::alloc::System);
/// # fn main() {}
/// ```
pub struct Allocator<A = System>(pub A);

fn tagged(layout: Layout) -> Option<Layout> {
    Layout::from_size_align(layout.size() + TAG, layout.align()).ok()
}

/// # Safety
/// `start` is null, or has `size` bytes and a tag.
unsafe fn tag(start: *mut u8, size: usize, heap: *const Heap) -> *mut u8 {
    if !start.is_null() {
        // SAFETY: the caller's promise.
        unsafe { start.add(size).cast::<*const Heap>().write_unaligned(heap) };
    }
    start
}

/// # Safety
/// `start` was allocated here with `layout`.
unsafe fn origin(start: *mut u8, layout: Layout) -> (*const Heap, Layout) {
    // SAFETY: the caller's promise.
    unsafe {
        (
            start.add(layout.size()).cast::<*const Heap>().read_unaligned(),
            tagged(layout).unwrap_unchecked(),
        )
    }
}

impl<A: GlobalAlloc> Allocator<A> {
    /// # Safety
    /// As for [`GlobalAlloc::alloc`].
    unsafe fn allocate(&self, layout: Layout, zeroed: bool) -> *mut u8 {
        let (heap, Some(whole)) = (CURRENT.get(), tagged(layout)) else { return ptr::null_mut() };
        // SAFETY: an `Entered` keeps the current heap, and `whole` has room for the tag.
        unsafe {
            let (start, heap) = match heap.as_ref().and_then(|heap| heap.allocate(whole)) {
                Some(start) => {
                    start.write_bytes(0, if zeroed { layout.size() } else { 0 });
                    (start.as_ptr(), heap)
                }
                None if zeroed => (self.0.alloc_zeroed(whole), ptr::null()),
                None => (self.0.alloc(whole), ptr::null()),
            };
            tag(start, layout.size(), heap)
        }
    }
}

// SAFETY: each allocation goes back to where its tag says that it came from, with the same layout.
unsafe impl<A: GlobalAlloc> GlobalAlloc for Allocator<A> {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        unsafe { self.allocate(layout, false) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        unsafe { self.allocate(layout, true) }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe {
            match origin(start, layout) {
                (heap, whole) if heap.is_null() => self.0.dealloc(start, whole),
                (heap, whole) => Heap::release(heap, Some((NonNull::new_unchecked(start), whole))),
            }
        }
    }

    unsafe fn realloc(&self, start: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's promise, which makes `size` and the old alignment a layout.
        unsafe {
            let wanted = Layout::from_size_align_unchecked(size, layout.align());
            let (heap, whole) = origin(start, layout);
            if heap.is_null() && CURRENT.get().is_null() && tagged(wanted).is_some() {
                return tag(self.0.realloc(start, whole, size + TAG), size, heap);
            }
            let moved = self.alloc(wanted);
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(start, size.min(layout.size()));
                self.dealloc(start, layout);
            }
            moved
        }
    }
}
