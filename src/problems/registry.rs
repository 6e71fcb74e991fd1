//! The one place that lists the problems, and the types that stand for any of them.

use std::fmt;
use std::ops::Range;

use super::apps::{self, Apps};
use super::ball::{self, Ball};
use super::bounds::{InputError, Limits};
use super::frame::{self, Frame};
use super::problem::{Page, Parameters, Problem, Spec};

macro_rules! register {
    ($($problem:ident($raw:ty, $input:ty)),+ $(,)?) => {
        /// Names a problem.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Kind {
            $(#[doc = concat!("See [`", stringify!($problem), "`].")] $problem,)+
        }

        register!(@any "An input to any problem, as a caller sent it." Raw<'a>: $($problem $raw),+);
        register!(@any "A valid input to any problem." Input<'a>: $($problem $input),+);
        register!(@any "The answer to any problem." Answer: $($problem <$problem as Problem>::Answer),+);
        register!(@any "Steps of any problem." Trace: $($problem <$problem as Problem>::Trace),+);

        impl Kind {
            /// Every problem.
            pub const ALL: [Self; [$(Self::$problem),+].len()] = [$(Self::$problem),+];

            /// The problem's names, bounds and test families.
            pub const fn spec(self) -> &'static Spec {
                match self { $(Self::$problem => &$problem::SPEC,)+ }
            }

            /// See [`Problem::read`].
            pub fn read(self, parameters: &Parameters) -> Result<Raw<'_>, InputError> {
                match self { $(Self::$problem => $problem::read(parameters).map(Raw::$problem),)+ }
            }
        }

        impl<'a> Raw<'a> {
            /// See [`Problem::validate`].
            #[inline(always)]
            pub fn validate(&self, limits: Limits) -> Result<Input<'a>, InputError> {
                match self {
                    $(Self::$problem(raw) => $problem::validate(raw, limits).map(Input::$problem),)+
                }
            }
        }

        impl Input<'_> {
            /// The input's problem.
            pub fn kind(&self) -> Kind {
                match self { $(Self::$problem(_) => Kind::$problem,)+ }
            }

            /// See [`Problem::parameters`].
            pub fn parameters(&self) -> Parameters {
                match self { $(Self::$problem(input) => $problem::parameters(input),)+ }
            }

            /// See [`Problem::solve`].
            #[inline(always)]
            pub fn solve(&self) -> Answer {
                match self { $(Self::$problem(input) => Answer::$problem($problem::solve(input)),)+ }
            }

            /// See [`Problem::trace`].
            pub fn trace(&self, steps: Range<usize>) -> Page<Trace> {
                match self {
                    $(Self::$problem(input) => $problem::trace(input, steps).map(Trace::$problem),)+
                }
            }
        }
    };
    (@any $doc:literal $name:ident $(<$life:lifetime>)?: $($problem:ident $part:ty),+) => {
        #[doc = $doc]
        #[derive(Debug, Clone)]
        pub enum $name $(<$life>)? {
            $(
                #[doc = concat!("For [`", stringify!($problem), "`].")]
                $problem($part),
            )+
        }
    };
}

// The borrowed types are spelled out because an associated type would make `'a` invariant.
register! {
    Apps(apps::Raw<'a>, apps::Input<'a>),
    Ball(ball::Raw<'a>, ball::Input<'a>),
    Frame(frame::Raw<'a>, frame::Input),
}

impl Kind {
    /// Finds a problem by its name or its number on Programmers.
    pub fn find(name: &str) -> Option<Self> {
        let named = |spec: &Spec| spec.name == name || name.parse() == Ok(spec.number);
        Self::ALL.into_iter().find(|kind| named(kind.spec()))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.spec().name)
    }
}
