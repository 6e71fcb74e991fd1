//! The ranges that inputs must lie in, and the errors for those that do not.

use std::fmt::Display;

/// Whose limits an input is held to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Strictness {
    /// Anything that the worker can answer.
    #[default]
    Wide,
    /// Only what the statement allows: `strict`.
    Strict,
}

impl Strictness {
    /// What the schema's or the command line's `strict` flag asks for.
    pub(crate) fn strict_if(strict: bool) -> Self {
        if strict { Self::Strict } else { Self::Wide }
    }
}

/// Why an input was refused. The text names the field, the index, the value and what was expected.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum InputError {
    /// It breaks a rule of the problem.
    #[error("{0}")]
    Invalid(String),
    /// It makes sense, but is past a limit.
    #[error("{0}")]
    Limit(String),
}

impl InputError {
    /// Names the list entry that the error is about.
    #[cold]
    pub(super) fn at(self, place: impl Display) -> Self {
        match self {
            Self::Invalid(cause) => Self::Invalid(format!("{place}: {cause}")),
            Self::Limit(cause) => Self::Limit(format!("{place}: {cause}")),
        }
    }
}

/// The inclusive bounds on one quantity.
#[derive(Debug, Clone, Copy)]
pub struct Bounds {
    /// The quantity, as errors name it.
    pub name: &'static str,
    /// The statement's least and greatest value.
    pub statement: (u32, u32),
    /// The worker's least and greatest value.
    pub worker: (u32, u32),
}

impl Bounds {
    pub(super) fn under(self, strictness: Strictness) -> Rule {
        let (min, max) = match strictness {
            Strictness::Wide => self.worker,
            Strictness::Strict => self.statement,
        };
        Rule { name: self.name, min, max, limit: Some((strictness, self.worker.0)) }
    }
}

/// The range that a value must lie in.
#[derive(Debug, Clone, Copy)]
pub struct Rule {
    name: &'static str,
    pub min: u32,
    pub max: u32,
    /// For a limit: whose it is, and the least value that makes sense at all.
    limit: Option<(Strictness, u32)>,
}

impl Rule {
    /// A range outside which a value has no meaning, such as that of a code.
    pub const fn new(name: &'static str, min: u32, max: u32) -> Self {
        Self { name, min, max, limit: None }
    }

    #[inline]
    pub fn allows(self, value: i64) -> bool {
        (i64::from(self.min)..=i64::from(self.max)).contains(&value)
    }

    #[inline]
    pub fn check(self, value: i64) -> Result<u32, InputError> {
        if self.allows(value) { Ok(value as u32) } else { Err(self.refuse(value)) }
    }

    #[cold]
    pub fn refuse(self, value: i64) -> InputError {
        let Self { name, min, max, limit } = self;
        let cause = format!("{name} is {value}, expected {min} to {max}");
        match limit.filter(|&(_, least)| value >= i64::from(least)) {
            Some((Strictness::Wide, _)) => InputError::Limit(cause),
            Some((Strictness::Strict, _)) => InputError::Limit(cause + " (the statement's limit)"),
            None => InputError::Invalid(cause),
        }
    }
}
