//! Blocking work for the offload pool, as a resource that holds its outcome.

use std::any::Any;
use std::io;
use std::sync::{Arc, Mutex, OnceLock};

use hotframe_runtime::heap::{NewResource, Resource};
use hotframe_runtime::native::Native;
use hotframe_runtime::sync::lock;
use hotframe_runtime::{Context, Reason, Ticket, natives, offload};

use crate::failure::record;

pub fn natives() -> Vec<Native> {
    natives![job_is_done, job_start, job_succeeded].into()
}

type Outcome = io::Result<Box<dyn Any + Send + Sync>>;

pub struct Job {
    work: Mutex<Option<Box<dyn FnOnce() -> Outcome + Send>>>,
    outcome: Arc<OnceLock<Outcome>>,
}

impl Resource for Job {}

impl Job {
    pub fn new<T: Any + Send + Sync>(
        work: impl FnOnce() -> io::Result<T> + Send + 'static,
    ) -> NewResource<Self> {
        let work = Mutex::new(Some(Box::new(|| erased(work())) as Box<_>));
        NewResource(Self { work, outcome: Arc::default() })
    }

    /// A job whose outcome is known without blocking.
    pub fn done<T: Any + Send + Sync>(outcome: io::Result<T>) -> NewResource<Self> {
        NewResource(Self { work: Mutex::default(), outcome: Arc::new(erased(outcome).into()) })
    }

    pub fn result<T: Any>(&self) -> Option<&T> {
        self.outcome.get()?.as_ref().ok()?.downcast_ref()
    }
}

fn erased<T: Any + Send + Sync>(outcome: io::Result<T>) -> Outcome {
    Ok(Box::new(outcome?))
}

fn job_is_done(_: &Context, job: &Job) -> bool {
    job.outcome.get().is_some()
}

fn job_start(cx: &Context, job: &Job) -> Ticket {
    let (work, outcome) = (lock(&job.work).take(), Arc::downgrade(&job.outcome));
    offload::run(cx, Reason::Offload, move || {
        // A job that was given up while it was queued is skipped.
        if let (Some(work), Some(outcome)) = (work, outcome.upgrade()) {
            outcome.get_or_init(work);
        }
        0
    })
}

/// Records the job's failure, if it has one.
fn job_succeeded(_: &Context, job: &Job) -> bool {
    let outcome = match job.outcome.get() {
        Some(Ok(_)) => Ok(()),
        Some(Err(error)) => Err(io::Error::new(error.kind(), error.to_string())),
        None => Err(io::Error::other("it has not finished")),
    };
    record(outcome).is_some()
}
