//! A tape is a list of byte strings, each after its length. They are read in the order of writing.

#[cfg_attr(target_arch = "wasm32", allow(dead_code, reason = "it only replays"))]
pub fn put(tape: &mut Vec<u8>, bytes: &[u8]) {
    tape.extend(u32::try_from(bytes.len()).unwrap().to_le_bytes());
    tape.extend(bytes);
}

pub fn take<'a>(tape: &mut &'a [u8]) -> &'a [u8] {
    let (len, rest) = tape.split_first_chunk().expect("the tape ends too soon");
    let bytes;
    (bytes, *tape) = rest.split_at(u32::from_le_bytes(*len) as usize);
    bytes
}
