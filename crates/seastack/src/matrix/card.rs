//! Matrices in GPU memory, and the description of any matrix as a GPU kernel's input.

use std::ops::Range;

use seastack_cuda::offload::{Form, Place, Raw, Source};

use super::{Dimensions, IntegerFormat, Integers, Matrix, Storage, Values, wrong_field};
use crate::cuda::{Slice, Word};
use crate::{FieldInfo, Result, U256};

pub struct OnCard<'a> {
    values: Raw<'a>,
    by_columns: bool,
}

impl<'a> Matrix<'a> {
    /// Views values on a card as rows of `width`, one after another.
    pub fn on_card<T: Word>(values: Slice<'a, T>, width: usize) -> Result<Self> {
        let on_card = OnCard { values: values.erase(), by_columns: false };
        Ok(Self::from_values(Dimensions::of_rows(values.len(), width)?, Values::Card(on_card)))
    }

    /// Views values on a card as columns of `height`, one after another.
    pub fn from_columns_on_card<T: Word>(values: Slice<'a, T>, height: usize) -> Result<Self> {
        let on_card = OnCard { values: values.erase(), by_columns: true };
        Ok(Self::from_values(Dimensions::of_columns(values.len(), height)?, Values::Card(on_card)))
    }

    /// Describes the matrix to a GPU. If a value is invalid the GPU gives up, and the CPU reports the error.
    pub(crate) fn source(&self, field: FieldInfo, level: usize) -> Source<'_> {
        let (form, place) = match &self.values {
            Values::Elements(all) if all.field_name() == field.name => {
                (Form::Stored, Place::Rows(all.stored()))
            }
            Values::Integers(integers) => {
                (Form::Canonical, integers.place(self.dimensions, field.element_bytes))
            }
            &Values::Card(OnCard { values, by_columns })
                if values.field().is_none_or(|it| it == field.name) =>
            {
                let form = if values.field().is_some() { Form::Stored } else { Form::Canonical };
                (form, Place::Card { values, by_columns })
            }
            _ => (Form::Stored, Place::Reader(Box::new(|_, _| false))),
        };
        Source { level, width: self.dimensions.width, form, place }
    }
}

impl OnCard<'_> {
    pub(super) fn download(
        &self,
        field: &str,
        width: usize,
        rows: impl Iterator<Item = usize>,
    ) -> Result<(IntegerFormat, Vec<u8>)> {
        if let Some(found) = self.values.field().filter(|&found| found != field) {
            return Err(wrong_field(found, field));
        }
        let format = IntegerFormat::unsigned(self.values.value_bytes());
        Ok((format, self.values.rows(width, self.by_columns, rows)?))
    }

    pub(super) fn pick_rows(
        &self,
        field: FieldInfo,
        width: usize,
        indices: &[usize],
    ) -> Result<Vec<Vec<U256>>> {
        let (format, bytes) = self.download(field.name, width, indices.iter().copied())?;
        let rows = bytes.chunks(width * format.size).zip(indices);
        rows.map(|(row, &index)| format.values(row, field, index, width)).collect()
    }
}

impl Integers<'_> {
    /// A card reads only unsigned little-endian integers of `size` bytes.
    fn place(&self, dimensions: Dimensions, size: usize) -> Place<'_> {
        let format = self.format;
        let is_plain = format.size == size && !format.signed && !format.big_endian;
        if let (true, Storage::Memory(bytes)) = (is_plain, &self.storage) {
            let len = dimensions.height * dimensions.width * size;
            if let Some(values) = bytes.get(self.offset as usize..).and_then(|it| it.get(..len)) {
                return if self.column_major {
                    Place::Columns(values)
                } else {
                    Place::Rows(values)
                };
            }
        }
        Place::Reader(Box::new(move |rows: Range<usize>, output: &mut [u8]| {
            let mut buffer = Vec::new();
            let Ok(input) = self.read(dimensions, rows, &mut buffer) else { return false };
            if self.storage.check_unchanged().is_err() {
                return false;
            }
            if is_plain {
                output.copy_from_slice(input);
                return true;
            }
            input.chunks_exact(format.size).zip(output.chunks_exact_mut(size)).all(|(from, to)| {
                let value = format.value(from).filter(|value| value.bits() as usize <= 8 * size);
                value.map(|value| to.copy_from_slice(&value.to_le_bytes()[..size])).is_some()
            })
        }))
    }
}
