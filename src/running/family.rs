//! A process and all that it has started. Only Linux can tell; elsewhere the family looks empty.

use std::collections::HashSet;
use std::time::Duration;

use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, waitpid};

/// One process.
pub(super) struct Member {
    pub id: Pid,
    /// With that of the children that it has waited for.
    pub cpu: Duration,
    pub resident_bytes: u64,
    pub threads: u64,
}

pub(super) struct Family {
    head: Pid,
    /// Whether the head's process group belongs to it too.
    with_group: bool,
    /// Processes that need no second look.
    strangers: HashSet<i32>,
}

impl Family {
    /// That of a child which leads its own process group.
    pub fn of(head: Pid) -> Self {
        Self { head, with_group: true, strangers: HashSet::new() }
    }

    /// Our own, from now on. A shell may have given us children and a group that are not ours to end.
    pub fn ours() -> Self {
        let mut family = Self { head: getpid(), with_group: false, strangers: HashSet::new() };
        let inherited = family.members().into_iter().skip(1);
        family.strangers.extend(inherited.map(|member| member.id.as_raw_pid()));
        family
    }

    /// Kills all but the head, and waits for those that have become our own children. False if
    /// there were none.
    pub fn kill_descendants(&mut self, before_waiting: impl FnOnce()) -> bool {
        let mut members = self.members();
        members.retain(|member| member.id != self.head);
        members.iter().for_each(|member| _ = kill_process(member.id, Signal::KILL));
        before_waiting();
        members.iter().for_each(|member| _ = waitpid(Some(member.id), WaitOptions::empty()));
        !members.is_empty()
    }
}

#[cfg(target_os = "linux")]
impl Family {
    /// The head, its descendants and its process group, with parents before their children.
    pub fn members(&mut self) -> Vec<Member> {
        use procfs::process::Process;

        let (head, entries) = (self.head.as_raw_pid(), std::fs::read_dir("/proc"));
        let ids = (entries.into_iter().flatten().flatten())
            .filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let (known, new): (Vec<i32>, Vec<i32>) = ids.partition(|id| self.strangers.contains(id));
        let stat = |id| Process::new(id).and_then(|process| process.stat()).ok();
        let mut rest: Vec<_> = new.into_iter().filter_map(stat).collect();
        let mut found: Vec<_> = rest.extract_if(.., |stat| stat.pid == head).collect();
        let mut next = 0;
        while next < found.len() || next == 0 {
            let parent = found.get(next).map_or(head, |stat| stat.pid);
            found.extend(rest.extract_if(.., |stat| stat.ppid == parent));
            next += 1;
            if next >= found.len() {
                found.extend(rest.extract_if(.., |stat| self.with_group && stat.pgrp == head));
            }
        }
        // One whose parent ended during this look may still turn out to be ours.
        let present: HashSet<i32> =
            known.iter().copied().chain(rest.iter().map(|s| s.pid)).chain([0]).collect();
        let sure = rest.iter().filter(|stat| present.contains(&stat.ppid)).map(|stat| stat.pid);
        self.strangers = known.into_iter().chain(sure).collect();

        let tick = Duration::from_secs(1) / procfs::ticks_per_second() as u32;
        let member = |stat: procfs::process::Stat| {
            let ticks = stat.utime + stat.stime + (stat.cutime + stat.cstime) as u64;
            Some(Member {
                id: Pid::from_raw(stat.pid)?,
                cpu: tick * ticks as u32,
                resident_bytes: stat.rss * procfs::page_size(),
                threads: stat.num_threads as u64,
            })
        };
        found.into_iter().filter_map(member).collect()
    }
}

#[cfg(target_os = "linux")]
impl Member {
    /// Whether any of its threads is running, or waiting for a core or a disk.
    pub fn is_awake(&self) -> bool {
        let threads = procfs::process::Process::new(self.id.as_raw_pid()).and_then(|p| p.tasks());
        let mut threads = threads.into_iter().flatten().flatten();
        threads.any(|thread| thread.stat().is_ok_and(|stat| matches!(stat.state, 'R' | 'D')))
    }
}

#[cfg(not(target_os = "linux"))]
impl Family {
    pub fn members(&mut self) -> Vec<Member> {
        _ = self.with_group;
        Vec::new()
    }
}

#[cfg(not(target_os = "linux"))]
impl Member {
    pub fn is_awake(&self) -> bool {
        false
    }
}
