//! Removes unfinished files when the command is told to end.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The temporary files so far. An interruption waits for whoever holds this, and then keeps it.
pub fn temporaries() -> MutexGuard<'static, Vec<PathBuf>> {
    static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    #[cfg(unix)]
    watch();
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// SIGHUP is left alone, or `nohup` would no longer protect the command.
#[cfg(unix)]
fn watch() {
    use signal_hook::consts::{SIGINT, SIGTERM};

    static WATCHING: std::sync::Once = std::sync::Once::new();
    WATCHING.call_once(|| {
        let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else {
            return;
        };
        std::thread::spawn(move || {
            let Some(signal) = signals.forever().next() else { return };
            let paths = temporaries();
            paths.iter().for_each(|path| drop(std::fs::remove_file(path)));
            // Ending by the signal itself tells a shell to leave its loop too.
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        });
    });
}
