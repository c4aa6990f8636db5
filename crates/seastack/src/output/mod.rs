//! Writes files atomically, without overwriting valuable ones by accident.
//!
//! An [`Output`] appears whole or not at all. By default it replaces only an empty file, or an earlier
//! output of its own [`Kind`]. It never replaces an input, a secret key, or a file that it cannot
//! both read and write.
//!
//! ```
//! use std::io::Write;
//! use seastack::output::{Destination, Kind};
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("notes.txt");
//!
//! let mut output = Destination::new(&path, Kind::Starting("my-format")).open()?;
//! output.write_all(b"my-format 1\n")?;
//! output.finish()?;
//!
//! assert!(Destination::new(&path, Kind::Export).open().is_err());
//! # Ok::<(), seastack::Error>(())
//! ```

mod kind;
mod lock;
mod place;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use self::kind::START_BYTES;
pub use self::kind::{Kind, SECRET_KEY_START};
pub use self::lock::Lock;
use self::place::{Place, folder, is_file_of};
use crate::error::require;
use crate::matrix::read_up_to;
use crate::membership::SavedTree;
use crate::{Error, ErrorKind, Result};

/// Where an output goes, and what it may replace there.
#[derive(Clone, Debug)]
pub struct Destination {
    path: PathBuf,
    kind: Kind,
    force: bool,
    inputs: Vec<PathBuf>,
}

impl Destination {
    /// A destination at `path` for an output of this kind.
    pub fn new(path: impl Into<PathBuf>, kind: Kind) -> Self {
        Self { path: path.into(), kind, force: false, inputs: Vec::new() }
    }

    /// Also replaces a file of another kind, or a membership tree. Otherwise that is an error of the
    /// kind [`AlreadyExists`](io::ErrorKind::AlreadyExists).
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Names the files that the output is made from, with `-` for standard input.
    #[must_use]
    pub fn inputs(self, inputs: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { inputs: inputs.into_iter().map(Into::into).collect(), ..self }
    }

    /// The path, as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether one of the two outputs would replace the other. Neither need exist yet.
    pub fn collides_with(&self, other: &Self) -> bool {
        match (Place::of(&self.path), Place::of(&other.path)) {
            (Ok(Place::File(own)), Ok(Place::File(other))) => {
                own == other || Handle::from_path(own).is_ok_and(|own| is_file_of(&own, &other))
            }
            _ => false,
        }
    }

    /// Checks that [`open`](Self::open) would succeed, so that a program can fail before long work.
    /// A pipe can be opened only once, so it is not tried.
    pub fn check(&self) -> Result<()> {
        match self.allowed_place()? {
            Place::File(target) => temporary_beside(&target).map(drop),
            _ => Ok(()),
        }
        .map_err(|cause| self.failed(cause).into())
    }

    /// Starts the output. A file is written under a temporary name until it is
    /// [finished](Output::finish). A pipe, a device or an inherited descriptor is appended to.
    pub fn open(self) -> Result<Output> {
        let sink = match self.allowed_place()? {
            Place::File(target) => temporary_beside(&target).map(|it| Sink::Temporary(it, target)),
            Place::Standard(file) => Ok(Sink::Stream(file)),
            Place::Stream => File::options().append(true).open(&self.path).map(Sink::Stream),
        };
        Ok(Output { sink: sink.map_err(|cause| self.failed(cause))?, destination: self })
    }

    fn allowed_place(&self) -> Result<Place> {
        let name = self.path.display();
        require!(!self.path.is_dir(), "cannot write {name}: it is a folder");
        for input in &self.inputs {
            let handle = match input.as_os_str() == "-" {
                true => Handle::stdin().ok(),
                false => input.is_file().then(|| Handle::from_path(input).ok()).flatten(),
            };
            let is_input = handle.is_some_and(|input| is_file_of(&input, &self.path));
            require!(!is_input, "{name} is also an input, and would be overwritten");
        }
        let place = Place::of(&self.path).map_err(|cause| self.failed(cause))?;
        match &place {
            Place::File(target) => self.check_replaceable(target)?,
            _ if is_disk(&self.path) && !self.force => return Err(self.needs_force("a disk")),
            // A path such as `/dev/fd/3` may refer to a regular file, which is then appended to.
            _ if self.path.is_file() => self.check_is_no_key()?,
            _ => {}
        }
        Ok(place)
    }

    /// Read errors are ignored, because appending to a write-only log is fine.
    fn check_is_no_key(&self) -> Result<()> {
        let mut start = [0; SECRET_KEY_START.len()];
        let read = File::open(&self.path).and_then(|mut file| file.read_exact(&mut start));
        let is_key = read.is_ok() && start == SECRET_KEY_START.as_bytes();
        require!(!is_key, "{} is a secret key, and would be damaged", self.path.display());
        Ok(())
    }

    fn check_replaceable(&self, target: &Path) -> Result<()> {
        let name = self.path.display();
        // What cannot be read might be a secret key, so no `force` overrides these errors.
        let refused = |cause| Error::from(cause).at(format_args!("cannot replace {name}"));
        let mut file = match File::open(target) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(()),
            opened => opened.map_err(refused)?,
        };
        let start = read_up_to(START_BYTES, &mut file).map_err(refused)?;
        require!(
            !start.starts_with(SECRET_KEY_START.as_bytes()),
            "{name} is a secret key, and would be overwritten"
        );
        // Check the read-only bit ourselves: a rename ignores it, and so does `open` for the superuser.
        if file.metadata().map_err(refused)?.permissions().readonly() {
            let kind = ErrorKind::Io(io::ErrorKind::PermissionDenied);
            return Err(Error::new(kind, format_args!("cannot replace {name}: it is read-only")));
        }
        File::options().append(true).open(target).map_err(refused)?;

        if self.force || start.is_empty() || self.kind.describes(&start, file).map_err(refused)? {
            return Ok(());
        }
        let is_tree = SavedTree::is_start(&start);
        Err(self.needs_force(if is_tree { "a membership tree" } else { "another kind of file" }))
    }

    fn needs_force(&self, what: &str) -> Error {
        let (name, kind) = (self.path.display(), ErrorKind::Io(io::ErrorKind::AlreadyExists));
        Error::new(kind, format_args!("{name} exists, and is {what}"))
    }

    fn failed(&self, cause: io::Error) -> io::Error {
        io::Error::new(cause.kind(), format!("cannot write {}: {cause}", self.path.display()))
    }
}

fn temporary_beside(target: &Path) -> io::Result<NamedTempFile> {
    // Use default permissions, since an ordinary temporary file is readable only by its owner.
    let temporary = tempfile::Builder::new()
        .prefix(".seastack-")
        .make_in(folder(target), |path| File::create_new(path))?;
    if let Ok(existing) = target.metadata() {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    Ok(temporary)
}

#[cfg(unix)]
fn is_disk(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    path.metadata().is_ok_and(|found| found.file_type().is_block_device())
}

#[cfg(not(unix))]
fn is_disk(_: &Path) -> bool {
    false
}

/// An output that is being written. Its errors include its path. Dropping it discards the temporary file.
#[derive(Debug)]
pub struct Output {
    destination: Destination,
    sink: Sink,
}

#[derive(Debug)]
enum Sink {
    /// A temporary file, and the path that it will be renamed to.
    Temporary(NamedTempFile, PathBuf),
    Stream(File),
}

impl Output {
    /// The path, as it was given.
    pub fn path(&self) -> &Path {
        self.destination.path()
    }

    /// The file that a program should remove if it is interrupted.
    pub fn temporary_path(&self) -> Option<&Path> {
        if let Sink::Temporary(file, _) = &self.sink { Some(file.path()) } else { None }
    }

    /// Does the slow and fallible steps of [`finish`](Self::finish), without replacing any file. A
    /// program with several outputs should prepare them all before it finishes the first.
    pub fn prepare(&self) -> Result<()> {
        let Sink::Temporary(file, target) = &self.sink else { return Ok(()) };
        file.as_file().sync_all().map_err(|cause| self.destination.failed(cause))?;
        self.destination.check_replaceable(target)
    }

    /// Renames the temporary file into place. Fails if a file that may not be replaced has appeared there.
    pub fn finish(self) -> Result<()> {
        self.prepare()?;
        let Self { destination, sink: Sink::Temporary(file, target) } = self else { return Ok(()) };
        file.persist(&target).map_err(|cause| destination.failed(cause.error))?;
        // The file is already in place, so ignore a failure: not every system can sync a folder.
        let _ = File::open(folder(&target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let file = match &mut self.sink {
            Sink::Temporary(file, _) => file.as_file_mut(),
            Sink::Stream(file) => file,
        };
        file.write(bytes).map_err(|cause| self.destination.failed(cause))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
