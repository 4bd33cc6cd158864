//! Answers the runtime's questions about the source.

use hotframe_lang::source::{Dialect, Sources};
use hotframe_lang::tree::{Program, SiteId};
use hotframe_runtime::{Position, Site, Symbols};

pub struct SourceMap {
    pub program: &'static Program,
    pub sources: &'static Sources,
}

impl SourceMap {
    fn dialect(&self) -> Option<Dialect> {
        self.sources.iter().find(|(_, file)| !file.is_library).map(|(_, file)| file.dialect)
    }
}

impl Symbols for SourceMap {
    fn positions(&self, site: Site) -> Vec<Position> {
        let visible = self.program.inlining(SiteId::from_u32(site.0)).filter_map(|site| {
            let function = site.function.as_deref()?.into();
            let at = self.sources.position(site.span);
            Some(Position { function, file: at.path.into(), line: at.line, column: at.column })
        });
        visible.collect()
    }

    fn panic_heading(&self, at: Option<&Position>, message: &str) -> String {
        match at {
            Some(Position { line, column, .. }) if self.dialect() == Some(Dialect::Beans) => {
                format!("runtime panic at {line}:{column}: {message}")
            }
            Some(at) => format!("panic at {at}: {message}"),
            None => format!("panic: {message}"),
        }
    }
}
