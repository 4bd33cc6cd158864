//! Every task that has outlived its first turn, so that deadlines and reports can find it.

use std::num::NonZeroU32;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use crate::report;
use crate::sync::lock;
use crate::task::Task;

/// Threads enter tasks on different pages, so as not to meet on one lock.
const PAGES: usize = 8;

/// A task's place in the roll. It is reused once the task has ended.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Entry(NonZeroU32);

#[derive(Default)]
pub(super) struct Roll {
    pages: [Mutex<Page>; PAGES],
}

#[derive(Default)]
#[repr(align(128))]
struct Page {
    lines: Vec<Option<Arc<Task>>>,
    vacant: Vec<u32>,
}

impl Entry {
    fn new(page: usize, line: usize) -> Self {
        let entry = u32::try_from(line * PAGES + page + 1).ok().and_then(NonZeroU32::new);
        Self(entry.unwrap_or_else(|| report::fatal(format_args!("too many waiting tasks"))))
    }

    fn page_and_line(self) -> (usize, usize) {
        let index = self.0.get() as usize - 1;
        (index % PAGES, index / PAGES)
    }
}

impl Roll {
    pub fn enter(&self, task: Arc<Task>) -> Entry {
        static THREADS: AtomicUsize = AtomicUsize::new(0);
        thread_local!(static OWN_PAGE: usize = THREADS.fetch_add(1, Ordering::Relaxed) % PAGES);
        let own_page = OWN_PAGE.with(|page| *page);
        let page = &mut *lock(&self.pages[own_page]);
        let line = page.vacant.pop().map_or(page.lines.len(), |line| line as usize);
        match page.lines.get_mut(line) {
            Some(vacancy) => *vacancy = Some(task),
            None => page.lines.push(Some(task)),
        }
        Entry::new(own_page, line)
    }

    pub fn strike(&self, entry: Entry) {
        let (page, line) = entry.page_and_line();
        let page = &mut *lock(&self.pages[page]);
        page.lines[line] = None;
        page.vacant.push(line as u32);
    }

    pub fn get(&self, entry: Entry) -> Option<Arc<Task>> {
        let (page, line) = entry.page_and_line();
        lock(&self.pages[page]).lines[line].clone()
    }

    #[cold]
    pub fn count(&self) -> usize {
        self.pages.iter().map(lock).map(|page| page.lines.len() - page.vacant.len()).sum()
    }

    pub fn tasks(&self) -> Vec<Arc<Task>> {
        let copy = |page| lock::<Page>(page).lines.clone();
        self.pages.iter().flat_map(copy).flatten().collect()
    }
}
