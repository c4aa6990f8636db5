//! Opening inputs, and replacing outputs whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use same_file::Handle;
use seastack_xmss::Signer;
use tempfile::NamedTempFile;

use crate::interrupt;

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A second reader would find standard input empty, and complain of that.
pub fn check_stdin_once<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let count = inputs.into_iter().filter(|path| is_stdin(path)).count();
    ensure!(count <= 1, "- is given {count} times, but standard input can be read only once");
    Ok(())
}

/// What to call an input in a message.
pub fn name(path: &Path) -> String {
    if is_stdin(path) { "standard input".to_owned() } else { path.display().to_string() }
}

/// The input, and its length if that is known.
pub fn open(path: &Path) -> Result<(Box<dyn Read>, Option<u64>)> {
    if is_stdin(path) {
        return Ok((Box::new(io::stdin()), None));
    }
    let file = open_file(path)?;
    let length = file.metadata().ok().map(|metadata| metadata.len());
    Ok((Box::new(file), length))
}

pub fn open_file(path: &Path) -> Result<File> {
    ensure!(!path.is_dir(), "{} is a folder, not a file", name(path));
    File::open(path).with_context(|| name(path))
}

/// Opens a file that is about to be replaced, once no other process is doing the same.
pub fn lock(path: &Path) -> Result<File> {
    loop {
        let is_regular = !is_stdin(path) && !path.metadata().is_ok_and(|it| !it.is_file());
        ensure!(is_regular, "{} is not a file that can be changed", name(path));
        let file = open_file(path)?;
        file.lock().with_context(|| format!("cannot lock {}", name(path)))?;
        // The process that had the lock may have put a new file under the name.
        if Handle::from_file(file.try_clone()?)?
            == Handle::from_path(path).with_context(|| name(path))?
        {
            return Ok(file);
        }
    }
}

/// Names itself in its errors.
pub struct StandardOutput;

impl StandardOutput {
    fn named(cause: io::Error) -> io::Error {
        io::Error::new(cause.kind(), format!("cannot write to standard output: {cause}"))
    }
}

impl Write for StandardOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write(bytes).map_err(Self::named)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush().map_err(Self::named)
    }
}

/// A file that appears under its name only when [`Output::finish`] succeeds.
pub struct Output {
    path: PathBuf,
    sink: Sink,
}

enum Sink {
    Temporary(NamedTempFile),
    /// A pipe or device, which must not be replaced.
    Direct(File),
}

impl Output {
    /// Refuses to replace any of `inputs`, or any secret key.
    pub fn create<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<Self> {
        ensure!(!is_stdin(path), "- is not an output file; give a name");
        for input in inputs {
            ensure!(
                !is_same_file(input, path),
                "{} is also an input, and would be overwritten",
                path.display()
            );
        }
        ensure!(
            !Signer::is_key_file(path),
            "{} is a secret key, and would be overwritten",
            path.display()
        );
        // A symbolic link keeps pointing at the new file.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let sink =
            Sink::create(&target).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { path: target, sink })
    }

    /// Fails before a long wait if [`create`](Self::create) would after it. A pipe can be opened only
    /// once, so it is not tried.
    pub fn check(path: &Path, inputs: &[PathBuf]) -> Result<()> {
        if path.is_file() || path.is_dir() || !path.exists() {
            Self::create(path, inputs)?;
        }
        Ok(())
    }

    pub fn writer(&mut self) -> &mut dyn Write {
        match &mut self.sink {
            Sink::Temporary(temporary) => temporary.as_file_mut(),
            Sink::Direct(file) => file,
        }
    }

    pub fn finish(self) -> Result<()> {
        Self::finish_all(vec![self])
    }

    /// Neither a full disk nor an interruption comes between the files.
    fn finish_all(outputs: Vec<Self>) -> Result<()> {
        let failed = |path: &Path| format!("cannot write {}", path.display());
        let mut synced = Vec::new();
        for Self { path, sink } in outputs {
            if let Sink::Temporary(temporary) = sink {
                temporary.as_file().sync_all().with_context(|| failed(&path))?;
                synced.push((temporary, path));
            }
        }
        let _uninterrupted = interrupt::temporaries();
        synced.into_iter().try_for_each(|(temporary, path)| {
            temporary
                .persist(&path)
                .map(drop)
                .map_err(io::Error::from)
                .with_context(|| failed(&path))
        })
    }
}

impl Sink {
    fn create(path: &Path) -> io::Result<Self> {
        let existing = path.metadata().ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return File::options().write(true).open(path).map(Self::Direct);
        }
        let mut temporaries = interrupt::temporaries();
        // Made like any new file, since the usual temporary file is private to its owner.
        let temporary = tempfile::Builder::new()
            .prefix(".seastack-")
            .make_in(folder(path), |path| File::create_new(path))?;
        temporaries.push(temporary.path().to_owned());
        if let Some(existing) = existing {
            temporary.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Self::Temporary(temporary))
    }
}

/// No file is replaced until all are written.
pub fn write_all(outputs: &[(&Path, &[u8])], inputs: &[PathBuf]) -> Result<()> {
    let mut written = Vec::new();
    for &(path, contents) in outputs {
        let mut file = Output::create(path, inputs)?;
        file.writer()
            .write_all(contents)
            .with_context(|| format!("cannot write {}", path.display()))?;
        written.push(file);
    }
    Output::finish_all(written)
}

/// For a short file that must replace none.
pub fn write_new(path: &Path, text: &str) -> io::Result<()> {
    let _uninterrupted = interrupt::temporaries();
    File::create_new(path)?.write_all(text.as_bytes()).inspect_err(|_| drop(fs::remove_file(path)))
}

/// Each folder gives way to the files in it that are not hidden, in the order of their names.
pub fn expand_folders(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let start = files.len();
        for entry in fs::read_dir(path).with_context(|| name(path))? {
            let entry = entry.with_context(|| name(path))?;
            if !entry.file_name().as_encoded_bytes().starts_with(b".") {
                files.push(entry.path());
            }
        }
        ensure!(files.len() > start, "the folder {} has no files", name(path));
        files[start..].sort();
    }
    Ok(files)
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether the second output would replace the first. Neither need exist yet.
pub fn is_same_output(first: &Path, second: &Path) -> bool {
    let place = |path| (fs::canonicalize(folder(path)).ok(), Path::file_name(path));
    is_same_file(first, second) || (!first.exists() && place(first) == place(second))
}

/// Only regular files are compared: opening a pipe to identify it could block.
fn is_same_file(input: &Path, output: &Path) -> bool {
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let input = if is_stdin(input) { Handle::stdin().ok() } else { handle(input) };
    input.is_some() && input == handle(output)
}
