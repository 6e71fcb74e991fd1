//! The one place that lists the problems, and the types that stand for any of them.

use std::fmt;

use super::bounds::{InputError, Strictness};
use super::parameters::Parameters;
use super::problem::{AnswerWriter, Problem, Spec, Values};

/// Calls the macro `$then` with every problem's module and type, and then with `$rest`.
macro_rules! with_problems {
    ([$($then:tt)+] $($rest:tt)*) => {
        $($then)+! {
            [
                apps::Apps,
                ball::Ball,
                frame::Frame,
            ]
            $($rest)*
        }
    };
}

/// A `match` on a [`Kind`], an [`Input`] or an [`Answer`] whose arms are all the same, but for the
/// problem's type. So the compiler demands of every problem whatever the arm uses.
///
/// ```text
/// for_any!(kind as Kind<P> => P::SPEC.name)
/// for_any!(input as Input<P>(input) => P::parameters(input))
/// ```
macro_rules! for_any {
    ([$($module:ident::$problem:ident,)+] $value:ident as Kind<$P:ident> => $arm:expr) => {
        match $value {
            $($crate::problems::Kind::$problem => {
                type $P = $crate::problems::$module::$problem;
                $arm
            })+
        }
    };
    (
        [$($module:ident::$problem:ident,)+]
        $value:ident as $any:ident<$P:ident>($inner:pat) => $arm:expr
    ) => {
        match $value {
            $($crate::problems::$any::$problem($inner) => {
                type $P = $crate::problems::$module::$problem;
                $arm
            })+
        }
    };
    ($value:ident $($rest:tt)+) => {
        $crate::problems::with_problems!([$crate::problems::for_any] $value $($rest)+)
    };
}

pub(crate) use {for_any, with_problems};

/// A problem's place in the types that stand for any.
pub(crate) trait Registered: Problem {
    const KIND: Kind;

    fn wrap(unchecked: Self::Unchecked<'_>) -> Unchecked<'_>;

    fn unwrap_mut<'r, 'a>(any: &'r mut Unchecked<'a>) -> Option<&'r mut Self::Unchecked<'a>>;
}

macro_rules! declare {
    ([$($module:ident::$problem:ident,)+]) => {
        /// Names a problem.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Kind {
            $(#[doc = concat!("The ", stringify!($module), " problem.")] $problem,)+
        }

        // The borrowed types are named by module, as an associated type would make `'a` invariant.
        /// An input to any problem, as a caller sent it.
        #[derive(Debug, Clone)]
        pub(crate) enum Unchecked<'a> {
            $($problem(super::$module::Unchecked<'a>),)+
        }

        /// A valid input to any problem.
        #[derive(Debug, Clone)]
        pub enum Input<'a> {
            $(
                #[doc = concat!("To the ", stringify!($module), " problem.")]
                $problem(super::$module::Input<'a>),
            )+
        }

        /// The answer to any problem. It displays as a contestant may print it.
        #[derive(Debug, Clone, PartialEq, Eq)]
        pub enum Answer {
            $(
                #[doc = concat!("To the ", stringify!($module), " problem.")]
                $problem(<super::$module::$problem as Problem>::Answer),
            )+
        }

        $(impl Registered for super::$module::$problem {
            const KIND: Kind = Kind::$problem;

            #[inline(always)]
            fn wrap(unchecked: Self::Unchecked<'_>) -> Unchecked<'_> {
                Unchecked::$problem(unchecked)
            }

            #[inline(always)]
            fn unwrap_mut<'r, 'a>(any: &'r mut Unchecked<'a>) -> Option<&'r mut Self::Unchecked<'a>> {
                if let Unchecked::$problem(unchecked) = any { Some(unchecked) } else { None }
            }
        })+

        impl Kind {
            /// Every problem.
            pub const ALL: [Self; [$(Self::$problem),+].len()] = [$(Self::$problem),+];

            /// Reads back an answer of this problem that was written out.
            pub(crate) fn read_answer(self, text: &str) -> Option<Answer> {
                match self {
                    $(Self::$problem => {
                        let claim = super::$module::$problem::read_output(text).ok()?;
                        super::$module::$problem::to_answer(&claim).map(Answer::$problem)
                    })+
                }
            }
        }

        impl<'a> Unchecked<'a> {
            #[inline(always)]
            pub fn validate(&self, strictness: Strictness) -> Result<Input<'a>, InputError> {
                match self {
                    $(Self::$problem(unchecked) => {
                        super::$module::$problem::validate(unchecked, strictness).map(Input::$problem)
                    })+
                }
            }
        }

        impl Input<'_> {
            /// Computes the answer.
            #[inline(always)]
            pub fn solve(&self) -> Answer {
                match self {
                    $(Self::$problem(input) => Answer::$problem(super::$module::$problem::solve(input)),)+
                }
            }
        }
    };
}

with_problems!([declare]);

impl Kind {
    /// Finds a problem by its name or its number on Programmers.
    pub fn find(name: &str) -> Option<Self> {
        let named = |spec: &Spec| spec.name == name || name.parse() == Ok(spec.number);
        Self::ALL.into_iter().find(|kind| named(kind.spec()))
    }

    /// The problem's names, bounds and test families.
    pub const fn spec(self) -> &'static Spec {
        for_any!(self as Kind<P> => &P::SPEC)
    }

    /// Views this problem's parameters as an input.
    #[inline(always)]
    pub(crate) fn view(self, parameters: &Parameters) -> Result<Unchecked<'_>, InputError> {
        for_any!(self as Kind<P> => P::view(parameters).map(P::wrap))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.spec().name)
    }
}

impl Values {
    /// Their problem.
    pub fn kind(&self) -> Kind {
        Kind::find(self.spec.name).expect("every problem is registered")
    }

    /// Their parameters.
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// Checks them, so that they can be solved.
    pub fn validate(&self, strictness: Strictness) -> Result<Input<'_>, InputError> {
        self.kind().view(&self.parameters)?.validate(strictness)
    }
}

impl Input<'_> {
    /// The input's problem.
    pub fn kind(&self) -> Kind {
        for_any!(self as Input<P>(_) => P::KIND)
    }

    /// The input in the statement's shape, which is the same however it was sent.
    pub fn values(&self) -> Values {
        for_any!(self as Input<P>(input) => Values { spec: &P::SPEC, parameters: P::parameters(input) })
    }
}

impl Answer {
    /// The answer's problem.
    pub fn kind(&self) -> Kind {
        for_any!(self as Answer<P>(_) => P::KIND)
    }

    #[inline(always)]
    pub(crate) fn write(&self, out: &mut impl AnswerWriter) {
        for_any!(self as Answer<P>(answer) => P::write_answer(answer, out))
    }

    /// The bytes that it takes while a test set keeps it.
    pub(crate) fn size(&self) -> usize {
        for_any!(self as Answer<P>(answer) => P::answer_bytes(answer))
    }
}
