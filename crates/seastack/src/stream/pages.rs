//! A file cut into pages with a checksum each, so that a reader checks just what it reads.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::Write;

use seastack_core::{Backend, Blake3, Blake3Hasher};

use crate::Result;
use crate::error::{At, ensure};
use crate::matrix::Storage;

/// The content of every page but the last, which has from 1 byte to this many.
const CONTENT_BYTES: usize = 16 << 10;
const CHECKSUM_BYTES: usize = 32;
const PAGE_BYTES: u64 = (CONTENT_BYTES + CHECKSUM_BYTES) as u64;

/// A file of up to this many pages is cheap enough to check in full when it is opened.
const CHECKED_WHOLE: u64 = 64;

/// The reader clears its cache when it holds this many pages.
const CACHED_PAGES: usize = 256;

const CANNOT_WRITE: &str = "cannot write the tree";

/// BLAKE3 keyed with the page's number, so that swapped pages are detected.
fn checksum(number: u64, content: &[u8]) -> [u8; CHECKSUM_BYTES] {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&number.to_le_bytes());
    let mut hasher = Blake3Hasher::new(Blake3::keyed(&key), Backend::best());
    hasher.update(content);
    hasher.finish()
}

pub(super) struct PageWriter<'a> {
    output: &'a mut dyn Write,
    page: Vec<u8>,
    number: u64,
}

impl<'a> PageWriter<'a> {
    pub fn new(output: &'a mut dyn Write) -> Self {
        Self { output, page: Vec::new(), number: 0 }
    }

    pub fn write(&mut self, mut bytes: &[u8]) -> Result<()> {
        while !bytes.is_empty() {
            if self.page.len() == CONTENT_BYTES {
                self.end_page()?;
            }
            let part;
            (part, bytes) = bytes.split_at(bytes.len().min(CONTENT_BYTES - self.page.len()));
            self.page.extend_from_slice(part);
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.end_page()?;
        self.output.flush().at(CANNOT_WRITE)
    }

    fn end_page(&mut self) -> Result<()> {
        self.page.extend(checksum(self.number, &self.page));
        self.output.write_all(&self.page).at(CANNOT_WRITE)?;
        self.page.clear();
        self.number += 1;
        Ok(())
    }
}

pub(super) struct PageReader<'a> {
    storage: &'a Storage<'static>,
    cache: HashMap<u64, Vec<u8>>,
}

impl<'a> PageReader<'a> {
    pub fn new(storage: &'a Storage<'static>) -> Self {
        Self { storage, cache: HashMap::new() }
    }

    fn pages(&self) -> u64 {
        self.storage.len().div_ceil(PAGE_BYTES)
    }

    /// The length of the content.
    pub fn len(&self) -> u64 {
        self.storage.len().saturating_sub(self.pages() * CHECKSUM_BYTES as u64)
    }

    /// Checks all pages of a small file, and the first and last of a large one.
    pub fn check(&mut self) -> Result<()> {
        let pages = self.pages();
        let step = if pages <= CHECKED_WHOLE { 1 } else { pages - 1 };
        (0..pages).step_by(step as usize).try_for_each(|number| self.page(number).map(drop))
    }

    /// `len` bytes of the content, from `offset`.
    pub fn read(&mut self, mut offset: u64, len: u64) -> Result<Vec<u8>> {
        let end = offset.saturating_add(len);
        ensure!(end <= self.len(), DamagedTree, "the tree file is truncated");
        let mut bytes = Vec::new();
        while offset < end {
            let page = self.page(offset / CONTENT_BYTES as u64)?;
            let rest = &page[(offset % CONTENT_BYTES as u64) as usize..];
            let taken = (rest.len() as u64).min(end - offset);
            bytes.extend_from_slice(&rest[..taken as usize]);
            offset += taken;
        }
        Ok(bytes)
    }

    fn page(&mut self, number: u64) -> Result<&[u8]> {
        if self.cache.len() >= CACHED_PAGES {
            self.cache.clear();
        }
        match self.cache.entry(number) {
            Entry::Occupied(known) => Ok(known.into_mut()),
            Entry::Vacant(slot) => {
                let (start, mut buffer) = (number * PAGE_BYTES, Vec::new());
                let len = PAGE_BYTES.min(self.storage.len() - start);
                let page = self.storage.read(start, len as usize, &mut buffer)?;
                let (content, found) = page.split_at(page.len().saturating_sub(CHECKSUM_BYTES));
                ensure!(
                    found == checksum(number, content),
                    DamagedTree,
                    "the tree file is damaged or truncated: bytes {start} to {} fail their checksum; commit again to remake it",
                    start + len - 1,
                );
                // A file's page is already in the buffer.
                let len = content.len();
                let mut page =
                    if let Storage::File { .. } = self.storage { buffer } else { content.to_vec() };
                page.truncate(len);
                Ok(slot.insert(page))
            }
        }
    }
}
