//! Reference solvers for three Programmers problems.

pub mod problems;
