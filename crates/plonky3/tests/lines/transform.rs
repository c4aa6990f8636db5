use p3_dft::{Radix2DitParallel, TwoAdicSubgroupDft};
use p3_matrix::Matrix;
use seastack_plonky3::{Dft, DftField};

use crate::{element, matrix};

fn compare<F: DftField + Ord>(theirs: impl TwoAdicSubgroupDft<F>) {
    let (ours, shift) = (Dft::<F>::default(), element(31));
    for (height, width) in [(1, 3), (8, 1), (512, 19)] {
        macro_rules! check {
            ($($method:ident($($argument:expr),*)),*) => {$(
                assert_eq!(
                    ours.$method(matrix(height, width) $(, $argument)*).to_row_major_matrix(),
                    theirs.$method(matrix(height, width) $(, $argument)*).to_row_major_matrix(),
                );
            )*};
        }
        check!(dft_batch(), idft_batch(), coset_dft_batch(shift), coset_idft_batch(shift));
        check!(lde_batch(1), coset_lde_batch(0, shift), coset_lde_batch(2, shift));
    }
}

#[test]
fn the_transform_gives_the_stock_values() {
    #[cfg(not(since = "0.4"))]
    let (koalabear, babybear) = (Radix2DitParallel, Radix2DitParallel);
    #[cfg(since = "0.4")]
    let (koalabear, babybear) = (Radix2DitParallel::default(), Radix2DitParallel::default());
    compare::<p3_koala_bear::KoalaBear>(koalabear);
    compare::<p3_baby_bear::BabyBear>(babybear);
    #[cfg(since = "0.4")]
    compare::<p3_goldilocks::Goldilocks>(Radix2DitParallel::default());
}
