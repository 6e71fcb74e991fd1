//! The problems. Pure code, with no I/O.
//!
//! Each problem is a folder that owns its parameters, validation, solver, comparison, steps,
//! generator and smaller inputs. [`Kind`], [`Input`] and [`Answer`] stand for any of them. A solver
//! takes a type that only validation can build, and cannot fail.
//!
//! ```
//! use gridjudge::problems::{Answer, Strictness, ball};
//!
//! let values = ball::values(2, 2, 0, 0, &[[2, 1], [0, 1]]);
//! assert_eq!(values.validate(Strictness::Strict)?.solve(), Answer::Ball(4));
//! # Ok::<(), gridjudge::problems::InputError>(())
//! ```

pub mod apps;
pub mod ball;
pub mod frame;

mod bounds;
mod column;
mod draft;
mod grammar;
mod list;
mod parameters;
mod problem;
mod registry;
mod rng;
pub(crate) mod scan;
mod shrink;
#[cfg(unix)]
mod stress;
mod suite;
mod table;
pub(crate) mod text_form;

pub use bounds::{Bounds, InputError, Strictness};
pub(crate) use column::{Column, ascii_within};
pub(crate) use list::List;
pub use parameters::Parameters;
pub(crate) use problem::{AnswerWriter, Problem};
pub use problem::{Family, Spec, TableSpec, Values};
pub use registry::{Answer, Input, Kind};
pub(crate) use registry::{Registered, Unchecked, for_any, with_problems};
pub use shrink::shrink;
#[cfg(unix)]
pub(crate) use stress::small_cases;
pub use suite::{
    DEFAULT_GENERATED, DEFAULT_SEED, GenerateError, GeneratedCase, MAX_GENERATED, generate,
};
pub(crate) use suite::{Plan, Planner};
pub use table::Table;
