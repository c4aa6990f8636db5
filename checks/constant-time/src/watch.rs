//! Runs one case on secret inputs, and keeps the score.

use std::fmt::Display;

use seastack_core::field::Field;

use crate::valgrind;

pub struct Watch {
    /// Whether every case must be caught, or none.
    pub expects_leaks: bool,
    pub cases: usize,
    pub failures: usize,
}

impl Watch {
    /// `work` returns its results. Each must still be secret, or Memcheck lost sight of the data
    /// and its silence would mean nothing.
    pub fn run<T: Clone, U>(
        &mut self,
        case: impl Display,
        inputs: &[T],
        work: impl FnOnce(&mut [T]) -> Vec<U>,
    ) {
        let mut secrets = inputs.to_vec();
        valgrind::mark_secret(&mut secrets);
        let before = valgrind::error_count();
        let results = std::hint::black_box(work(&mut secrets));
        let leaks = valgrind::error_count() - before;
        let is_followed = !results.is_empty() && results.iter().all(valgrind::is_secret);
        self.cases += 1;
        let complaint = match (self.expects_leaks, leaks) {
            (true, 0) => "its leak was not caught".to_owned(),
            (true, _) => return println!("caught: {case}"),
            (false, 0) if is_followed => return,
            (false, 0) => "a result does not depend on the secret".to_owned(),
            (false, _) => format!("{leaks} branches or addresses depend on the secret"),
        };
        self.failures += 1;
        eprintln!("FAILED: {case}: {complaint}");
    }
}

/// Memcheck follows which bits are secret, whatever their values, so any will do.
pub fn elements<F: Field>(count: usize) -> Vec<F> {
    let next = |x: &F| Some(x.square() + F::ONE);
    std::iter::successors(Some(F::ONE), next).take(count).collect()
}
