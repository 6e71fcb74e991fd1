//! The solvers against their oracles, and the generated sets against wrong solvers.

mod generated;
mod mistakes;
mod shrinking;
mod solvers;
mod validation;
