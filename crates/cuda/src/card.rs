//! An open card, and the kernels that are loaded on it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{fmt, ptr};

use crate::driver::{Context, Function};
use crate::kernel::Kernel;
use crate::pool::Pool;
use crate::{Error, Result, cache, compiler, lock};

/// An NVIDIA card. It stays open until the program ends, and any thread may use it.
#[derive(Clone, Copy)]
pub struct Card(&'static Open);

struct Open {
    context: Context,
    pool: Pool,
    /// By name, the kernels that have passed their trial.
    functions: Mutex<HashMap<String, Function>>,
    jobs: AtomicU64,
}

/// A kernel on a card.
#[derive(Clone, Copy)]
pub(crate) struct Loaded {
    pub card: Card,
    pub function: Function,
    pub element_bytes: usize,
}

impl Card {
    /// Opens the card with this number, from 0, among those that `CUDA_VISIBLE_DEVICES` shows.
    pub fn open(ordinal: usize) -> Result<Self> {
        static OPEN: Mutex<BTreeMap<usize, Card>> = Mutex::new(BTreeMap::new());
        let mut open = lock(&OPEN);
        if let Some(&card) = open.get(&ordinal) {
            return Ok(card);
        }
        let card = Self(Box::leak(Box::new(Open {
            context: Context::open(ordinal)?,
            pool: Pool::default(),
            functions: Mutex::default(),
            jobs: AtomicU64::new(0),
        })));
        open.insert(ordinal, card);
        Ok(card)
    }

    /// Such as `NVIDIA H100 80GB HBM3`.
    pub fn name(self) -> &'static str {
        &self.0.context.name
    }

    /// The size of its memory in bytes.
    pub fn memory(self) -> usize {
        self.0.context.memory
    }

    /// How many jobs it has finished, so that a check can tell that the CPU did not stand in.
    #[doc(hidden)]
    pub fn jobs(self) -> u64 {
        self.0.jobs.load(Ordering::Relaxed)
    }

    pub(crate) fn count_job(self) {
        self.0.jobs.fetch_add(1, Ordering::Relaxed);
    }

    pub(crate) fn context(self) -> &'static Context {
        &self.0.context
    }

    pub(crate) fn pool(self) -> &'static Pool {
        &self.0.pool
    }

    /// Two threads may both load a new kernel. A lock would be worse: the trial runs on rayon's
    /// pool, where a waiting thread takes up other work, which may need this kernel.
    pub(crate) fn load(self, kernel: &Kernel) -> Result<Loaded> {
        let loaded =
            |function| Loaded { card: self, function, element_bytes: kernel.element_bytes };
        if let Some(&function) = lock(&self.0.functions).get(&kernel.name) {
            return Ok(loaded(function));
        }
        let function = self.fetch(kernel)?;
        if !kernel.passes_trial(loaded(function))? {
            return Err(Error::WrongResult(kernel.name.clone()));
        }
        lock(&self.0.functions).insert(kernel.name.clone(), function);
        Ok(loaded(function))
    }

    fn fetch(self, kernel: &Kernel) -> Result<Function> {
        let (source, architecture) = (kernel.source()?, &self.0.context.architecture);
        // SAFETY: an image comes from NVRTC, or from the cache, which checks that it is whole.
        let load = |image: &[u8]| unsafe { self.0.context.load(image, kernel.entry.name()) };
        // This driver may refuse what a newer NVRTC left in the cache.
        if let Some(Ok(function)) = cache::find(&source, architecture).as_deref().map(load) {
            return Ok(function);
        }
        let (image, _warnings) = compiler::compile(&source, architecture)?;
        // Without a cache the next run is only slower.
        let _ = cache::store(&source, architecture, &image);
        load(&image)
    }
}

impl PartialEq for Card {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.0, other.0)
    }
}

impl Eq for Card {}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Card({})", self.name())
    }
}
