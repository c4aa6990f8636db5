//! The work that goes through Plonky3's traits, which both sides implement.

use bench_harness::{GRINDS, Job, WideCase, Work, job, untimed, values};
use p3_challenger::{FieldChallenger, GrindingChallenger};
use p3_commit::Mmcs;
use p3_dft::TwoAdicSubgroupDft;
use p3_field::{PrimeField64, TwoAdicField};
use p3_matrix::Matrix;
use p3_matrix::dense::{RowMajorMatrix, RowMajorMatrixView};

/// The output is the commitment, as it prints.
pub fn tree<F: PrimeField64, M>(case: &WideCase, mmcs: M) -> Option<Job>
where
    M: Mmcs<F, Commitment: std::fmt::Debug + Send, Proof: Send, MultiProof: Send> + Send + 'static,
    M::ProverData<RowMajorMatrixView<'static, F>>: Send,
{
    let matrix = |&(height, width): &(usize, usize)| {
        let elements = values(height * width, F::ORDER_U64).map(F::from_u64);
        RowMajorMatrixView::new(Vec::from_iter(elements).leak(), width)
    };
    let matrices: Vec<_> = case.matrices.iter().map(matrix).collect();
    let sizes: Vec<_> = matrices.iter().map(Matrix::dimensions).collect();
    let ((root, tree), indices) = (mmcs.commit(matrices.clone()), case.indices.clone());
    Some(match case.feature.as_str() {
        "commit" => job(move || mmcs.commit(matrices.clone()).0, |it| format!("{it:?}").into()),
        "open" => job(move || mmcs.open_multi_batch(&indices, &tree), |_| Vec::new()),
        "verify" => {
            let (rows, proof) = mmcs.open_multi_batch(&indices, &tree);
            let work =
                move || mmcs.verify_multi_batch(&root, &sizes, &indices, &rows, &proof).is_ok();
            job(work, accepted)
        }
        "verify each" => {
            let openings: Vec<_> =
                indices.iter().map(|&it| (it, mmcs.open_batch(it, &tree))).collect();
            let work = move || {
                openings
                    .iter()
                    .all(|(at, it)| mmcs.verify_batch(&root, &sizes, *at, it.into()).is_ok())
            };
            job(work, accepted)
        }
        _ => return None,
    })
}

fn accepted(is_valid: bool) -> Vec<u8> {
    assert!(is_valid, "the opening must verify");
    Vec::new()
}

pub fn challenger<F: PrimeField64, C>(case: &WideCase, start: C) -> Option<Job>
where
    C: FieldChallenger<F> + GrindingChallenger<Witness = F> + Clone + Send + 'static,
{
    let (size, observed) = (case.size, [F::TWO; 11]);
    Some(match case.feature.as_str() {
        "challenges" => {
            let work = move || {
                let mut challenger = start.clone();
                (0..size).fold(F::ZERO, |sum, _| {
                    challenger.observe_slice(&observed);
                    sum + challenger.sample_array::<4>().into_iter().sum::<F>()
                })
            };
            job(work, |sum| sum.to_string().into())
        }
        // On several threads Plonky3 may find any witness, so there is no output.
        "grind" => {
            let work = move || {
                let mut challenger = start.clone();
                (0..GRINDS).map(|_| challenger.grind(size)).sum::<F>()
            };
            job(work, |_| Vec::new())
        }
        _ => return None,
    })
}

/// Copying the input and freeing the result are not timed, and `D` keeps its twiddles between runs. The
/// output is a sample of the rows.
pub fn transform<F: PrimeField64 + TwoAdicField, D>(work: Work) -> Option<Job>
where
    D: TwoAdicSubgroupDft<F> + Send + 'static,
{
    let Work::Transform { log_rows, width, is_extension } = work else { return None };
    let elements = values(width << log_rows, F::ORDER_U64).map(F::from_u64);
    let (dft, input) = (D::default(), RowMajorMatrix::new(elements.collect(), width));
    let run = move || {
        let input = untimed(|| input.clone());
        let result = if is_extension {
            dft.coset_lde_batch(input, 1, F::GENERATOR)
        } else {
            dft.dft_batch(input)
        };
        untimed(move || {
            let rows = (0..result.height()).step_by(result.height() / 64 + 1);
            let sample = rows.flat_map(|row| result.row(row)).flatten();
            sample.flat_map(|element| element.as_canonical_u64().to_le_bytes()).collect()
        })
    };
    Some(job(run, |sample| sample))
}
