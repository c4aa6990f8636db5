/// A constant that is cheaper to multiply by than a general element.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Factor {
    /// An integer from 1 to 16.
    Small(u32),
    /// `2^exponent`. Mersenne31 takes any exponent. The other fields take negative ones, down to
    /// -32 or twice the two-adicity of a 31-bit prime; Goldilocks also takes 64 and -64.
    TwoTo(i32),
}
