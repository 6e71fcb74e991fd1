//! Holds a run to its limits, by looking at its processes a hundred times a second.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::family::{Family, Member};
use super::limits::{Failure, Limits, MAX_THREADS};
use crate::limits::MIB;

const INTERVAL: Duration = Duration::from_millis(10);
/// A longer gap between two looks means that we ourselves were stopped.
const LONGEST_GAP: Duration = Duration::from_millis(100);
/// A run that gets less than one part in this many of a core is given up.
const SLOWEST: u32 = 60;

pub(super) struct Meter {
    limits: Limits,
    looked: Instant,
    /// The family's CPU time at the last look. A warm harness has some from earlier cases.
    cpu: Option<Duration>,
    /// The time that counts against the limit.
    spent: Duration,
    passed: Duration,
}

impl Meter {
    pub fn start(limits: Limits) -> Self {
        let zero = Duration::ZERO;
        Self { limits, looked: Instant::now(), cpu: None, spent: zero, passed: zero }
    }

    pub fn until_next_look(&self) -> Duration {
        INTERVAL.saturating_sub(self.looked.elapsed())
    }

    /// The limit that the family has exceeded, if any.
    pub fn look(&mut self, family: &mut Family) -> Result<Option<Failure>> {
        let members = family.members();
        let gap = std::mem::replace(&mut self.looked, Instant::now()).elapsed().min(LONGEST_GAP);
        let cpu: Duration = members.iter().map(|member| member.cpu).sum();
        let worked = cpu.saturating_sub(self.cpu.unwrap_or(cpu));
        // A child that has just ended can be missed, or counted twice, in one look.
        self.cpu = self.cpu.max(Some(cpu));
        let is_asleep = worked.is_zero() && !members.iter().any(Member::is_awake);
        self.spent += if is_asleep { gap } else { worked };
        self.passed += gap;
        ensure!(
            self.passed < SLOWEST * self.limits.time.max(Duration::from_secs(1)),
            "the machine is too busy to time the run"
        );
        let total = |amount: fn(&Member) -> u64| members.iter().map(amount).sum::<u64>();
        Ok(if total(|member| member.threads) > MAX_THREADS {
            Some(Failure::ProcessLimit)
        } else if total(|member| member.resident_bytes) > self.limits.memory_mib * MIB as u64 {
            Some(Failure::MemoryLimit)
        } else {
            (self.spent > self.limits.time).then_some(Failure::TimeLimit)
        })
    }
}
