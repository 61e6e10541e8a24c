use sextant_fixture::Project;
use sextant_index::MAX_FILE_BYTES;

use crate::{function, homes, paths, skipped};

#[test]
fn ordinary_ways_of_saving_give_the_same_facts() {
    let project = Project::new("");
    let clean = "# café\n\ndef total():\n    return 1\n";
    project.write("clean.py", clean);
    project.write("with space/résumé [1].py", format!("\u{feff}{}", clean.replace('\n', "\r\n")));
    project.write("-unfinished.py", clean.trim_end());
    project.write("latin.py", b"# caf\xe9\n\ndef total():\n    return 1\n");
    let lines = project.query(|snapshot| {
        let line = |file| {
            let facts = snapshot.facts(file);
            facts.lines.line_of(facts.symbols_named("total").next().unwrap().1.at)
        };
        snapshot.files_defining("total").into_iter().map(line).collect::<Vec<_>>()
    });
    assert_eq!(lines, [3; 4]);
}

#[test]
fn a_script_is_source_for_as_long_as_its_first_line_says_so() {
    let project = Project::new("");
    for (first, found) in [("#!/usr/bin/env python3", 1), ("#!/usr/bin/perl", 0), ("#!python", 1)] {
        project.write("bin/tool", format!("{first}\n{}", function("main")));
        assert_eq!(homes(&project.index, "main").len(), found, "{first}");
    }
}

#[test]
fn a_bad_file_costs_only_itself() {
    let project = Project::new("=== app.py\ndef fine(): ...\n");
    project.write(
        "wide.py",
        function("wide").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    project.write("nest.ts", "[".repeat(50_000));
    std::fs::File::create(project.path().join("huge.py"))
        .unwrap()
        .set_len(MAX_FILE_BYTES << 12)
        .unwrap();
    assert_eq!(homes(&project.index, "fine"), ["app.py"]);
    assert_eq!(
        skipped(&project.index),
        [
            "huge.py: larger than 2 MiB",
            "nest.ts: nested too deeply to parse",
            "wide.py: binary, or UTF-16 with no byte-order mark"
        ]
    );
}

#[test]
fn dependencies_and_caches_are_left_out_without_an_ignore_file() {
    let project = Project::new(
        "=== app.py\n=== node_modules/a/index.js\n=== env/pyvenv.cfg\n=== env/lib/a.py\n=== out/CACHEDIR.TAG\n\
        === conda/conda-meta/history\n=== conda/lib/os.py\n",
    );
    assert_eq!(paths(&project.index), ["app.py"]);
    assert!(project.query(|snapshot| snapshot.exists_unindexed("env/lib/a.py")));
}

#[test]
fn an_allow_list_counts_only_where_it_allows_something() {
    let project = Project::new("=== .gitignore\n*.o\n/*\n!/debian/\n=== fs/a.c\n=== fs/a.o\n");
    assert_eq!(paths(&project.index), [".gitignore", "fs/a.c"]);
    project.write("debian/rules", "");
    assert_eq!(paths(&project.index), ["debian/rules"]);
}

#[cfg(target_os = "linux")]
#[test]
fn links_devices_and_odd_names_are_never_opened() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::symlink;

    let project = Project::new("=== pkg/app.py\ndef real(): ...\n");
    std::fs::write(project.beside("secret.py"), function("real")).unwrap();
    for (name, target) in [("pkg/up", ".."), ("loop.py", "loop.py"), ("out.py", "../secret.py")] {
        symlink(target, project.path().join(name)).unwrap();
    }
    for name in ["pipe.py", ".gitignore"] {
        assert!(
            std::process::Command::new("mkfifo")
                .arg(project.path().join(name))
                .status()
                .unwrap()
                .success()
        );
    }
    std::fs::write(project.path().join(OsStr::from_bytes(b"caf\xe9.py")), function("real"))
        .unwrap();
    project.write("line\nbreak.py", function("real"));
    assert_eq!(homes(&project.index, "real"), ["line\nbreak.py", "pkg/app.py"]);
    assert_eq!(
        skipped(&project.index),
        [
            "caf\u{fffd}.py: its name is not UTF-8",
            "loop.py: a symbolic link",
            "out.py: a symbolic link",
            "pipe.py: not a regular file"
        ]
    );
}
