//! The three problems: validate, solve, compare, trace and generate. Pure code, with no I/O.
//!
//! Each problem is a folder that implements [`Problem`]; [`Kind`], [`Input`] and [`Answer`]
//! stand for any of them. A solver takes a type that only validation can build, and cannot fail.
//!
//! ```
//! use gridjudge::problems::{Limits, Problem, ball::{self, Ball}};
//!
//! let raw = ball::Raw {
//!     n: 2, m: 2, x: 0, y: 0,
//!     directions: vec![2, 0].into(),
//!     distances: vec![1, 1].into(),
//! };
//! let input = Ball::validate(&raw, Limits::Statement)?;
//! assert_eq!(Ball::solve(&input), 4);
//! # Ok::<(), gridjudge::problems::InputError>(())
//! ```

pub mod apps;
pub mod ball;
pub mod frame;

mod bounds;
mod column;
mod problem;
mod registry;
mod rng;
mod suite;
mod table;

pub use bounds::{Bounds, InputError, Limits};
pub use column::Column;
pub(crate) use column::ascii_within;
pub use problem::{Family, Page, Parameters, Problem, Spec};
pub use registry::{Answer, Input, Kind, Raw, Trace};
pub use rng::Rng;
pub use suite::{DEFAULT_GENERATED, GenerateError, GeneratedCase, MAX_GENERATED, generate};
pub use table::Table;
