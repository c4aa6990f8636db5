//! Seastack's tables against Plonky3's AIRs. Each side makes its trace and proves it, at 100 proven
//! bits with Seastack's BLAKE3 commitments, and then verifies the proof outside the timing.

mod ours;
mod stock;

use bench_harness::serve;
use seastack_plonky3::Config;

/// Plonky3's own examples replace the allocator too. The system's returns each large block at once, and
/// then a fifth of the time goes to page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Blake3Config<F> = Config<F, [u8; 32]>;

fn main() -> anyhow::Result<()> {
    let is_stock = std::env::args().any(|argument| argument == "stock");
    serve(if is_stock { stock::prepare } else { ours::prepare })
}
