//! 256-bit multiplication on x86-64 with BMI2 and ADX, which allow two independent carry chains.
//!
//! An [`Adx`] comes only from [`Adx::detect`], so holding one proves that the CPU has both.

use core::arch::asm;
use core::arch::x86_64::{_addcarry_u64, _subborrow_u64};

use super::cpuid::{self, Feature};

/// Four limbs, least significant first.
type Limbs = [u64; 4];

#[derive(Clone, Copy)]
pub(crate) struct Adx(());

/// As [`u64::carrying_add`], whose chains the compiler often breaks. It needs only `adc`, so it takes no token.
#[inline(always)]
pub(crate) fn carrying_add(a: u64, b: u64, carry: bool) -> (u64, bool) {
    let mut sum = 0;
    let carry = _addcarry_u64(carry.into(), a, b, &mut sum);
    (sum, carry != 0)
}

/// The same for [`u64::borrowing_sub`].
#[inline(always)]
pub(crate) fn borrowing_sub(a: u64, b: u64, borrow: bool) -> (u64, bool) {
    let mut difference = 0;
    let borrow = _subborrow_u64(borrow.into(), a, b, &mut difference);
    (difference, borrow != 0)
}

/// Adds `rdx` times the four limbs at `{row} + $start` to four registers, and leaves the fifth limb
/// in `$top`.
#[rustfmt::skip]
macro_rules! add_row {
    ($t0:literal $t1:literal $t2:literal $t3:literal => $top:literal $(, $start:literal)?) => {
        concat!(
            "xor {", $top, ":e}, {", $top, ":e}\n",
            add_row!(@ $($start)? "+ 0", $t0 $t1),
            add_row!(@ $($start)? "+ 8", $t1 $t2),
            add_row!(@ $($start)? "+ 16", $t2 $t3),
            add_row!(@ $($start)? "+ 24", $t3 $top),
            "adc {", $top, "}, 0\n",
        )
    };
    (@ $($offset:literal)*, $this:literal $next:literal) => {
        concat!(
            "mulx {high}, {low}, [{row} ", $($offset,)* "]\n",
            "adcx {", $this, "}, {low}\n",
            "adox {", $next, "}, {high}\n",
        )
    };
}

impl Adx {
    #[inline]
    pub fn detect() -> Option<Self> {
        cpuid::has(Feature::Adx).then_some(Self(()))
    }

    #[inline(always)]
    pub fn product(self, a: &Limbs, b: &Limbs) -> [u64; 8] {
        let [mut t4, mut t5, mut t6, mut t7] = *a;
        let (t0, t1, t2, t3);
        // SAFETY: `self` proves the instructions. They read the 32 bytes of `b` and write only the
        // registers named.
        unsafe {
            asm!(
                "mov rdx, {t4}",
                "mulx {t1}, {t0}, [{row}]",
                "mulx {t2}, {low}, [{row} + 8]",
                "add {t1}, {low}",
                "mulx {t3}, {low}, [{row} + 16]",
                "adc {t2}, {low}",
                "mulx {t4}, {low}, [{row} + 24]",
                "adc {t3}, {low}",
                "adc {t4}, 0",
                "mov rdx, {t5}", add_row!("t1" "t2" "t3" "t4" => "t5"),
                "mov rdx, {t6}", add_row!("t2" "t3" "t4" "t5" => "t6"),
                "mov rdx, {t7}", add_row!("t3" "t4" "t5" "t6" => "t7"),
                row = in(reg) b.as_ptr(),
                t0 = out(reg) t0, t1 = out(reg) t1, t2 = out(reg) t2, t3 = out(reg) t3,
                t4 = inout(reg) t4, t5 = inout(reg) t5, t6 = inout(reg) t6, t7 = inout(reg) t7,
                low = out(reg) _, high = out(reg) _, out("rdx") _,
                options(pure, readonly, nostack),
            );
        }
        [t0, t1, t2, t3, t4, t5, t6, t7]
    }

    #[inline(always)]
    pub fn square(self, a: &Limbs) -> [u64; 8] {
        let [mut a0, a1, a2, mut a3] = *a;
        let (t1, t2, t3, t4, t5, t6);
        // SAFETY: `self` proves the instructions, which write only the registers named.
        unsafe {
            asm!(
                // The cross terms.
                "mov rdx, {a0}",
                "mulx {t2}, {t1}, {a1}",
                "mulx {t3}, {low}, {a2}",
                "add {t2}, {low}",
                "mulx {t4}, {low}, {a3}",
                "adc {t3}, {low}",
                "mov rdx, {a3}",
                "mulx {t5}, {low}, {a1}",
                "adc {t4}, {low}",
                "mulx {t6}, {low}, {a2}",
                "adc {t5}, {low}",
                "adc {t6}, 0",
                "mov rdx, {a1}",
                "mulx rdx, {low}, {a2}",
                "add {t3}, {low}",
                "adc {t4}, rdx",
                "adc {t5}, 0",
                "adc {t6}, 0",
                // One carry chain doubles the cross terms while the other adds the squares.
                "mov rdx, {a0}",
                "xor {low:e}, {low:e}",
                "mulx rdx, {a0}, rdx",
                "adcx {t1}, {t1}",
                "adox {t1}, rdx",
                "mov rdx, {a1}",
                "mulx rdx, {low}, rdx",
                "adcx {t2}, {t2}",
                "adox {t2}, {low}",
                "adcx {t3}, {t3}",
                "adox {t3}, rdx",
                "mov rdx, {a2}",
                "mulx rdx, {low}, rdx",
                "adcx {t4}, {t4}",
                "adox {t4}, {low}",
                "adcx {t5}, {t5}",
                "adox {t5}, rdx",
                "mov rdx, {a3}",
                "mulx {a3}, {low}, rdx",
                "adcx {t6}, {t6}",
                "adox {t6}, {low}",
                "mov {low:e}, 0",
                "adox {a3}, {low}",
                "adc {a3}, 0",
                a0 = inout(reg) a0, a1 = in(reg) a1, a2 = in(reg) a2, a3 = inout(reg) a3,
                t1 = out(reg) t1, t2 = out(reg) t2, t3 = out(reg) t3,
                t4 = out(reg) t4, t5 = out(reg) t5, t6 = out(reg) t6,
                low = out(reg) _, out("rdx") _,
                options(pure, nomem, nostack),
            );
        }
        [a0, t1, t2, t3, t4, t5, t6, a3]
    }

    /// Montgomery's reduction of the lower half of a product: `low / 2^256` modulo p. The constants are
    /// p; `2^-64 mod p`; and the two limbs of `-1 / p` modulo 2^128, followed by all ones.
    ///
    /// The first two limbs are folded in by multiplying with `2^-64 mod p`, so they need not wait
    /// for a Montgomery quotient. This adds less than 2^192 to the result. The quotients for the
    /// other two limbs are found together, so that neither waits for the other's row.
    #[inline(always)]
    pub fn reduce(self, [mut t0, mut t1, mut t2, t3]: Limbs, constants: &[Limbs; 3]) -> Limbs {
        let mut t4 = 0;
        // SAFETY: `self` proves the instructions. They read the first 88 bytes of `constants` and
        // write only the registers named.
        unsafe {
            asm!(
                // Each row eliminates the lowest limb, which frees its register.
                "mov rdx, {t0}", add_row!("t1" "t2" "t3" "t4" => "t0", "+ 32"),
                "mov rdx, {t1}", add_row!("t2" "t3" "t4" "t0" => "t1", "+ 32"),
                // The quotient's limbs go to `rdx` and `t2`.
                "mov rdx, {t2}",
                "mulx {high}, rdx, [{row} + 64]",
                "imul {t2}, [{row} + 72]",
                "mov {low}, {t3}",
                "imul {low}, [{row} + 64]",
                "add {t2}, {high}",
                "add {t2}, {low}",
                // These five limbs, and p times the quotient's first limb, are each below 2^64 p + 2^256,
                // so their sum fits. Its lowest limb is zero, and carries unless `low` is zero too: adding
                // all ones to `low` gives that carry.
                "xor {low:e}, {low:e}",
                "mulx {high}, {low}, [{row}]",
                "adcx {low}, [{row} + 80]",
                "adox {t3}, {high}",
                add_row!(@ "+ 8", "t3" "t4"),
                add_row!(@ "+ 16", "t4" "t0"), add_row!(@ "+ 24", "t0" "t1"),
                "adc {t1}, 0",
                "mov rdx, {t2}",
                add_row!("t3" "t4" "t0" "t1" => "t2"),
                row = in(reg) constants.as_ptr(),
                t0 = inout(reg) t0, t1 = inout(reg) t1, t2 = inout(reg) t2, t3 = inout(reg) t3 => _,
                t4 = inout(reg) t4, low = out(reg) _, high = out(reg) _, out("rdx") _,
                options(pure, readonly, nostack),
            );
        }
        [t4, t0, t1, t2]
    }

    /// `sum + a * factor` modulo 2^256.
    #[inline(always)]
    pub fn add_multiple(self, sum: Limbs, a: &Limbs, factor: u64) -> Limbs {
        let [mut t0, mut t1, mut t2, mut t3] = sum;
        // SAFETY: `self` proves the instructions. They read the 32 bytes of `a` and write only the
        // registers named.
        unsafe {
            asm!(
                "xor {low:e}, {low:e}",
                add_row!(@ "+ 0", "t0" "t1"), add_row!(@ "+ 8", "t1" "t2"),
                add_row!(@ "+ 16", "t2" "t3"),
                "mulx {high}, {low}, [{row} + 24]",
                "adc {t3}, {low}",
                row = in(reg) a.as_ptr(), in("rdx") factor,
                t0 = inout(reg) t0, t1 = inout(reg) t1, t2 = inout(reg) t2, t3 = inout(reg) t3,
                low = out(reg) _, high = out(reg) _,
                options(pure, readonly, nostack),
            );
        }
        [t0, t1, t2, t3]
    }
}
