//! Puts the viewer and the data into one page.

use crate::packing::base64;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

const MARKUP: &str = include_str!("web/page.html");
const STYLE: &str = include_str!("web/style.css");
/// They share one scope, and each uses only those before it.
const SCRIPTS: [&str; 14] = [
    include_str!("web/common.js"),
    include_str!("web/data.js"),
    include_str!("web/motion.js"),
    include_str!("web/camera.js"),
    include_str!("web/gl.js"),
    include_str!("web/colouring.js"),
    include_str!("web/ground.js"),
    include_str!("web/solids.js"),
    include_str!("web/bodies.js"),
    include_str!("web/particles.js"),
    include_str!("web/view.js"),
    include_str!("web/chart.js"),
    include_str!("web/plots.js"),
    include_str!("web/main.js"),
];

/// Users' text is only ever inside `sections`, so none of it can be taken for markup.
pub fn write(sections: &[(&str, Vec<u8>)], path: &Path) -> io::Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    write!(file, "{}", MARKUP.replace("/* style.css */", STYLE))?;
    for (name, bytes) in sections {
        writeln!(file, r#"<script type="text/plain" id="data-{name}">{}</script>"#, base64(bytes))?;
    }
    writeln!(file, "<script type=\"module\">\n{}</script>", SCRIPTS.join("\n"))?;
    file.flush()
}
