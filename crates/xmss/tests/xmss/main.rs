//! Keys, signatures and aggregates through the public interface.

mod aggregates;
mod keys;
mod stored;

use seastack::{ErrorKind, Result};
use seastack_xmss::hazmat::SecretKey;
use seastack_xmss::{Message, PublicKey, Signature};

fn message(first: u32) -> Message {
    Message::new([first, 2, 3, 4, 5, 6, 7, 8]).unwrap()
}

fn signatures(
    signers: impl IntoIterator<Item = u8>,
    slot: u32,
    message: &Message,
) -> Vec<(PublicKey, Signature)> {
    let sign = |signer| {
        let key = SecretKey::from_seed(&[signer; 32], 5..=9).unwrap();
        (key.public_key(), key.sign(slot, message).unwrap())
    };
    signers.into_iter().map(sign).collect()
}

#[track_caller]
fn refused<T>(result: Result<T>, kind: ErrorKind, complaint: &str) {
    let error = result.map(drop).expect_err(complaint);
    assert!(error.kind() == kind && error.to_string().contains(complaint), "{error:?}");
}
