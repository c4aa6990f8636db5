//! The few client requests of `valgrind.h` and `memcheck.h` that the check needs.

const RUNNING_ON_VALGRIND: usize = 0x1001;
const COUNT_ERRORS: usize = 0x1201;
const MEMCHECK: usize = u32::from_be_bytes(*b"MC\0\0") as usize;
const MAKE_MEM_UNDEFINED: usize = MEMCHECK + 1;
const GET_VBITS: usize = MEMCHECK + 8;

pub fn is_running() -> bool {
    request([RUNNING_ON_VALGRIND, 0, 0, 0, 0, 0]) > 0
}

/// The errors so far, repeated ones included.
pub fn error_count() -> usize {
    request([COUNT_ERRORS, 0, 0, 0, 0, 0])
}

/// The values stay as they are, but Memcheck reports any branch or address that depends on them.
pub fn mark_secret<T>(values: &mut [T]) {
    let address = values.as_mut_ptr().expose_provenance();
    request([MAKE_MEM_UNDEFINED, address, size_of_val(values), 0, 0, 0]);
}

/// Whether Memcheck holds any bit of the value to depend on a secret.
pub fn is_secret<T>(value: &T) -> bool {
    let mut undefined = vec![0u8; size_of::<T>()];
    let source = std::ptr::from_ref(value).expose_provenance();
    request([GET_VBITS, source, undefined.as_mut_ptr().expose_provenance(), undefined.len(), 0, 0]);
    undefined.iter().any(|&bits| bits != 0)
}

/// Gives 0 outside Valgrind.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
fn request(arguments: [usize; 6]) -> usize {
    let mut result = 0;
    // SAFETY: The rotations add up to two whole turns, so a CPU changes only the flags. Valgrind
    // also sets the result, and writes only to the buffer that `is_secret` gives it.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") arguments.as_ptr(),
            inout("rdx") result,
            options(nostack),
        );
    }
    result
}

/// Other CPUs have other sequences. Without one, the check refuses to run.
#[cfg(not(target_arch = "x86_64"))]
fn request(_: [usize; 6]) -> usize {
    0
}
