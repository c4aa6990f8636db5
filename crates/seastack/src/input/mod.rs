//! Matrices and lists of leaves from files.

mod binary;
mod npy;
pub(crate) mod text;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::error::{At, error, require};
use crate::matrix::{IntegerFormat, Storage, Values};
use crate::{Dimensions, ErrorKind, FieldInfo, Hash, Matrix, Progress, Result, UnchangedFile};

/// The widest row that a file may have.
const MAX_WIDTH: usize = 1 << 20;

/// Opens matrix files for a hash's field.
///
/// A name that ends in `.npy` is a NumPy array of integers; one that ends in `.bin` is canonical
/// little-endian words, row after row. Those are read as they are hashed. Any other file is text
/// with one row a line, and is held in memory. A file that [changes](UnchangedFile) before it has been
/// read is an error.
#[derive(Clone, Copy)]
pub struct MatrixReader<'a> {
    hash: Hash,
    /// Overrides the hash's field.
    pub(crate) field: Option<FieldInfo>,
    width: Option<usize>,
    default_width: Option<usize>,
    pub(crate) skip_lines: u64,
    pub(crate) progress: Progress<'a>,
}

impl<'a> MatrixReader<'a> {
    /// A reader of elements of the field that `hash` takes.
    pub fn new(hash: Hash) -> Self {
        Self {
            hash,
            field: None,
            width: None,
            default_width: None,
            skip_lines: 0,
            progress: &|_| {},
        }
    }

    /// Sets the length of a row. A `.bin` file and a one-dimensional array need it; other files
    /// must agree with it.
    #[must_use]
    pub fn width(self, width: usize) -> Self {
        Self { width: Some(width), ..self }
    }

    /// Sets the row length for files that do not record one, unless [`width`](Self::width) is set.
    /// Unlike `width`, it is not checked against other files.
    #[must_use]
    pub fn default_width(self, width: usize) -> Self {
        Self { default_width: Some(width), ..self }
    }

    /// Skips the first lines of a text file, whatever they hold. A binary file has no lines, so
    /// opening one is then an error.
    #[must_use]
    pub fn skip_lines(self, skip_lines: u64) -> Self {
        Self { skip_lines, ..self }
    }

    /// Calls `progress` with the number of further bytes of text read.
    #[must_use]
    pub fn on_progress(self, progress: &'a (dyn Fn(u64) + Sync)) -> Self {
        Self { progress, ..self }
    }

    /// Whether `path` names a file that does not say how long its rows are.
    pub fn needs_width(path: impl AsRef<Path>) -> bool {
        has_extension(path.as_ref(), "bin")
    }

    /// Whether `path` names a file that is read as text.
    pub fn is_text(path: impl AsRef<Path>) -> bool {
        !Self::needs_width(&path) && !has_extension(path.as_ref(), "npy")
    }

    /// Opens the file at `path`.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Matrix<'static>> {
        let (path, field) = (path.as_ref(), self.field()?);
        let name = path.display().to_string();
        if Self::is_text(path) {
            return self.read_text(open_text(path, &name)?, &name);
        }
        refuse_skipping(self.skip_lines, &name, "binary")?;
        let width = self.width.or(self.default_width);
        let matrix = Storage::open(path).and_then(|storage| {
            if Self::needs_width(path) {
                binary::open(storage, field, width)
            } else {
                npy::open(storage, width)
            }
        });
        self.label(matrix, &name)
    }

    /// Reads text from any source. Error messages call the source `name`.
    pub fn read_text(&self, input: impl Read, name: &str) -> Result<Matrix<'static>> {
        let field = self.field()?;
        let options = text::Options { field, max_width: MAX_WIDTH, skip_lines: self.skip_lines };
        let table = text::read(Counted(input, self.progress), &options);
        let table = table.map_err(|cause| match cause.kind() {
            ErrorKind::InvalidInput => error!(InvalidInput, "{name}, {cause}"),
            _ => cause.at(name),
        })?;
        let values = Values::in_memory(IntegerFormat::unsigned(field.element_bytes), table.values);
        let mut matrix =
            Matrix::from_values(Dimensions { height: table.height, width: table.width }, values);
        matrix.skipped = table.skipped;
        matrix.warning = table.warning.map(|warning| format!("{name}: {warning}"));
        self.label(Ok(matrix), name)
    }

    fn field(&self) -> Result<FieldInfo> {
        self.field.map_or_else(|| self.hash.field(), Ok)
    }

    /// Checks the width, and attaches the file's name to the matrix or the error.
    fn label(&self, matrix: Result<Matrix<'static>>, name: &str) -> Result<Matrix<'static>> {
        let matrix = matrix.at(name)?;
        let found = matrix.dimensions.width;
        let expected = self.width.unwrap_or(found);
        require!(
            found == expected,
            "{name}: the rows have {found} values, not the {expected} asked for"
        );
        Ok(Matrix { source: Some(name.to_owned()), ..matrix })
    }
}

pub(crate) fn open_text(path: &Path, name: &str) -> Result<UnchangedFile> {
    File::open(path).and_then(UnchangedFile::new).at(name)
}

/// Skipping lines of a file that is not text is an error: ignoring the request would keep unwanted data.
pub(crate) fn refuse_skipping(skip_lines: u64, name: &str, format: &str) -> Result<()> {
    require!(
        skip_lines == 0,
        "{name}: --skip-lines is for text with one row a line, but this file is {format}"
    );
    Ok(())
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub(crate) struct Counted<'a, R>(pub R, pub Progress<'a>);

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| self.1(count as u64))
    }
}
