//! Verifies the host's proof in the RAM of a Pico 2, and refuses altered ones.
//!
//! It prints the bytes of the proof, and the most of the heap and of the stack that one verification takes.

#![no_std]
#![no_main]

extern crate alloc;

mod chain;

use alloc::vec;
use core::alloc::{GlobalAlloc, Layout};
use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use board::fs::File;
use board::io::Read;
use board::println;
use linked_list_allocator::LockedHeap;
use p3_goldilocks::Goldilocks;
use p3_uni_stark::Proof;

use crate::chain::{Chain, Config, LOG_COUNT, WIDTH, config};

/// The proof lies in it too. The rest of the 520 KiB is the stack.
const HEAP_BYTES: usize = 480 << 10;

#[global_allocator]
static HEAP: Heap = Heap { inner: LockedHeap::empty(), highest: AtomicUsize::new(0) };

/// Notes how far up it has had to go, gaps included.
struct Heap {
    inner: LockedHeap,
    highest: AtomicUsize,
}

// SAFETY: it hands everything to an allocator.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract.
        let block = unsafe { self.inner.alloc(layout) };
        self.highest.fetch_max(block.addr() + layout.size(), Relaxed);
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's contract.
        unsafe { self.inner.dealloc(block, layout) }
    }
}

/// Whether the bytes prove the claim. Lengths in them that are false can exhaust a small heap, which panics.
fn verify(claim: &[Goldilocks; 2 * WIDTH], bytes: &[u8]) -> bool {
    let Ok((proof, [])) = postcard::take_from_bytes::<Proof<Config>>(bytes) else { return false };
    // A proof states its own height, which here is the count.
    proof.degree_bits == LOG_COUNT && p3_uni_stark::verify(&config(), &Chain, &proof, claim).is_ok()
}

board::entry!(main);

fn main() {
    static mut MEMORY: [MaybeUninit<u8>; HEAP_BYTES] = [MaybeUninit::uninit(); HEAP_BYTES];
    let memory = (&raw mut MEMORY).cast::<u8>();
    // SAFETY: this runs once, and nothing else uses the memory.
    unsafe { HEAP.inner.lock().init(memory, HEAP_BYTES) };

    let mut file = File::open(c"chain.proof").expect("the host has written the file");
    let mut claim = [(); 2 * WIDTH].map(|()| {
        let mut bytes = [0; 8];
        file.read_exact(&mut bytes).expect("the claim comes first");
        Goldilocks::new(u64::from_le_bytes(bytes))
    });
    let mut proof =
        vec![0; file.metadata().expect("it is a file").len() as usize - size_of_val(&claim)];
    file.read_exact(&mut proof).expect("the proof is the rest");

    let stack = board::stack(&mut || assert!(verify(&claim, &proof), "the proof is refused"));
    let heap = HEAP.highest.load(Relaxed) - memory.addr() - proof.len();

    for place in (0..proof.len()).step_by(proof.len() / 7) {
        proof[place] ^= 1;
        assert!(!verify(&claim, &proof), "the proof verifies with byte {place} altered");
        proof[place] ^= 1;
    }
    assert!(!verify(&claim, &proof[..proof.len() - 1]), "a part of the proof verifies");
    claim.swap(8, 9);
    assert!(!verify(&claim, &proof), "the proof verifies for another end");
    println!("{} {heap} {stack}", proof.len());
}
