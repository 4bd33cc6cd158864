//! What users call the functions and sites that events refer to by number.

use hotframe_runtime::{Image, Position, Site, Symbols};
use rustc_hash::FxHashMap;

/// A task whose own function is the library's, if the user's call that started it is not known.
const ANONYMOUS_TASK: &str = "<task>";
const NOWHERE: &str = "<library>:0:0";

/// An index in [`Names::functions`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FunctionId(pub usize);

pub(crate) struct Function {
    /// No other has the same.
    pub name: String,
    pub at: String,
    /// Zero if it never has a frame.
    pub frame_bytes: u32,
    /// It can be a coroutine or a task.
    pub is_async: bool,
    /// It can be called as part of one. A plain function that is spawned is both.
    pub is_plain: bool,
}

pub struct Names {
    symbols: Box<dyn Symbols>,
    pub(crate) functions: Vec<Function>,
    by_name: FxHashMap<String, FunctionId>,
    /// With its own site, and whether it is the library's.
    routines: Vec<(FunctionId, Site, bool)>,
}

/// A name from a trace or a path may hold characters that a terminal would obey, or XML refuse.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

impl Names {
    fn new(symbols: Box<dyn Symbols>) -> Self {
        Self { symbols, functions: Vec::new(), by_name: FxHashMap::default(), routines: Vec::new() }
    }

    pub fn of_image(image: &Image, symbols: Box<dyn Symbols>) -> Self {
        let mut names = Self::new(symbols);
        for routine in image.routines {
            let name = match names.position(routine.site) {
                _ if !routine.hidden => routine.name().into(),
                Some(call) => format!("<task of {}>", call.function),
                None => ANONYMOUS_TASK.into(),
            };
            let is_shown = name != ANONYMOUS_TASK;
            let known = names.functions.len();
            let id = names.declare(&name, names.at(routine.site));
            let is_known = id.0 < known;
            names.routines.push((id, routine.site, routine.hidden));
            let function = &mut names.functions[id.0];
            function.is_plain = !routine.is_async || (function.is_plain && is_known);
            if is_shown && !routine.states.is_empty() {
                function.frame_bytes = function.frame_bytes.max(routine.frame.bytes);
                function.is_async |= routine.is_async;
            }
        }
        names
    }

    /// Each function is its own routine.
    pub(crate) fn of_trace(functions: Vec<Function>, symbols: Box<dyn Symbols>) -> Self {
        let routines = (0..functions.len()).map(|id| (FunctionId(id), Site(0), false)).collect();
        Self { functions, routines, ..Self::new(symbols) }
    }

    /// Routines of one name and position are one function, as a spawned function and the task
    /// that calls it are. A second function of the same name gains its position.
    pub(crate) fn declare(&mut self, name: &str, at: String) -> FunctionId {
        let name = match self.named(name) {
            Some(id) if self.functions[id.0].at != at => format!("{name} ({at})"),
            _ => name.into(),
        };
        *self.by_name.entry(name).or_insert_with_key(|name| {
            self.functions.push(Function {
                name: name.clone(),
                at,
                frame_bytes: 0,
                is_async: false,
                is_plain: true,
            });
            FunctionId(self.functions.len() - 1)
        })
    }

    pub(crate) fn named(&self, name: &str) -> Option<FunctionId> {
        self.by_name.get(name).copied()
    }

    pub(crate) fn function_of(&self, routine: u32) -> FunctionId {
        self.routines[routine as usize].0
    }

    pub(crate) fn name_of(&self, routine: u32) -> &str {
        &self.functions[self.function_of(routine).0].name
    }

    pub(crate) fn site_of(&self, routine: u32) -> Site {
        self.routines[routine as usize].1
    }

    pub(crate) fn is_hidden(&self, routine: u32) -> bool {
        self.routines[routine as usize].2
    }

    /// The innermost position in the user's code.
    pub(crate) fn position(&self, site: Site) -> Option<Position> {
        self.symbols.positions(site).into_iter().next()
    }

    /// A task of the library's that waits in none of the user's code waits where it was started.
    pub(crate) fn wait_site(&self, routine: u32, site: Site) -> Site {
        let is_nowhere = self.is_hidden(routine) && self.position(site).is_none();
        if is_nowhere { self.site_of(routine) } else { site }
    }

    pub(crate) fn at(&self, site: Site) -> String {
        self.position(site).map_or_else(|| NOWHERE.into(), |position| position.to_string())
    }
}
