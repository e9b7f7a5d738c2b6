//! A disk as its sectors, which is what an image file holds.

use std::sync::Arc;

use super::folder::Folder;
use super::format::{Block, Format, SECTOR_SIZE, Sector};
use super::status::{DriveStatus, JOB_TO_DOS, NOT_READY, Trouble};
use crate::Crash;
use crate::drive::G64;

/// The error byte of a sector that reads well. Some tools write 0 instead.
const SOUND: u8 = 1;
const NOT_READY_JOB: u8 = 15;

/// Why a disk cannot be made, or does not give what was asked of it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DiskError {
    /// No kind of image has this many bytes.
    #[error(
        "it has {0} bytes, but a D64 has 174848 or 196608, a D71 349696 and a D81 819200, \
         or with error bytes one more for each sector"
    )]
    Size(usize),
    /// What is wrong with a G64.
    #[error("{0}")]
    G64(String),
    /// A folder cannot be listed.
    #[error("{0}")]
    Folder(#[from] std::io::Error),
    /// A drive would refuse, or meet a read error or a link that leads off the disk.
    #[error("the drive says `{0}`")]
    Refused(DriveStatus),
    /// A drive would never finish, as with a chain of blocks that runs in a circle.
    #[error("{0}")]
    Damaged(Crash),
    /// The file of this name was opened for writing and never closed, so its end is not known.
    #[error("the file `{0}` was never closed")]
    Unclosed(String),
}

impl From<Trouble> for DiskError {
    fn from(trouble: Trouble) -> Self {
        match trouble {
            Trouble::Status(status) => Self::Refused(status),
            Trouble::Crash(crash) => Self::Damaged(crash),
        }
    }
}

/// A floppy disk. A clone shares the sectors until one of the two is written to.
#[derive(Clone)]
pub struct Disk {
    format: Format,
    /// The sectors, and then an error byte for each if the image has those.
    image: Arc<Vec<u8>>,
    original: Arc<Vec<u8>>,
    is_protected: bool,
    pub(super) folder: Option<Folder>,
    /// The bits that the sectors were read from, if the file is a G64.
    pub(crate) g64: Option<G64>,
}

impl Disk {
    /// Takes a D64, D71 or D81, with or without error bytes. Its length tells which it is. Also takes a G64.
    pub fn from_image(image: &[u8]) -> Result<Self, DiskError> {
        if G64::is_one(image) {
            return G64::read(image)?.into_disk().map(Self::taken_as_new);
        }
        let fits = |format: &Format| {
            [SECTOR_SIZE, SECTOR_SIZE + 1].map(|size| size * format.block_count()).contains(&image.len())
        };
        let format = Format::OF_IMAGES.into_iter().find(fits).ok_or(DiskError::Size(image.len()))?;
        Ok(Self::new(format, image.to_vec()))
    }

    pub(super) fn unformatted(format: Format) -> Self {
        Self::new(format, vec![0; format.block_count() * SECTOR_SIZE])
    }

    fn new(format: Format, image: Vec<u8>) -> Self {
        let image = Arc::new(image);
        Self { format, original: image.clone(), image, is_protected: false, folder: None, g64: None }
    }

    /// From here on, this is what the disk was made from.
    pub(super) fn taken_as_new(self) -> Self {
        Self { original: self.image.clone(), ..self }
    }

    pub(super) fn original(&self) -> Self {
        Self { image: self.original.clone(), ..self.clone() }
    }

    /// The image as it is now, in the form that it came in.
    pub fn image(&self) -> &[u8] {
        self.g64.as_ref().map_or(&self.image, G64::file)
    }

    /// Whether the image differs from the one that the disk was made from.
    pub fn is_changed(&self) -> bool {
        self.g64.as_ref().map_or(self.image != self.original, G64::is_changed)
    }

    /// Which kind of disk it is.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Whether a drive refuses to write to it.
    pub fn is_write_protected(&self) -> bool {
        self.is_protected
    }

    /// Covers or opens the notch that lets a drive write.
    pub fn set_write_protected(&mut self, is_protected: bool) {
        self.is_protected = is_protected;
    }

    /// The bytes of a block, if the disk has it, whatever its [`error`](Self::error).
    pub fn sector(&self, block: Block) -> Option<&Sector> {
        self.image[self.format.index(block)? * SECTOR_SIZE..].first_chunk()
    }

    /// The DOS's number for what the image says is wrong with a block: 20 to 29, or 74.
    pub fn error(&self, block: Block) -> Option<u8> {
        match self.image[self.error_byte(block)?] {
            job @ 2..=11 => Some(job + JOB_TO_DOS),
            NOT_READY_JOB => Some(NOT_READY),
            _ => None,
        }
    }

    /// Replaces a block and ends its error, even on a protected disk. Gives whether the disk has that block.
    pub fn write_sector(&mut self, block: Block, sector: &Sector) -> bool {
        let Some(index) = self.format.index(block) else { return false };
        let error_byte = self.error(block).and(self.error_byte(block));
        if let Some(folder) = &mut self.folder {
            folder.watch(block, sector);
        }
        if let Some(g64) = &mut self.g64 {
            g64.write_sector(block, sector);
        }
        let image = Arc::make_mut(&mut self.image);
        image[index * SECTOR_SIZE..][..SECTOR_SIZE].copy_from_slice(sector);
        if let Some(place) = error_byte {
            image[place] = SOUND;
        }
        true
    }

    /// Notes what is wrong with a block, as [`error`](Self::error) gives it, if the image has error bytes.
    pub(crate) fn set_error(&mut self, block: Block, error: Option<u8>) {
        let Some(place) = self.error_byte(block).filter(|_| error != self.error(block)) else { return };
        Arc::make_mut(&mut self.image)[place] = match error {
            None => SOUND,
            Some(NOT_READY) => NOT_READY_JOB,
            Some(number) => number - JOB_TO_DOS,
        };
    }

    fn error_byte(&self, block: Block) -> Option<usize> {
        let place = self.format.block_count() * SECTOR_SIZE + self.format.index(block)?;
        (place < self.image.len()).then_some(place)
    }
}
