//! The self-contained pages. Their HTML, CSS and JavaScript are in `driver/pages/`.

use base64::prelude::{BASE64_STANDARD, Engine};

/// JSON, deflated and in base 64. The stages of a large program are tens of megabytes, and a page unpacks only what it shows.
#[derive(serde::Serialize)]
pub struct Packed(String);

impl Packed {
    pub fn new(data: &impl serde::Serialize) -> Self {
        let json = serde_json::to_vec(data).expect("the data has string keys");
        Self(BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&json, 3)))
    }
}

pub struct Page {
    html: &'static str,
    styles: &'static [&'static str],
    scripts: &'static [&'static str],
}

macro_rules! files {
    ($($name:literal),*) => { &[$(include_str!(concat!("../pages/", $name))),*] };
}

pub const COMPARISON: Page = Page {
    html: include_str!("../pages/compare.html"),
    styles: files!["common.css", "compare.css"],
    scripts: files!["common.js", "compare.js"],
};

pub const EXPLORER: Page = Page {
    html: include_str!("../pages/explore.html"),
    styles: files!["common.css", "explore.css"],
    scripts: files![
        "common.js",
        "highlight.js",
        "listing.js",
        "graph-layout.js",
        "graph.js",
        "costs.js",
        "views.js",
        "explore.js"
    ],
};

impl Page {
    /// The page, with the data that its script shows. No text in the data can become markup.
    pub fn with(&self, data: &impl serde::Serialize) -> String {
        // In JSON a `<` can only be inside a string, where this escape means the same.
        let data = serde_json::to_string(data).expect("the data has string keys").replace('<', "\\u003c");
        let (styles, scripts) = (self.styles.join("\n"), self.scripts.join("\n"));
        let scripts =
            format!("<script id=\"data\" type=\"application/json\">{data}</script>\n<script>\n{scripts}</script>");
        self.html.replacen("<!-- styles -->", &format!("<style>\n{styles}</style>"), 1).replacen(
            "<!-- scripts -->",
            &scripts,
            1,
        )
    }
}
