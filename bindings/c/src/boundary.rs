//! What every call does at the boundary: checking pointers, and turning errors and panics into a status.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::fmt::Display;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use hordekeep::ErrorKind;

/// How a call ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(i32)]
pub enum hk_status {
    /// It did what was asked.
    Ok = 0,
    /// A value or a file makes no sense, or is past a limit.
    Invalid = 1,
    /// The handle's monster or player is gone.
    Stale = 2,
    /// A file could not be read, or a thread could not be started.
    Io = 3,
    /// A pointer is null.
    NullPointer = 4,
    /// The result does not fit the buffer.
    ShortBuffer = 5,
    /// The library is at fault. A world that it was changing can now only be freed.
    Panic = 6,
}

pub struct Fault {
    status: hk_status,
    message: String,
}

pub type Outcome<T = ()> = Result<T, Fault>;

impl Fault {
    pub fn new(status: hk_status, message: impl Display) -> Self {
        let message = message.to_string();
        Self { status, message }
    }

    pub fn invalid(message: impl Display) -> Self {
        Self::new(hk_status::Invalid, message)
    }

    fn null(name: &str) -> Self {
        Self::new(hk_status::NullPointer, format_args!("`{name}` is null"))
    }

    /// Says where it happened.
    pub fn at(self, place: impl Display) -> Self {
        Self::new(self.status, format_args!("{place}: {}", self.message))
    }
}

impl From<hordekeep::Error> for Fault {
    fn from(error: hordekeep::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Stale => hk_status::Stale,
            ErrorKind::Io => hk_status::Io,
            ErrorKind::Invalid | _ => hk_status::Invalid,
        };
        Self::new(status, error)
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why the last call that failed on this thread did so, or "" if none has. The text is lent until
/// another fails on this thread, or the thread ends.
#[unsafe(no_mangle)]
pub extern "C" fn hk_last_error() -> *const c_char {
    let text = LAST_ERROR.try_with(|error| error.borrow().as_ptr());
    text.unwrap_or(c"".as_ptr())
}

/// Runs the body of a call.
pub fn guard(body: impl FnOnce() -> Outcome) -> hk_status {
    let fault = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return hk_status::Ok,
        Ok(Err(fault)) => fault,
        Err(panic) => {
            let formatted = panic.downcast_ref::<String>().map(String::as_str);
            let cause = formatted.or(panic.downcast_ref::<&str>().copied());
            Fault::new(hk_status::Panic, cause.unwrap_or("unknown")).at("a fault in hordekeep")
        }
    };
    // A destructor in C++ may call after the thread's own variables are gone.
    _ = LAST_ERROR.try_with(|error| error.replace(c_text(&fault.message)));
    fault.status
}

/// Runs the body of a call that has a result.
pub fn give<T>(
    result: Option<&mut MaybeUninit<T>>,
    body: impl FnOnce() -> Outcome<T>,
) -> hk_status {
    guard(|| {
        given("result", result)?.write(body()?);
        Ok(())
    })
}

/// Runs the body of a call that makes an object for the caller to own.
pub fn create<T>(
    result: Option<&mut MaybeUninit<*mut T>>,
    body: impl FnOnce() -> Outcome<T>,
) -> hk_status {
    guard(|| {
        let result = given("result", result)?.write(std::ptr::null_mut());
        *result = Box::into_raw(Box::new(body()?));
        Ok(())
    })
}

pub fn given<T>(name: &str, pointer: Option<T>) -> Outcome<T> {
    pointer.ok_or_else(|| Fault::null(name))
}

/// Text for C, which would end at a zero byte.
pub fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// # Safety
/// `start` is null, or points to text that ends in a zero byte and lasts for `'a`.
pub unsafe fn text<'a>(name: &str, start: *const c_char) -> Outcome<&'a str> {
    if start.is_null() {
        return Err(Fault::null(name));
    }
    // SAFETY: it is not null, and the caller promises the rest.
    let text = unsafe { CStr::from_ptr(start) }.to_str();
    text.map_err(|_| Fault::invalid(format_args!("`{name}` is not UTF-8")))
}

/// # Safety
/// `start` is null, or points to `count` items that nobody changes for `'a`.
pub unsafe fn array<'a, T>(name: &str, start: *const T, count: usize) -> Outcome<&'a [T]> {
    let start = checked(name, start.cast_mut(), count)?;
    // SAFETY: it is aligned and not null, the size is possible, and the caller promises the rest.
    Ok(unsafe { std::slice::from_raw_parts(start, count) })
}

/// # Safety
/// `start` is null, or points to room for `count` items that nobody else uses for `'a`.
pub unsafe fn room<'a, T>(
    name: &str,
    start: *mut T,
    count: usize,
) -> Outcome<&'a mut [MaybeUninit<T>]> {
    let start = checked(name, start, count)?;
    // SAFETY: it is aligned and not null, the size is possible, and the caller promises the rest.
    Ok(unsafe { std::slice::from_raw_parts_mut(start.cast(), count) })
}

/// A pointer from which a slice of this length can be made.
fn checked<T>(name: &str, start: *mut T, count: usize) -> Outcome<*mut T> {
    if count == 0 {
        Ok(std::ptr::dangling_mut())
    } else if start.is_null() {
        Err(Fault::null(name))
    } else if !start.is_aligned() {
        Err(Fault::invalid(format_args!("`{name}` is not aligned")))
    } else if count > isize::MAX as usize / size_of::<T>() {
        let problem = format_args!("`{name}` cannot hold {count} items: was the number negative?");
        Err(Fault::invalid(problem))
    } else {
        Ok(start)
    }
}

/// Runs a check or a change for each item of an array, and names the one that fails.
pub fn each<T>(
    name: &str,
    items: impl IntoIterator<Item = T>,
    mut job: impl FnMut(T) -> Outcome,
) -> Outcome {
    let named = |(index, item)| job(item).map_err(|it| it.at(format_args!("{name}[{index}]")));
    items.into_iter().enumerate().try_for_each(named)
}

/// The caller's room for a list of results.
pub struct Buffer<'a, T> {
    room: &'a mut [MaybeUninit<T>],
    count: &'a mut usize,
}

impl<'a, T> Buffer<'a, T> {
    /// # Safety
    /// As for [`room`].
    pub unsafe fn new(
        start: *mut T,
        capacity: usize,
        count: Option<&'a mut MaybeUninit<usize>>,
    ) -> Outcome<Self> {
        let count = given("count", count)?.write(0);
        // SAFETY: the caller promises it.
        let room = unsafe { room("buffer", start, capacity) }?;
        Ok(Self { room, count })
    }

    pub fn fill(self, items: impl ExactSizeIterator<Item = T>) -> Outcome {
        let count = items.len();
        for (place, item) in self.room.iter_mut().zip(items) {
            place.write(item);
        }
        self.finish(count)
    }

    /// [`Self::fill`], for items whose number is not known ahead.
    pub fn fill_counting(self, items: impl Iterator<Item = T>) -> Outcome {
        let count = items.fold(0, |index, item| {
            if let Some(place) = self.room.get_mut(index) {
                place.write(item);
            }
            index + 1
        });
        self.finish(count)
    }

    fn finish(self, count: usize) -> Outcome {
        *self.count = count;
        let capacity = self.room.len();
        if count > capacity {
            let problem = format_args!("the buffer holds {capacity} items, and there are {count}");
            return Err(Fault::new(hk_status::ShortBuffer, problem));
        }
        Ok(())
    }
}
