//! Opening inputs, and replacing outputs whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use same_file::Handle;
use seastack_xmss::Signer;
use tempfile::NamedTempFile;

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

    /// Fails before a long wait if [`create`](Self::create) would after it, and leaves no temporary
    /// file for an interruption to strand. A pipe can be opened only once, so it is not tried.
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
        let Sink::Temporary(temporary) = self.sink else { return Ok(()) };
        let renamed =
            temporary.as_file().sync_all().and_then(|()| Ok(temporary.persist(&self.path)?));
        renamed.map(drop).with_context(|| format!("cannot write {}", self.path.display()))
    }
}

impl Sink {
    fn create(path: &Path) -> io::Result<Self> {
        let existing = path.metadata().ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return File::options().write(true).open(path).map(Self::Direct);
        }
        // Made like any new file, since the usual temporary file is private to its owner.
        let temporary = tempfile::Builder::new()
            .prefix(".seastack-")
            .make_in(folder(path), |path| File::create_new(path))?;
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
    written.into_iter().try_for_each(Output::finish)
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
