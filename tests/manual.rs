//! Runs each example in the README and the manual that is a whole program, as `programs` would.
//! One that expects nothing, perhaps for want of a network, must still pass `check`.

mod expectations;

use std::fs;
use std::path::Path;

use expectations::Program;
use libtest_mimic::{Arguments, Trial};

/// The language of a fenced block, and its files' extension.
const DIALECTS: [(&str, &str); 2] = [("axle", "axle"), ("beans", "b")];

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = [root.into(), root.join("docs")].into_iter().flat_map(|it| it.read_dir().unwrap());
    let paths = files.map(|entry| entry.unwrap().path());
    let pages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let trials: Vec<_> = pages.flat_map(|page| examples(&page)).collect();
    assert!(!trials.is_empty());
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn examples(page: &Path) -> Vec<Trial> {
    let text = fs::read_to_string(page).unwrap();
    let (mut lines, mut trials) = (text.lines().zip(1..), Vec::new());
    while let Some((line, number)) = lines.next() {
        let Some(language) = line.strip_prefix("```") else { continue };
        let block = lines.by_ref().take_while(|&(line, _)| line != "```");
        let source: String = block.flat_map(|(line, _)| [line, "\n"]).collect();
        let dialect = DIALECTS.iter().find(|dialect| dialect.0 == language);
        if let Some(&(_, extension)) = dialect.filter(|_| source.contains("fn main(")) {
            let name = format!("{}:{number}", page.file_name().unwrap().display());
            trials.push(Trial::test(name, move || {
                let folder = tempfile::tempdir()?;
                let path = folder.path().join("main").with_extension(extension);
                let mut texts = ["", "// accept:\n"].into_iter().map(|more| source.clone() + more);
                let program = texts.find_map(|text| {
                    fs::write(&path, text).unwrap();
                    Program::read(path.clone())
                });
                program.expect("the second text expects something").test()
            }));
        }
    }
    trials
}
