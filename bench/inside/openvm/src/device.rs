//! OpenVM's CPU device, but for its commitment to the traces.

use openvm_cpu_backend::{CpuBackend, CpuDevice, CpuProverError};
use openvm_stark_backend::prover::stacked_pcs::stacked_matrix;
use openvm_stark_backend::prover::{
    ColMajorMatrix, DeviceMultiStarkProvingKey, MultiRapProver, OpeningProver, ProverBackend,
    ProverDevice, ProvingContext, TraceCommitter,
};
use openvm_stark_backend::{FiatShamirTranscript, StarkProtocolConfig};
use openvm_stark_sdk::config::baby_bear_poseidon2::EF;
use p3_baby_bear::BabyBear;
use p3_matrix::dense::RowMajorMatrix;
use seastack_plonky3::{Digest, Hash};

use crate::commit;

pub trait Config: StarkProtocolConfig<F = BabyBear, EF = EF, Digest: Digest<BabyBear>> {}

impl<C: StarkProtocolConfig<F = BabyBear, EF = EF, Digest: Digest<BabyBear>>> Config for C {}

type Data<C> = <CpuBackend<C> as ProverBackend>::PcsData;

pub struct Device<C: Config> {
    pub stock: CpuDevice<C>,
    /// For leaves and for nodes.
    pub hashes: [Hash<BabyBear, C::Digest>; 2],
}

impl<C: Config> TraceCommitter<CpuBackend<C>> for Device<C> {
    type Error = CpuProverError;

    fn commit(
        &self,
        traces: &[&RowMajorMatrix<BabyBear>],
    ) -> Result<(C::Digest, Data<C>), CpuProverError> {
        let (params, traces) =
            (self.stock.params(), traces.iter().map(|it| ColMajorMatrix::from_row_major(it)));
        let traces: Vec<_> = traces.collect();
        let (stacked, layout) =
            stacked_matrix(params.l_skip, params.n_stack, &traces.iter().collect::<Vec<_>>())?;
        let tree = tracing::info_span!("encode_and_hash").in_scope(|| {
            let codeword = commit::encode(&stacked, params.l_skip, params.log_blowup);
            commit::tree(self.hashes, codeword, 1 << params.k_whir())
        });
        Ok((tree.root()?, Data::<C>::new(layout, stacked, tree)))
    }
}

impl<C: Config, T: FiatShamirTranscript<C>> MultiRapProver<CpuBackend<C>, T> for Device<C> {
    type PartialProof = <CpuDevice<C> as MultiRapProver<CpuBackend<C>, T>>::PartialProof;
    type Artifacts = Vec<EF>;
    type Error = CpuProverError;

    fn prove_rap_constraints(
        &self,
        transcript: &mut T,
        key: &DeviceMultiStarkProvingKey<CpuBackend<C>>,
        context: &ProvingContext<CpuBackend<C>>,
        data: &Data<C>,
    ) -> Result<(Self::PartialProof, Vec<EF>), CpuProverError> {
        self.stock.prove_rap_constraints(transcript, key, context, data)
    }
}

impl<C: Config, T: FiatShamirTranscript<C>> OpeningProver<CpuBackend<C>, T> for Device<C> {
    type OpeningProof = <CpuDevice<C> as OpeningProver<CpuBackend<C>, T>>::OpeningProof;
    type OpeningPoints = Vec<EF>;
    type Error = CpuProverError;

    fn prove_openings(
        &self,
        transcript: &mut T,
        key: &DeviceMultiStarkProvingKey<CpuBackend<C>>,
        context: ProvingContext<CpuBackend<C>>,
        data: Data<C>,
        points: Vec<EF>,
    ) -> Result<Self::OpeningProof, CpuProverError> {
        self.stock.prove_openings(transcript, key, context, data, points)
    }
}

impl<C: Config, T: FiatShamirTranscript<C>> ProverDevice<CpuBackend<C>, T> for Device<C> {
    type Error = CpuProverError;
    type DeviceCtx = ();

    fn device_ctx(&self) -> &() {
        &()
    }
}
