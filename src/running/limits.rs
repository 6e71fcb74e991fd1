//! What one run may use, and the ways that it can fail.

use std::time::Duration;

use crate::limits::MIB;

/// Bytes that one run may print.
pub const MAX_PRINTED_BYTES: usize = 32 * MIB;
/// Threads of all the processes of one run. The JVM starts about twenty.
pub const MAX_THREADS: u64 = 256;

/// The limits on one case. They cover all of its processes together.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// CPU time, plus time asleep. Time spent waiting for a core does not count.
    pub time: Duration,
    /// Resident memory.
    pub memory_mib: u64,
}

impl Limits {
    /// Those on a compiler, and on a harness that is starting.
    pub(super) const BUILD: Self = Self { time: Duration::from_mins(1), memory_mib: 2_048 };

    /// The stack, which counts as memory only as far as it is used.
    pub fn stack_mib(self) -> u64 {
        (self.memory_mib / 4).clamp(8, 1_024)
    }
}

/// How a run failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    Build,
    Crash,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    ProcessLimit,
}

impl Failure {
    /// The word in reports.
    pub fn word(self) -> &'static str {
        match self {
            Self::Build => "build_error",
            Self::Crash => "crash",
            Self::TimeLimit => "time_limit",
            Self::MemoryLimit => "memory_limit",
            Self::OutputLimit => "output_limit",
            Self::ProcessLimit => "process_limit",
        }
    }
}
