//! XMSS keys and signatures. Only the stored signature may verify.

#![no_main]

use seastack_fuzz::{limit_allocations, stored, with_file};
use seastack_xmss::{PublicKey, Signature, Signed, Signer};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    limit_allocations(input);
    let honest = Signed::from_json(stored!("xmss", "published.signature")).unwrap();
    let signature = input.first_chunk().and_then(|bytes| Signature::from_bytes(bytes).ok());
    let from_bytes = signature.map(|signature| Signed { signature, ..honest.clone() });
    for it in Signed::from_json(input).into_iter().chain(from_bytes) {
        assert_eq!(it.public_key.verify(it.slot, &it.message, &it.signature).is_ok(), it == honest);
    }
    if let Ok(key) = PublicKey::from_json(input) {
        assert_eq!(PublicKey::from_bytes(&key.to_bytes()), Ok(key));
    }
    // No damage may make a key forget that it has signed.
    if let Ok(message) =
        with_file(".secret", input, |path| Signer::open(path)?.message_in(honest.slot))
    {
        assert_eq!(message, Some(honest.message));
    }
});
