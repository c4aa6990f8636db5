//! Keeps the generated part of `docs/hashes.md` equal to the catalogue.

mod tables;

use std::{env, fs};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/hashes.md");
const REWRITE: &str = "SEASTACK_REWRITE_DOCS";

/// What comes before this line is written by hand.
const MARKER: &str = "<!-- The rest is generated from the catalogue by the test `docs`. -->\n";

#[test]
fn the_page_of_hashes_is_current() {
    let page = fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    let (prose, _) = page.split_once(MARKER).expect("the page has lost its marker");
    let current = format!("{prose}{MARKER}\n{}", tables::catalogue());
    if env::var_os(REWRITE).is_some_and(|value| value == "1") {
        fs::write(PAGE, current).unwrap();
    } else {
        assert!(
            page == current,
            "docs/hashes.md is stale; run `{REWRITE}=1 cargo test --workspace --test docs`"
        );
    }
}
