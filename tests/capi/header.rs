//! Writes `include/gault.h` with cbindgen, a section for each topic, and checks the committed one.

use crate::in_project;
use std::fs;

/// The files of `src/capi` that export something. Each uses only the types of those before it.
const SECTIONS: [&str; 38] = [
    "status",
    "values",
    "handle",
    "worlds",
    "soils",
    "terrains",
    "heights",
    "earthworks",
    "solid_defs",
    "solids",
    "beds",
    "lab",
    "shapes",
    "body_defs",
    "bodies",
    "drawing",
    "joints",
    "bonds",
    "rocks",
    "friction",
    "surfaces",
    "tracks",
    "parts",
    "engines",
    "gears",
    "clutches",
    "pumps",
    "valves",
    "actuators",
    "tools",
    "wheels",
    "hosts",
    "particles",
    "sources",
    "signals",
    "saved",
    "scenes",
    "batches",
];

const OPENING: &str = r#"/* gault: real-time deformable ground. SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * Written by `make header` from src/capi; do not edit. docs/c-api.md is the guide.
 *
 * - Units are SI, z is up, and text is UTF-8. Fields that end in _deg are in degrees.
 * - A call that fails returns an error, changes nothing, and leaves its reason in
 *   gault_last_error(). No pointer may be NULL unless its comment says so.
 * - Fill a definition with gault_*_def_default(&def, sizeof def), then change what you need.
 *   Definitions are copied, with all that they point to.
 * - `size` after a struct is its sizeof, and `item_size` is that of one item of an array. Structs
 *   may grow in later releases, and no call reads or writes past the size that you give.
 * - A call that lists things fills your array of `capacity` items and sets `count`. If they do not
 *   fit it sets only `count`, and fails. With NULL and a capacity of 0 it just counts them.
 * - What gault_*_create* and gault_*_load make is yours to destroy. It is NULL if they fail.
 */

#ifndef GAULT_H
#define GAULT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
"#;

const CLOSING: &str = "
#ifdef __cplusplus
}
#endif

#endif /* GAULT_H */
";

fn section(name: &str) -> String {
    let path = in_project(&format!("src/capi/{name}.rs"));
    let source = fs::read_to_string(&path).unwrap();
    let mut config = cbindgen::Config {
        language: cbindgen::Language::C,
        style: cbindgen::Style::Type,
        documentation_style: cbindgen::DocumentationStyle::Cxx,
        no_includes: true,
        usize_is_size_t: true,
        line_length: 100,
        ..Default::default()
    };
    // Left to itself, cbindgen drops the types that only another section uses.
    let words = source.split(|c: char| !c.is_alphanumeric() && c != '_');
    config.export.include = words.filter(|w| w.starts_with("gault_")).map(Into::into).collect();
    let mut text = Vec::new();
    let builder = cbindgen::Builder::new().with_config(config).with_src(path);
    builder.generate().unwrap().write(&mut text);
    let title = source.lines().next().unwrap().trim_start_matches("//! ").trim_end_matches('.');
    format!("\n/* {:=<94} */\n\n{}\n", format!("{title} "), str::from_utf8(&text).unwrap().trim())
}

fn generate() -> String {
    let version = format!(
        "\n#define GAULT_VERSION \"{}\"\n#define GAULT_VERSION_MAJOR {}\n\
         #define GAULT_VERSION_MINOR {}\n#define GAULT_VERSION_PATCH {}\n",
        gault::VERSION,
        env!("CARGO_PKG_VERSION_MAJOR"),
        env!("CARGO_PKG_VERSION_MINOR"),
        env!("CARGO_PKG_VERSION_PATCH"),
    );
    [OPENING, &version, &SECTIONS.map(section).concat(), CLOSING].concat()
}

#[test]
fn committed_header_is_current() {
    let (path, fresh) = (in_project("include/gault.h"), generate());
    if std::env::var_os("GAULT_WRITE_HEADER").is_some() {
        fs::write(&path, &fresh).unwrap();
    }
    let committed = fs::read_to_string(path).unwrap();
    assert!(committed.lines().eq(fresh.lines()), "include/gault.h is stale; run `make header`");
}

#[test]
fn header_declares_every_exported_function() {
    let header = generate();
    for file in fs::read_dir(in_project("src/capi")).unwrap() {
        let source = fs::read_to_string(file.unwrap().path()).unwrap();
        for rest in source.split("extern \"C\" fn ").skip(1) {
            let name = rest.split_inclusive('(').next().unwrap();
            assert!(header.contains(name), "{name}) is in no section of the header");
        }
    }
}

/// A field added where an older struct had padding would be read from that padding.
#[cfg(target_os = "linux")]
#[test]
fn no_struct_ends_in_padding_and_each_is_whole_words() {
    let mut program = String::from("#include <gault.h>\n");
    for declaration in generate().split("typedef struct {").skip(1) {
        let (fields, rest) = declaration.split_once("\n} ").unwrap();
        let name = rest.split(';').next().unwrap();
        let last = fields.rsplit([' ', '*']).next().unwrap().split(['[', ';']).next().unwrap();
        program += &format!(
            "_Static_assert(offsetof({name}, {last}) + sizeof(({name} *)0)->{last} \
             == sizeof({name}) && sizeof({name}) % 8 == 0, \"{name}\");\n"
        );
    }
    assert!(program.contains("offsetof(gault_body_def, "));
    let source = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("layout.c");
    fs::write(&source, program).unwrap();
    crate::host::run(crate::host::compiler().args(["-std=c11", "-fsyntax-only"]).arg(source));
}

#[cfg(target_os = "linux")]
#[test]
fn enums_that_are_passed_by_value_stay_wide_where_enums_are_short() {
    let program = "#include <gault.h>\n\
                   _Static_assert(sizeof(gault_status) == 4 && sizeof(gault_log_level) == 4, \"\");";
    let source = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("enums.c");
    fs::write(&source, program).unwrap();
    let flags = ["-std=c11", "-fshort-enums", "-fsyntax-only"];
    crate::host::run(crate::host::compiler().args(flags).arg(source));
}
