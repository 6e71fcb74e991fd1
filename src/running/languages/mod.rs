//! One adapter per language, and its harness.

use super::language::Language;

/// Every language.
pub static ALL: &[&Language] = &[];
