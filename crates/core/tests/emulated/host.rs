//! Input and output. WebAssembly has none of its own, so `.ci/wasm.mjs` supplies them.

#[cfg(not(target_arch = "wasm32"))]
pub fn input() -> Vec<u8> {
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(&mut std::io::stdin(), &mut bytes).unwrap();
    bytes
}

#[cfg(not(target_arch = "wasm32"))]
pub fn print(text: &str) {
    print!("{text}");
}

#[cfg(target_arch = "wasm32")]
#[allow(unsafe_code)]
#[link(wasm_import_module = "host")]
// SAFETY: these functions take and return only numbers.
unsafe extern "C" {
    /// Negative at the end.
    safe fn read_byte() -> i32;
    safe fn write_byte(byte: u32);
}

/// Also makes panics visible.
#[cfg(target_arch = "wasm32")]
pub fn input() -> Vec<u8> {
    std::panic::set_hook(Box::new(|panic| print(&format!("{panic}\n"))));
    std::iter::from_fn(|| u8::try_from(read_byte()).ok()).collect()
}

#[cfg(target_arch = "wasm32")]
pub fn print(text: &str) {
    text.bytes().for_each(|byte| write_byte(byte.into()));
}
