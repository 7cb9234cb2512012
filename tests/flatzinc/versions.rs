//! The versions of MiniZinc that are tested: the installed one, and the builds in `wasm/`.

use std::{fs, thread};

use serde_json::{Map, Value, json};

use crate::{FERZ, Folder, Run};

const RUNNER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/flatzinc/wasm/minizinc.js");
const FLATTEN: &str = "-c --solver solvers/ferz.msc model.mzn --fzn model.fzn --no-output-ozn";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Version {
    Installed,
    Wasm(&'static str),
}

/// Runs `check` on every version at once.
pub(crate) fn with_each_version(check: impl Fn(Version) + Sync) {
    use Version::*;
    thread::scope(|scope| {
        for version in [Installed, Wasm("2.8.7"), Wasm("2.9.7"), Wasm("2.10.0")] {
            let check = &check;
            scope.spawn(move || check(version));
        }
    });
}

/// Installs ferz in the folder's `solvers`, and gives the name and text of each file of its library.
pub(crate) fn install(folder: &Folder) -> Vec<(String, String)> {
    folder.run(FERZ, "minizinc install --dir solvers").answer();
    let files = folder.path(&library(folder)).read_dir().unwrap().map(Result::unwrap);
    let read = |file: fs::DirEntry| {
        (file.file_name().into_string().unwrap(), fs::read_to_string(file.path()).unwrap())
    };
    files.map(read).collect()
}

fn library(folder: &Folder) -> String {
    let configuration: Value = serde_json::from_str(&folder.read("solvers/ferz.msc")).unwrap();
    format!("solvers/{}", configuration["mznlib"].as_str().unwrap())
}

impl Version {
    /// Each model's FlatZinc under ferz's library.
    pub(crate) fn flatten(self, models: &[String]) -> Vec<String> {
        let folder = Folder::with(&[]);
        let installed = install(&folder);
        let Self::Wasm(version) = self else {
            let flatten = |model| {
                folder.write("model.mzn", model);
                folder.run("minizinc", FLATTEN).answer();
                folder.read("model.fzn")
            };
            return models.iter().map(flatten).collect();
        };
        let library = library(&folder);
        let mut files: Map<_, _> = installed
            .iter()
            .map(|(name, text)| (format!("{library}/{name}"), json!(text)))
            .collect();
        files.insert("solvers/ferz.msc".into(), json!(folder.read("solvers/ferz.msc")));
        let args: Vec<_> = FLATTEN.split(' ').collect();
        let request = |model| {
            files.insert("model.mzn".into(), json!(model));
            json!({"args": args, "files": files, "outputFiles": ["model.fzn"]})
        };
        let replies = ask(version, models.iter().map(request).collect());
        let flat = |(model, reply): (_, Value)| {
            assert!(reply["code"] == 0, "{version}: {model}\n{}", reply["stderr"]);
            assert!(
                !reply["stderr"].to_string().contains("-library/fzn_"),
                "{version}: {}",
                reply["stderr"]
            );
            reply["outputFiles"]["model.fzn"].as_str().unwrap().to_owned()
        };
        models.iter().zip(replies).map(flat).collect()
    }

    /// The text of each of these files in the standard library, where it has one.
    pub(crate) fn standard_files(self, names: &[&str]) -> Vec<Option<String>> {
        let paths: Vec<_> = names.iter().map(|name| format!("std/{name}")).collect();
        let Self::Wasm(version) = self else {
            let places = Folder::with(&[]).run("minizinc", "--config-dirs").answer();
            let places: Value = serde_json::from_str(&places).unwrap();
            let root = places["mznStdlibDir"].as_str().unwrap();
            return paths
                .iter()
                .map(|path| fs::read_to_string(format!("{root}/{path}")).ok())
                .collect();
        };
        let replies = ask(version, json!([{"readStdlibFiles": paths}]));
        paths.iter().map(|path| replies[0]["files"][path].as_str().map(String::from)).collect()
    }
}

fn ask(version: &str, requests: Value) -> Vec<Value> {
    let mut node = assert_cmd::Command::new("node");
    let output = node.args([RUNNER, version]).write_stdin(requests.to_string()).output().unwrap();
    serde_json::from_str(&Run::from(output).answer()).unwrap()
}
