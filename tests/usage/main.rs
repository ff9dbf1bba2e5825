//! The command line, used as the manual describes it.

mod browser;
mod checkpoints;
mod composed;
mod docs;
mod expectations;
mod flaky;
mod fuzz;
mod general;
mod inputs;
mod layout;
mod runs;
mod starting;
mod sturdiness;
mod subjects;
mod test_runners;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

const PROGRAM: &str = env!("CARGO_BIN_EXE_rehearsal");

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The adapter of the reference, or of one of its variants.
fn reference_adapter(variant: &str) -> String {
    let adapter = fs::read_to_string(checkout().join("fixtures/subjects/reference.yaml")).unwrap();
    if variant.is_empty() {
        adapter
    } else {
        adapter.replace("-reference ", &format!("-reference --variant {variant} "))
    }
}

/// An empty folder to work in, with a cache and a TMPDIR of its own.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        ["work", "tmp"].iter().for_each(|folder| fs::create_dir(desk.0.path().join(folder)).unwrap());
        desk
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join("work").join(file)
    }

    fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), content).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn edit(&self, file: &str, from: &str, to: &str) {
        assert!(self.read(file).contains(from), "{file} has no {from}");
        self.write(file, self.read(file).replace(from, to));
    }

    fn json(&self, file: &str) -> Value {
        serde_json::from_str(&self.read(file)).unwrap()
    }

    /// Runs a line of shell with `rehearsal` on its PATH. Returns the exit code and all it printed.
    fn shell(&self, line: &str) -> (i32, String) {
        let path =
            format!("{}:{}", Path::new(PROGRAM).parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut command = Command::new("sh");
        command.args(["-c", &format!("exec 2>&1; {line}")]).current_dir(self.path("")).env("PATH", path);
        let output = command
            .env("REHEARSAL_CACHE", self.0.path().join("cache"))
            .env("TMPDIR", self.0.path().join("tmp"));
        let output = output
            .env_remove("GIT_DIR")
            .env_remove("GIT_INDEX_FILE")
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .output()
            .unwrap();
        (output.status.code().unwrap(), String::from_utf8_lossy(&output.stdout).into_owned())
    }

    #[track_caller]
    fn expect(&self, line: &str, exit: i32, words: &[&str]) -> String {
        let (code, printed) = self.shell(line);
        assert!(
            code == exit && words.iter().all(|word| printed.contains(word)),
            "`{line}` ended with {code}, where {exit} and {words:?} were due:\n{printed}"
        );
        printed
    }

    /// Runs a scenario for each row: the shared steps, then its own. A row also gives what its
    /// status and reason must start with.
    #[track_caller]
    fn verdicts(&self, command: &str, shared: &str, rows: &[(&str, &str)]) {
        let scenarios = rows
            .iter()
            .enumerate()
            .map(|(index, (steps, _))| format!("Scenario: {index}\n{shared}\n{steps}\n"));
        self.write("rows.feature", format!("Feature: Rows\n{}", scenarios.collect::<String>()));
        let (_, printed) = self.shell(&format!("{command} rows.feature --json rows.json"));
        assert!(!self.read("rows.json").is_empty(), "{printed}");
        let record = self.json("rows.json");
        assert_eq!(record["scenarios"].as_array().unwrap().len(), rows.len());
        for result in record["scenarios"].as_array().unwrap() {
            let (steps, expected) = rows[result["name"].as_str().unwrap().parse::<usize>().unwrap()];
            let why =
                result["findings"][0]["message"].as_str().or(result["reason"].as_str()).unwrap_or_default();
            let verdict = format!("{}: {why}", result["status"].as_str().unwrap());
            assert!(verdict.starts_with(expected), "{steps}\ngave {verdict}\nand not {expected}");
        }
    }
}
