//! Makes a failing input smaller. It knows no problem.

use std::collections::HashSet;

use super::bounds::Strictness;
use super::problem::Values;

/// The smallest input found that fails as `values` does.
///
/// `fails` tells whether a candidate fails in the same way, or gives `None` to stop the search.
/// Each candidate is valid under [`Strictness::Strict`], and is offered once.
pub fn shrink(mut values: Values, mut fails: impl FnMut(&Values) -> Option<bool>) -> Values {
    let mut seen = HashSet::new();
    let mut size = values.steps().div_ceil(2);
    while size > 0 {
        let (before, mut start) = (values.steps(), 0);
        while start < values.steps() {
            let mut candidate = values.clone();
            if let Some(steps) = candidate.parameters.tables.last_mut() {
                let kept = steps.rows().take(start).chain(steps.rows().skip(start + size));
                *steps = kept.map(|row| row.iter().copied()).collect();
            }
            let offered = candidate.validate(Strictness::Strict).is_ok()
                && seen.insert(candidate.parameters.fingerprint());
            match if offered { fails(&candidate) } else { Some(false) } {
                Some(true) => values = candidate,
                Some(false) => start += size,
                None => return values,
            }
        }
        if values.steps() == before {
            size /= 2;
        }
    }
    values
}
