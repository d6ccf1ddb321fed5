//! Shares the rest of a long walk among threads.
//!
//! The cases that are left are cut into jobs, each a stretch of the walk between two paths. Every worker has its own
//! copy of the body and takes jobs in order. Their reports are read in that order too, so the first failure, the
//! counts and the result are those that one thread would have reached, however the jobs were cut or shared.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use super::answer::Halt;
use super::choices::Weight;
use super::context::Body;
use super::plan::Plan;
use super::policy::Player;
use super::stack::{Counts, Path};
use super::walk::{CaseWalk, Runs};
use crate::limits::stack::SEGMENT_BYTES;
use crate::limits::{Budget, Stop};
use crate::value::{Portable, Same, Value};

/// How many jobs a walk is cut into. With this many, the threads finish at about the same time, even if some jobs are
/// far longer than others.
const JOBS: u128 = 512;

/// How many cases there are in all, for a report of progress. With one choice that is known. Otherwise it is a guess, from
/// the number that are `done` and the `share` of the walk that they seem to be.
/// An exact search ends at the limit on cases, if not before.
fn total_of<C: Runs>(widths: &[u64], done: u64, share: f64, budget: &Budget) -> Option<u64> {
    let total = if let [only] = *widths { Some(only) } else { (share > 0.0).then(|| (done as f64 / share) as u64) };
    if C::IS_EXACT { total.map(|total| total.min(budget.limits.max_cases)) } else { total }
}

/// The share of a walk that comes before a path, supposing that the choices of every case have these numbers of results.
fn share_before(path: impl Iterator<Item = u64>, widths: &[u64]) -> f64 {
    let steps: Vec<_> = path.zip(widths).collect();
    steps.into_iter().rfold(0.0, |within, (index, &width)| (index as f64 + within) / width as f64)
}

/// Decides when threads are worth their cost: each must copy the body's values and redo the work before its choices.
pub(super) struct Scheduler {
    threads: usize,
    /// `None` where there is only one thread, which may be on a platform with no clock.
    started: Option<Instant>,
    least_wait: Duration,
    due: Option<Duration>,
}

impl Scheduler {
    pub fn new(body: &mut dyn Body) -> Scheduler {
        let threads = body.budget().threads();
        let started = (threads > 1).then(Instant::now);
        Scheduler { threads, started, least_wait: body.chance().wait_for_threads, due: None }
    }

    /// Walks on from the first case, and from time to time reports progress and considers handing the rest to threads.
    pub fn walk_on<C: Runs>(mut self, walk: &mut CaseWalk<C>, body: &mut dyn Body) -> Result<(), Halt> {
        let mut next_look = 1;
        for walked in 1.. {
            let widths = (walked == next_look).then(|| walk.cases.widths());
            walk.advance()?;
            if let Some(widths) = widths.filter(|_| !walk.finished) {
                next_look += (walked / 8).clamp(1, 4096);
                body.budget().report_progress(
                    walked,
                    total_of::<C>(&widths, walked, share_before(walk.cases.path(), &widths), body.budget()),
                );
                if let Some(elapsed) = self.elapsed_if_due() {
                    finish_on_threads(walk, body, &widths, self.threads, elapsed)?;
                }
            }
            if walk.finished {
                break;
            }
            walk.run_case(body)?;
        }
        body.budget().report_progress(0, None);
        Ok(())
    }

    /// How long the search has run, if it is now time to try starting threads. In case they cannot be started, the next
    /// try is due when the search has run for twice as long.
    fn elapsed_if_due(&mut self) -> Option<Duration> {
        let elapsed = self.started?.elapsed();
        // This is first called just after the first case. Each worker will need about as long as that took, to redo the work
        // before the choices, so threads are not started until the search has run for twice as long.
        let first_wait = if self.least_wait.is_zero() { Duration::ZERO } else { self.least_wait.max(elapsed * 2) };
        (elapsed >= *self.due.get_or_insert(first_wait)).then(|| {
            self.due = Some(elapsed * 2);
            elapsed
        })
    }
}

/// Does the rest of the walk on threads. It leaves the walk as it was if there is no room for copies of the body, or if no
/// thread will start. `widths` has the number of results of each choice in the last case.
fn finish_on_threads<C: Runs>(
    walk: &mut CaseWalk<C>,
    body: &mut dyn Body,
    widths: &[u64],
    threads: usize,
    elapsed: Duration,
) -> Result<(), Halt> {
    let budget = body.budget().clone();
    let spare = budget.limits.max_memory / 2;
    let threads = threads.min((spare / (budget.memory_in_use)().max(1)).try_into().unwrap_or(usize::MAX));
    let starts = job_starts(walk.cases.path().collect(), widths);
    let mut totals = JobTotals { counts: body.chance().counts, halt: None, walk, budget: &budget };
    // Copying runs at about a byte a nanosecond, and should not take longer than the search has so far.
    let most_bytes = (spare / (threads as u64 + 1)).min(elapsed.as_nanos() as u64 + (1 << 20));
    let Some(sendable) = body.sendable(most_bytes).filter(|_| threads > 1 && starts.len() > 1) else { return Ok(()) };
    let workers = JobQueue::new(totals.walk.plan, starts, threads, &budget);
    workers.cases_run.store(totals.counts.run, SeqCst);
    std::thread::scope(|scope| {
        let (sender, reports) = mpsc::channel();
        for worker in &workers.each {
            let sender = sender.clone();
            let work = || {
                let sender = sender;
                sendable.with_body(&worker.budget, &mut |body| workers.work::<C>(worker, body, &sender));
            };
            // If even one worker starts, the walk will be finished, since it takes every job that is left.
            totals.walk.finished |=
                std::thread::Builder::new().stack_size(SEGMENT_BYTES).spawn_scoped(scope, work).is_ok();
        }
        drop(sender);
        workers.supervise(&reports, &mut totals, widths);
    });
    drop(sendable);

    body.chance().counts = totals.counts;
    budget.poll()?;
    // A failure that lies past the limit on cases is left out, since a single thread would have stopped before it.
    totals.halt.filter(|_| totals.counts.run <= budget.limits.max_cases).map_or(Ok(()), Err)
}

/// The path at which each job starts. The first is `here`. The rest are evenly spaced, supposing that the choices of every
/// case have these `widths`. If they do not, the jobs differ in length, but they still cover every case once.
fn job_starts(here: Path, widths: &[u64]) -> Vec<Path> {
    let mut leaves = 1;
    let mut depth = 0;
    while leaves < JOBS && depth < widths.len() {
        leaves *= u128::from(widths[depth]);
        depth += 1;
    }
    let mut starts = vec![here];
    for job in 1..JOBS {
        let mut leaf = leaves * job / JOBS;
        let mut path = vec![0; depth];
        for (index, &width) in path.iter_mut().zip(widths).rev() {
            *index = (leaf % u128::from(width)) as u64;
            leaf /= u128::from(width);
        }
        while path.pop_if(|index| *index == 0).is_some() {}
        if starts.last() < Some(&path) {
            starts.push(path);
        }
    }
    starts
}

struct JobQueue {
    plan: Plan,
    starts: Vec<Path>,
    each: Vec<Worker>,
    next_job: AtomicUsize,
    /// Jobs from this one on no longer matter, because an earlier one has failed.
    unwanted_from: AtomicUsize,
    /// The cases run by the jobs accounted for so far.
    cases_run: AtomicU64,
}

struct Worker {
    /// Each has a stop flag of its own, so that one stuck in a job that no longer matters can be called off.
    budget: Budget,
    job: AtomicUsize,
}

enum Message {
    Job(usize, JobReport),
    /// All the outcomes of one worker's jobs, each with its chance.
    Outcomes(Vec<(Portable, Weight)>),
}

struct JobReport {
    counts: Counts,
    covered: u64,
    halt: Option<Halt>,
}

/// What the jobs have added up to.
struct JobTotals<'a, C> {
    walk: &'a mut CaseWalk<C>,
    budget: &'a Budget,
    counts: Counts,
    halt: Option<Halt>,
}

impl JobQueue {
    fn new(plan: Plan, starts: Vec<Path>, threads: usize, budget: &Budget) -> JobQueue {
        let worker = |_| Worker {
            budget: Budget { stop: Arc::default(), on_progress: Arc::new(drop), ..budget.clone() },
            job: AtomicUsize::new(0),
        };
        JobQueue {
            plan,
            each: (0..threads.min(starts.len())).map(worker).collect(),
            next_job: AtomicUsize::new(0),
            unwanted_from: AtomicUsize::new(starts.len()),
            cases_run: AtomicU64::new(0),
            starts,
        }
    }

    fn work<C: Runs>(&self, worker: &Worker, body: &mut dyn Body, reports: &mpsc::Sender<Message>) {
        let mut walk = CaseWalk::<C>::new(self.plan, Player::Unknown, worker.budget.clone());
        loop {
            let job = self.next_job.fetch_add(1, SeqCst);
            worker.job.store(job, SeqCst);
            if job >= self.unwanted_from.load(SeqCst) {
                break;
            }
            let sought = walk.seek(body, &self.starts[job]);
            let run_before = self.cases_run.load(SeqCst);
            body.chance().counts = Counts { run: run_before, dropped: 0 };
            let halt = sought.and_then(|()| walk.walk(body, self.starts.get(job + 1))).err();
            if halt.is_some() {
                self.unwanted_from.fetch_min(job + 1, SeqCst);
            }
            let Counts { run, dropped } = body.chance().counts;
            let counts = Counts { run: run.saturating_sub(run_before), dropped };
            let report = JobReport { counts, covered: std::mem::take(&mut walk.covered), halt };
            // The supervisor listens until every worker has gone, so sending cannot fail.
            let _ = reports.send(Message::Job(job, report));
        }
        if self.unwanted_from.load(SeqCst) == self.starts.len() {
            let outcomes = walk.tally.rows().map(|(Same(outcome), weight, ())| (Portable::from(outcome), weight));
            let _ = reports.send(Message::Outcomes(outcomes.collect()));
        }
    }

    /// Reads the workers' reports in the order of their jobs, until all the workers have ended. It calls off any worker whose
    /// job no longer matters.
    fn supervise<C: Runs>(&self, reports: &mpsc::Receiver<Message>, totals: &mut JobTotals<'_, C>, widths: &[u64]) {
        let mut waiting = BTreeMap::new();
        let mut next = 0;
        loop {
            match reports.recv_timeout(Duration::from_millis(20)) {
                Ok(Message::Job(job, report)) => drop(waiting.insert(job, report)),
                Ok(Message::Outcomes(outcomes)) => totals.add_outcomes(outcomes),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Err(mpsc::RecvTimeoutError::Disconnected) => return,
            }
            while totals.is_open()
                && let Some(report) = waiting.remove(&next)
            {
                totals.add_job(report);
                next += 1;
            }
            self.cases_run.store(totals.counts.run, SeqCst);
            if !totals.is_open() || totals.budget.stop.is_raised() {
                self.unwanted_from.store(0, SeqCst);
            }
            let unwanted_from = self.unwanted_from.load(SeqCst);
            for worker in self.each.iter().filter(|worker| worker.job.load(SeqCst) >= unwanted_from) {
                worker.budget.stop.raise(Stop::Interrupt);
            }
            let done = totals.walk.covered + totals.counts.dropped;
            let share = self.starts.get(next).map_or(1.0, |start| share_before(start.iter().copied(), widths));
            totals.budget.report_progress(done, total_of::<C>(widths, done, share, totals.budget));
        }
    }
}

impl<C> JobTotals<'_, C> {
    /// Whether later jobs still count.
    fn is_open(&self) -> bool {
        self.halt.is_none() && self.counts.run <= self.budget.limits.max_cases
    }

    fn add_job(&mut self, report: JobReport) {
        self.counts.run += report.counts.run;
        self.counts.dropped += report.counts.dropped;
        self.walk.covered += report.covered;
        self.halt = report.halt;
    }

    fn add_outcomes(&mut self, outcomes: Vec<(Portable, Weight)>) {
        let added = outcomes.into_iter().try_for_each(|(outcome, weight)| {
            self.budget.poll()?;
            self.walk.tally.add(Same(Value::from(&outcome)), &weight, || (), self.budget)
        });
        self.halt = self.halt.take().or(added.err().map(Halt::from));
    }
}
