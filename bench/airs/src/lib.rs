//! Seastack's tables against Plonky3's AIRs. Each side makes its trace and proves it, at 100 proven
//! bits with Seastack's BLAKE3 commitments, and then verifies the proof outside the timing.

pub use bench_harness::serve;

/// Plonky3's own examples replace the allocator too. The system's returns each large block at once, and
/// then a fifth of the time goes to page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
