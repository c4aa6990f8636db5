//! `seastack::audit`: its formulas against known figures, and against attacks that really run.

mod collisions;
mod formulas;
mod toy;
