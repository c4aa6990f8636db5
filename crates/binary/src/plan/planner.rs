//! Chooses the parameters that reach a level of security in few bytes, without much proof of work.

use libm::{ceil, exp2};

use super::bound::{Code, RADII};
use super::shape::MAX_LAST_LEN;
use super::{BLOCK, LINE_VARIABLES, Level, MAX_GRINDING, MAX_LOG_BLOWUP, MAX_QUERIES, MAX_SAMPLES};
use super::{Parameters, Shape, Size};
use crate::error::{ensure, error};
use crate::table::variables;
use crate::{Error, Result};

/// The variables of a later level's leaf, which has 256 bytes.
const FOLD: usize = 4;

/// A prover's settings.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    pub security: usize,
    pub log_blowup: usize,
    pub max_grinding: usize,
    /// So many queries at each level and no proof of work, whatever the security.
    pub queries: Option<usize>,
}

impl Goal {
    pub fn plan(self, size: Size) -> Result<(Parameters, Shape)> {
        self.check()?;
        let (mut levels, shape) = self.levels(size)?;
        if let Some(queries) = self.queries {
            levels.iter_mut().for_each(|level| level.queries = queries);
            return Ok((Parameters { grinding: 0, levels }, shape));
        }
        let reach = |security| Self { security, ..self }.reach(size, &levels, &shape);
        let parameters = reach(self.security).ok_or_else(|| Error::SecurityOutOfReach {
            asked: self.security,
            most: (1..self.security.min(129)).rfind(|&bits| reach(bits).is_some()).unwrap_or(0),
            max_grinding: self.max_grinding,
        })?;
        Ok((parameters, shape))
    }

    fn check(self) -> Result<()> {
        ensure!(self.security > 0, InvalidInput, "the security must be at least 1 bit");
        for (what, found, least, most) in [
            ("the blow-up's logarithm", self.log_blowup, 1, MAX_LOG_BLOWUP),
            ("the number of bits to grind", self.max_grinding, 0, MAX_GRINDING),
            ("the number of queries", self.queries.unwrap_or(1), 1, MAX_QUERIES),
        ] {
            let fits = (least..=most).contains(&found);
            ensure!(fits, InvalidInput, "{what} is {found}, but must be from {least} to {most}");
        }
        Ok(())
    }

    /// The folds and the rates. A first leaf has up to 1024 bytes, which is one chunk of BLAKE3. Each level has a
    /// sixteenth of the message before it, and so can afford a lower rate, which needs fewer queries.
    fn levels(self, size: Size) -> Result<(Vec<Level>, Shape)> {
        let block_variables = variables(size.count.div_ceil(BLOCK));
        let step_variables = block_variables.saturating_sub(2);
        let fold = LINE_VARIABLES + block_variables - step_variables;
        let mut levels = vec![Level { fold, log_blowup: self.log_blowup, ..Level::default() }];
        let mut folded = 0;
        while folded < step_variables || size.gates << step_variables > MAX_LAST_LEN << folded {
            let log_blowup = (self.log_blowup + 2 * levels.len() - 1).min(10);
            levels.push(Level { fold: FOLD, log_blowup, samples: 1, ..Level::default() });
            folded += FOLD;
        }
        let Size { count, gates, .. } = size;
        let shape = Shape::new(size, &levels).ok_or_else(|| {
            error!(InvalidInput, "{count} hashes of {gates} gates need a code of over 2^32 leaves")
        })?;
        Ok((levels, shape))
    }

    /// Settles the levels one after another, since each depends only on the one before.
    fn reach(self, size: Size, levels: &[Level], shape: &Shape) -> Option<Parameters> {
        let mut parameters = Parameters { grinding: 0, levels: Vec::new() };
        // Saving a kilobyte is worth one hash for every 2^15 bits of the witness: about 0.3% of the prover's time.
        let bytes_per_hash = exp2(25.0) / (size.gates * size.count.max(BLOCK)) as f64;
        for (index, &level) in levels.iter().enumerate() {
            let (rows, Level { fold, log_blowup, .. }) = (shape.rows[index], level);
            let leaf = if index == 0 { 64 * shape.leaf_lines() } else { 16 << fold };
            let query_bytes = leaf + 32 * variables(rows << log_blowup).saturating_sub(7);
            let cost = |it: &Parameters| {
                let Level { queries, fold_grinding, query_grinding, .. } = it.levels[index];
                let hashes = (fold << fold_grinding) + (1 << query_grinding) + (1 << it.grinding);
                (queries * query_bytes) as f64 + hashes as f64 * bytes_per_hash
            };
            let candidates = RADII.into_iter().flat_map(|m| {
                let (code, parameters) = (Code { rows, fold, log_blowup, m }, &parameters);
                (0..=self.max_grinding)
                    .filter_map(move |bits| self.extend(parameters, size, code, bits))
            });
            parameters = candidates.min_by(|a, b| cost(a).total_cmp(&cost(b)))?;
        }
        (parameters.proven_bits(size, shape) >= self.security).then_some(parameters)
    }

    /// Adds the cheapest level that reaches the goal with this code and this much work before its queries.
    fn extend(
        self,
        before: &Parameters,
        size: Size,
        code: Code,
        query_grinding: usize,
    ) -> Option<Parameters> {
        let (goal, index, mut parameters) =
            (self.security as f64, before.levels.len(), before.clone());
        let missing =
            |bits: f64| Some(ceil(goal - bits) as usize).filter(|&it| it <= self.max_grinding);
        let (none, each) = (code.queries(0), code.queries(1) - code.queries(0));
        let queries = (ceil((goal - query_grinding as f64 - none) / each) as usize).max(1);
        let samples = match index {
            0 => {
                parameters.grinding = missing(code.first_challenges(size))?;
                0
            }
            _ => (1..=MAX_SAMPLES).find(|&count| code.samples(count) >= goal)?,
        };
        let (Code { fold, log_blowup, .. }, fold_grinding) = (code, missing(code.fold())?);
        parameters.levels.push(Level {
            fold,
            log_blowup,
            samples,
            queries,
            fold_grinding,
            query_grinding,
        });
        // The work must also cover the challenge that batches these queries, with the next level's shortest list.
        let next = Code { log_blowup: log_blowup + 2, m: RADII[0], ..code };
        let covers =
            next.batching(queries.min(MAX_QUERIES) + MAX_SAMPLES) + query_grinding as f64 >= goal;
        let reaches = queries <= MAX_QUERIES && parameters.level_bits(size, index, code) >= goal;
        (covers && reaches).then_some(parameters)
    }
}
