//! qemu's `virt` with an RV32IM core and its `mps2-an505` with a Cortex-M33: starting, printing,
//! stopping and measuring.

#![no_std]

use core::arch::asm;
use core::hint::black_box;

#[cfg(target_arch = "arm")]
pub use cortex_m_rt as runtime;
#[cfg(target_arch = "riscv32")]
pub use riscv_rt as runtime;
pub use semihosting::process::exit;
pub use semihosting::{fs, io, print, println};

/// Makes a function the program. The emulator exits when it returns.
#[macro_export]
macro_rules! entry {
    ($main:path) => {
        #[unsafe(export_name = "main")]
        extern "C" fn entry() -> ! {
            $main();
            $crate::exit(0)
        }
    };
}

/// The instructions that `work` takes, with the few of the call. On Arm it must take under 6.5 million.
pub fn instructions(work: &mut dyn FnMut()) -> u32 {
    count(black_box(work))
}

#[cfg(target_arch = "riscv32")]
#[inline(never)]
fn count(work: &mut dyn FnMut()) -> u32 {
    let retired = || {
        let count: u32;
        // SAFETY: it only reads a counter.
        unsafe { asm!("rdinstret {}", out(reg) count) };
        count
    };
    let start = retired();
    work();
    retired().wrapping_sub(start)
}

/// SysTick counts down at 20 MHz, and under `-icount shift=7` an instruction takes 128 ns.
#[cfg(target_arch = "arm")]
#[inline(never)]
fn count(work: &mut dyn FnMut()) -> u32 {
    const HAS_WRAPPED: u32 = 1 << 16;
    let [control, reload, current] =
        [0xe000_e010_usize, 0xe000_e014, 0xe000_e018].map(|it| it as *mut u32);
    // SAFETY: these are SysTick's registers, which nothing else here uses.
    let (start, end, status) = unsafe {
        reload.write_volatile(0xff_ffff);
        current.write_volatile(0);
        control.write_volatile(0b101);
        while current.read_volatile() == 0 {}
        control.read_volatile();
        let start = current.read_volatile();
        work();
        (start, current.read_volatile(), control.read_volatile())
    };
    assert!(status & HAS_WRAPPED == 0, "the work is too long to count");
    // A tick is 0.39 instructions, so the nearest whole number is exact.
    ((start - end) * 25 + 32) / 64
}

/// The most bytes of stack that `work` writes to. It panics if they come within 16 KiB of the program's variables.
#[inline(never)]
pub fn stack(work: &mut dyn FnMut()) -> usize {
    const PAINT: u32 = 0x5ea5_7ac4;
    unsafe extern "C" {
        /// The end of the variables, in both runtimes.
        static mut __sheap: u32;
    }
    let bottom = core::ptr::with_exposed_provenance_mut::<u32>((&raw mut __sheap).addr());
    let top: *mut u32;
    // SAFETY: the memory from the variables' end to the stack pointer is unused, and no interrupt is on.
    // With any optimisation the loops call nothing, so they use none of it themselves.
    unsafe {
        #[cfg(target_arch = "arm")]
        asm!("mov {}, sp", out(reg) top);
        #[cfg(target_arch = "riscv32")]
        asm!("mv {}, sp", out(reg) top);
        let mut word = bottom;
        while word < top {
            word.write_volatile(PAINT);
            word = word.wrapping_add(1);
        }
        black_box(work)();
        word = bottom;
        while word < top && word.read_volatile() == PAINT {
            word = word.wrapping_add(1);
        }
        // A frame that overflows may leave gaps unwritten.
        assert!(word.addr() - bottom.addr() >= 16 << 10, "the stack is too near the variables");
        top.addr() - word.addr()
    }
}
