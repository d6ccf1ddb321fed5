//! Shares the rest of a long survey among threads.
//!
//! The cases that are left are cut into jobs, each a stretch of the walk between two paths. Every worker has its own
//! copy of the body and takes jobs in order. Their reports are read in that order too, so the first failure, the
//! counts and the result are those that one thread would have reached, however the jobs were cut or shared.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, mpsc};
use std::time::{Duration, Instant};

use dashu_int::UBig;

use super::choices::Weight;
use super::forms::{Failure, Plan};
use super::survey::Survey;
use super::tape::Path;
use super::{Counts, Player, Site, Strategy};
use crate::limits::{Budget, STACK_BYTES, Stop};
use crate::value::{Portable, Value};

const JOBS: u128 = 512;

/// A body, and all that it reads, in a form that threads can share.
pub trait Understudy: Sync {
    /// Builds a player for the calling thread and lends it to `work`.
    fn with_player(&self, budget: &Budget, work: &mut dyn FnMut(&mut dyn Player));
}

/// Decides when threads are worth their cost: each must copy the body's values and redo the work before its choices.
pub(super) struct Handover {
    threads: usize,
    /// `None` where there is only one thread, which may be on a platform with no clock.
    started: Option<Instant>,
    due: Option<Duration>,
}

impl Handover {
    pub fn new(player: &dyn Player) -> Handover {
        static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, Into::into));
        let threads = player.budget().limits.threads.unwrap_or_else(|| *CORES).min(JOBS as usize);
        Handover { threads, started: (threads > 1).then(Instant::now), due: None }
    }

    /// Finishes the survey on threads, if it is time to. `widths` are those of the last case's choices.
    pub fn consider(
        &mut self,
        survey: &mut Survey,
        player: &mut dyn Player,
        widths: &[u64],
        total: Option<u64>,
    ) -> Result<(), Failure> {
        let Some(elapsed) = self.started.map(|started| started.elapsed()) else { return Ok(()) };
        let wait = match player.chance().strategy {
            Strategy::Merged { wait } => wait,
            #[cfg(test)]
            Strategy::Plain => return Ok(()),
        };
        // The first look comes after the first case, whose time is about what each worker will need to catch up.
        if elapsed < *self.due.get_or_insert(if wait.is_zero() { wait } else { wait.max(elapsed * 2) }) {
            return Ok(());
        }
        self.due = Some(elapsed * 2);

        let budget = player.budget().clone();
        let spare = budget.limits.max_memory / 2;
        let threads = self.threads.min((spare / (budget.memory_in_use)().max(1)).try_into().unwrap_or(usize::MAX));
        let starts = job_starts(survey.path(), widths);
        let (counts, widest) = (player.chance().counts, player.chance().widest);
        // Copying runs at about a byte a nanosecond, and should not take longer than the search has so far.
        let most_bytes = (spare / (threads as u64 + 1)).min(elapsed.as_nanos() as u64 + (1 << 20));
        let Some(understudy) = player.understudy(most_bytes).filter(|_| threads > 1 && starts.len() > 1) else {
            return Ok(());
        };
        let Ok(pool) = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build() else {
            return Ok(());
        };
        let crew = Crew::new(survey.plan, starts, threads, &budget);
        let mut ledger = Ledger { survey, counts, widest, total, failure: None };
        pool.in_place_scope(|scope| {
            let (sender, reports) = mpsc::channel();
            for worker in &crew.workers {
                let (crew, understudy, sender) = (&crew, &*understudy, sender.clone());
                scope.spawn(move |_| {
                    understudy.with_player(&worker.budget, &mut |player| crew.work(worker, player, &sender))
                });
            }
            drop(sender);
            crew.supervise(&reports, &mut ledger, &budget);
        });
        drop(understudy);

        let Ledger { counts, widest, failure, .. } = ledger;
        survey.finished = true;
        (player.chance().counts, player.chance().widest) = (counts, widest);
        budget.poll()?;
        // One thread would have come to the limit before any failure past it.
        failure.filter(|_| counts.run <= budget.limits.max_cases).map_or(Ok(()), Err)
    }
}

/// Where each job starts: here, and then at even steps through a tree shaped like the last case. If the real tree
/// has another shape the jobs are uneven, but they still cover every case once.
fn job_starts(here: Path, widths: &[u64]) -> Vec<Path> {
    let (mut leaves, mut depth) = (1, 0);
    while leaves < JOBS && depth < widths.len() {
        leaves *= u128::from(widths[depth]);
        depth += 1;
    }
    let mut starts = vec![here];
    for job in 1..JOBS {
        let mut leaf = leaves * job / JOBS;
        let mut path = vec![0; depth];
        for (index, &width) in path.iter_mut().zip(widths).rev() {
            (*index, leaf) = ((leaf % u128::from(width)) as u64, leaf / u128::from(width));
        }
        while path.pop_if(|index| *index == 0).is_some() {}
        if starts.last() < Some(&path) {
            starts.push(path);
        }
    }
    starts
}

struct Crew {
    plan: Plan,
    starts: Vec<Path>,
    workers: Vec<Worker>,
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

enum Report {
    Job(usize, JobReport),
    /// All the outcomes of one worker's jobs, each with its ways, and their denominator.
    Outcomes(Vec<(Portable, UBig)>, UBig),
}

struct JobReport {
    counts: Counts,
    covered: u64,
    widest: Option<(u64, Site)>,
    failure: Option<Failure>,
}

/// What the jobs have added up to.
struct Ledger<'a> {
    survey: &'a mut Survey,
    counts: Counts,
    widest: Option<(u64, Site)>,
    total: Option<u64>,
    failure: Option<Failure>,
}

impl Crew {
    fn new(plan: Plan, starts: Vec<Path>, threads: usize, budget: &Budget) -> Crew {
        let worker = |_| Worker {
            budget: Budget { stop: Arc::default(), progress: Arc::default(), ..budget.clone() },
            job: AtomicUsize::new(0),
        };
        Crew {
            plan,
            workers: (0..threads.min(starts.len())).map(worker).collect(),
            next_job: AtomicUsize::new(0),
            unwanted_from: AtomicUsize::new(starts.len()),
            cases_run: AtomicU64::new(0),
            starts,
        }
    }

    fn work(&self, worker: &Worker, player: &mut dyn Player, reports: &mpsc::Sender<Report>) {
        let mut survey = Survey::new(self.plan, worker.budget.clone());
        loop {
            let job = self.next_job.fetch_add(1, SeqCst);
            worker.job.store(job, SeqCst);
            if job >= self.unwanted_from.load(SeqCst) {
                break;
            }
            let sought = survey.seek(player, &self.starts[job]);
            let run_before = self.cases_run.load(SeqCst);
            player.chance().counts = Counts { run: run_before, dropped: 0 };
            let end = self.starts.get(job + 1).map(Vec::as_slice);
            let failure = sought.map_err(Failure::from).and_then(|()| survey.walk(player, end)).err();
            if failure.is_some() {
                self.unwanted_from.fetch_min(job + 1, SeqCst);
            }
            let chance = player.chance();
            let counts = Counts { run: chance.counts.run.saturating_sub(run_before), ..chance.counts };
            let report =
                JobReport { counts, covered: std::mem::take(&mut survey.covered), widest: chance.widest, failure };
            // The supervisor listens until every worker has gone, so sending cannot fail.
            let _ = reports.send(Report::Job(job, report));
        }
        if self.unwanted_from.load(SeqCst) == self.starts.len() {
            let out_of = survey.tally.out_of.clone();
            let outcomes = survey.tally.into_outcomes().map(|(outcome, ways, ())| ((&outcome).into(), ways));
            let _ = reports.send(Report::Outcomes(outcomes.collect(), out_of));
        }
    }

    fn supervise(&self, reports: &mpsc::Receiver<Report>, ledger: &mut Ledger<'_>, budget: &Budget) {
        let (mut waiting, mut next) = (BTreeMap::new(), 0);
        loop {
            match reports.recv_timeout(Duration::from_millis(20)) {
                Ok(Report::Job(job, report)) => drop(waiting.insert(job, report)),
                Ok(Report::Outcomes(outcomes, out_of)) => ledger.add_outcomes(outcomes, &out_of, budget),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Err(mpsc::RecvTimeoutError::Disconnected) => return,
            }
            while ledger.is_open(budget)
                && let Some(report) = waiting.remove(&next)
            {
                ledger.add_job(report);
                next += 1;
            }
            self.cases_run.store(ledger.counts.run, SeqCst);
            if !ledger.is_open(budget) || budget.stop.is_raised() {
                self.unwanted_from.store(0, SeqCst);
            }
            let unwanted_from = self.unwanted_from.load(SeqCst);
            for worker in self.workers.iter().filter(|worker| worker.job.load(SeqCst) >= unwanted_from) {
                worker.budget.stop.raise(Stop::Interrupt);
            }
            budget.progress.set(ledger.survey.covered + ledger.counts.dropped, ledger.total);
        }
    }
}

impl Ledger<'_> {
    /// Whether later jobs still count.
    fn is_open(&self, budget: &Budget) -> bool {
        self.failure.is_none() && self.counts.run <= budget.limits.max_cases
    }

    fn add_job(&mut self, report: JobReport) {
        self.counts.run += report.counts.run;
        self.counts.dropped += report.counts.dropped;
        self.survey.covered += report.covered;
        if report.widest.map(|(count, _)| count) > self.widest.map(|(count, _)| count) {
            self.widest = report.widest;
        }
        self.failure = report.failure;
    }

    fn add_outcomes(&mut self, outcomes: Vec<(Portable, UBig)>, out_of: &UBig, budget: &Budget) {
        let added = outcomes.into_iter().try_for_each(|(outcome, ways)| {
            budget.poll()?;
            self.survey.tally.add(Value::from(&outcome), &Weight { ways, out_of: out_of.clone() }, || (), budget)
        });
        self.failure = self.failure.take().or(added.err().map(Failure::from));
    }
}
