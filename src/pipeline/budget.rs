//! The one bound on the memory that calls hold.
//!
//! A call waits for the budget in one place alone: before it takes in a request. That share covers
//! all that the request can turn into, so whatever has been let in can finish. Only the answers
//! that `Grade` keeps outlast their request, and [`Budget::break_deadlock`] deals with those.
//!
//! A part of the budget is for small requests alone, so that they never queue behind large ones.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use tokio::sync::oneshot;

use crate::limits::{MAX_RESPONSE_BYTES, MIB};

const MAIN: usize = 0;
const SMALL: usize = 1;
/// The part for small requests is one in this many.
const SMALL_PART: usize = 8;
/// Ending a call that keeps less than this would help nobody.
const WORTH_FREEING: usize = 256 << 10;

/// The bytes that all calls together may hold.
pub struct Budget(Mutex<Books>);

struct Books {
    pools: [Pool; 2],
    accounts: HashMap<u64, Holdings>,
    /// The accounts so far.
    count: u64,
}

#[derive(Default)]
struct Pool {
    limit: usize,
    /// What comes free as work goes on.
    passing: usize,
    /// What comes free only as calls end.
    kept: usize,
    waiting: VecDeque<Waiter>,
}

struct Waiter {
    account: Account,
    bytes: usize,
    granted: oneshot::Sender<Share>,
}

#[derive(Default)]
struct Holdings {
    /// By pool.
    passing: [usize; 2],
    kept: usize,
    /// The pool that its latest request is in.
    pool: usize,
}

impl Budget {
    /// The share that a request needs: itself, what it is parsed into, and one response.
    pub fn request_share(request_bytes: usize, response_bytes: usize) -> usize {
        3 * request_bytes + response_bytes.min(MAX_RESPONSE_BYTES)
    }

    /// The least budget that has room for one request of this size.
    pub fn least_for(request_bytes: usize) -> usize {
        let share = Self::request_share(request_bytes, MAX_RESPONSE_BYTES);
        (share * SMALL_PART).div_ceil(SMALL_PART - 1).next_multiple_of(MIB)
    }

    pub fn new(bytes: usize) -> Arc<Self> {
        let small = bytes / SMALL_PART;
        let pools = [bytes - small, small].map(|limit| Pool { limit, ..Pool::default() });
        Arc::new(Self(Mutex::new(Books { pools, accounts: HashMap::new(), count: 0 })))
    }

    /// The bytes that calls hold.
    pub fn used(&self) -> usize {
        self.0.lock().pools.iter().map(Pool::used).sum()
    }

    /// An account for one call, which must [close](Account::close) it.
    pub fn open(self: &Arc<Self>) -> Account {
        let mut books = self.0.lock();
        books.count += 1;
        let number = books.count;
        books.accounts.insert(number, Holdings::default());
        Account { budget: Arc::clone(self), number }
    }

    /// Lets one request in if nothing but kept answers is in its way, since their calls may all be
    /// waiting too. Only one call's answers may ever be over the limit, and that call can always go on.
    pub fn break_deadlock(&self) {
        let mut books = self.0.lock();
        let Books { pools: [pool, _], accounts, .. } = &mut *books;
        let own =
            |waiter: &Waiter| accounts.get(&waiter.account.number).map_or(0, |held| held.kept);
        let may_go = |waiter: &Waiter| pool.passing == 0 && pool.kept - own(waiter) <= pool.limit;
        let chosen =
            pool.waiting.iter().position(may_go).and_then(|index| pool.waiting.remove(index));
        if let Some(Waiter { account, bytes, granted }) = chosen {
            let share = books.grant(&account, MAIN, bytes);
            drop(books);
            _ = granted.send(share);
        }
    }
}

impl Pool {
    fn used(&self) -> usize {
        self.passing + self.kept
    }

    fn has_room(&self, bytes: usize) -> bool {
        self.used() + bytes <= self.limit
    }
}

impl Books {
    /// A pool that has room now, and that nobody is waiting for.
    fn free_pool(&self, bytes: usize) -> Option<usize> {
        let is_free = |pool: &Pool| pool.waiting.is_empty() && pool.has_room(bytes);
        self.pools[..=self.line_for(bytes)].iter().position(is_free)
    }

    fn line_for(&self, bytes: usize) -> usize {
        if bytes <= self.pools[SMALL].limit.min(Budget::request_share(MIB, usize::MAX)) {
            SMALL
        } else {
            MAIN
        }
    }

    fn charge(&mut self, account: &Account, pool: usize, bytes: usize) -> Share {
        if let Some(held) = self.accounts.get_mut(&account.number) {
            held.passing[pool] += bytes;
            self.pools[pool].passing += bytes;
        }
        Share { account: account.clone(), pool, bytes }
    }

    /// Charges for a request.
    fn grant(&mut self, account: &Account, pool: usize, bytes: usize) -> Share {
        self.accounts.entry(account.number).and_modify(|held| held.pool = pool);
        self.charge(account, pool, bytes)
    }

    /// Serves those in line for whom there now is room. A share that is refused comes straight
    /// back, so the books are unlocked before any is sent.
    fn serve_waiting(mut books: MutexGuard<'_, Self>) {
        let mut grants = Vec::new();
        for pool in [MAIN, SMALL] {
            while let Some(first) = books.pools[pool].waiting.front()
                && books.pools[pool].has_room(first.bytes)
                && let Some(waiter) = books.pools[pool].waiting.pop_front()
            {
                grants.push((waiter.granted, books.grant(&waiter.account, pool, waiter.bytes)));
            }
        }
        drop(books);
        grants.into_iter().for_each(|(granted, share)| _ = granted.send(share));
    }
}

/// What one call holds of the budget.
#[derive(Clone)]
pub struct Account {
    budget: Arc<Budget>,
    number: u64,
}

impl Account {
    /// A request's share, at once or when its turn comes.
    pub fn admit(&self, bytes: usize) -> Result<Share, oneshot::Receiver<Share>> {
        let mut books = self.budget.0.lock();
        if let Some(pool) = books.free_pool(bytes) {
            return Ok(books.grant(self, pool, bytes));
        }
        let ((granted, share), line) = (oneshot::channel(), books.line_for(bytes));
        books.pools[line].waiting.push_back(Waiter { account: self.clone(), bytes, granted });
        Err(share)
    }

    /// A share for a response, if the budget has it to spare.
    pub(super) fn spare(&self, bytes: usize) -> Option<Share> {
        let mut books = self.budget.0.lock();
        books.free_pool(bytes).map(|pool| books.charge(self, pool, bytes))
    }

    /// A share for the one response that the latest request's own share covers.
    pub fn covered(&self, bytes: usize) -> Share {
        let mut books = self.budget.0.lock();
        let pool = books.accounts.get(&self.number).map_or(MAIN, |held| held.pool);
        books.charge(self, pool, bytes)
    }

    /// Notes that the call keeps this many bytes in all until it ends.
    pub(super) fn keep(&self, bytes: usize) {
        let books = &mut *self.budget.0.lock();
        if let Some(held) = books.accounts.get_mut(&self.number) {
            books.pools[MAIN].kept = books.pools[MAIN].kept - held.kept + bytes;
            held.kept = bytes;
        }
    }

    /// Whether another call is waiting for memory that this one holds.
    pub fn is_in_the_way(&self) -> bool {
        let books = self.budget.0.lock();
        let is_wanted = |pool: usize| !books.pools[pool].waiting.is_empty();
        books.accounts.get(&self.number).is_some_and(|held| {
            [MAIN, SMALL].into_iter().any(|pool| held.passing[pool] > 0 && is_wanted(pool))
                || held.kept >= WORTH_FREEING && is_wanted(MAIN)
        })
    }

    /// Gives up the call's place in line, and what it keeps.
    pub fn stop(&self) {
        self.keep(0);
        let mut books = self.budget.0.lock();
        for pool in &mut books.pools {
            pool.waiting.retain(|waiter| waiter.account.number != self.number);
        }
        Books::serve_waiting(books);
    }

    /// Gives all back. The shares that are still about are small, or about to be dropped.
    pub fn close(&self) {
        let mut books = self.budget.0.lock();
        let held = books.accounts.remove(&self.number).unwrap_or_default();
        books.pools.iter_mut().zip(held.passing).for_each(|(pool, bytes)| pool.passing -= bytes);
        books.pools[MAIN].kept -= held.kept;
        Books::serve_waiting(books);
    }
}

/// Bytes of the budget, which travel with the memory that they stand for.
pub struct Share {
    account: Account,
    pool: usize,
    bytes: usize,
}

impl Share {
    /// Gives back all but `bytes`.
    pub fn shrink_to(&mut self, bytes: usize) {
        let freed = self.bytes.saturating_sub(bytes);
        self.bytes -= freed;
        let mut books = self.account.budget.0.lock();
        if let Some(held) = books.accounts.get_mut(&self.account.number) {
            held.passing[self.pool] -= freed;
            books.pools[self.pool].passing -= freed;
        }
        Books::serve_waiting(books);
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.shrink_to(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its main part is 70 MiB.
    fn accounts<const N: usize>() -> (Arc<Budget>, [Account; N]) {
        let budget = Budget::new(80 * MIB);
        let accounts = std::array::from_fn(|_| budget.open());
        (budget, accounts)
    }

    fn waiting(account: &Account, mib: usize) -> oneshot::Receiver<Share> {
        account.admit(mib * MIB).err().expect("it should have to wait")
    }

    #[test]
    fn large_requests_take_turns_and_small_ones_go_past() {
        let (budget, [a, b, c, d]) = accounts();
        let first = a.admit(40 * MIB).ok().unwrap();
        let (mut second, mut third) = (waiting(&b, 60), waiting(&c, 20));
        assert!(d.admit(MIB).is_ok() && a.is_in_the_way() && !d.is_in_the_way());
        drop(first);
        let second = second.try_recv().unwrap();
        assert!(third.try_recv().is_err());
        drop(second);
        drop(third.try_recv().unwrap());
        assert_eq!(budget.used(), 0);
    }

    #[test]
    fn of_calls_that_keep_all_the_budget_one_goes_on_and_only_that_one() {
        let (budget, [a, b, c]) = accounts();
        [&a, &b, &c].into_iter().for_each(|account| account.keep(20 * MIB));
        let (mut first, mut second) = (waiting(&a, 30), waiting(&b, 30));
        budget.break_deadlock();
        a.keep(55 * MIB);
        drop(first.try_recv().unwrap());

        let mut again = waiting(&a, 30);
        budget.break_deadlock();
        assert!(second.try_recv().is_err() && again.try_recv().is_ok());
        a.close();
        assert!(second.try_recv().is_ok());
    }
}
