//! What is typed as an argument: numbers, nodes, digests and names.

#![no_main]

use seastack::identify::{self, Input};
use seastack::membership::NodeHash;
use seastack::{Backend, Hash, U256, audit};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(number) = text.parse::<U256>() {
        assert_eq!(
            (number.to_string().parse(), format!("{number:#x}").parse()),
            (Ok(number), Ok(number))
        );
    }
    let _ = NodeHash::new(Hash::default()).unwrap().parse(text);
    let _ = (text.parse::<Backend>(), text.parse::<audit::Mode>(), audit::element_bits(text));
    let _ = Hash::named(text);
    // Reading the digest is the subject, and the search is slow.
    if let Some(digest) = text.strip_prefix("digest ") {
        let _ = identify::explain(digest, &Input::Bytes(vec![Vec::new()]));
    }
});
