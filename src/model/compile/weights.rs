//! Reads a checkpoint's tensors a row at a time, as the whole can be a gigabyte.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};

use crate::error::{Error, Result};
use crate::model::files::{self, CHECKPOINT};

/// What a model with a head on top puts before the names of its body.
const PREFIXES: [&str; 4] = ["", "bert.", "roberta.", "model."];

pub struct Weights<'a> {
    path: &'a Path,
    index: Metadata,
    start: u64,
}

/// A tensor of one or two dimensions.
#[derive(Default)]
pub struct Matrix {
    pub columns: usize,
    pub values: Vec<f32>,
}

impl Matrix {
    pub fn rows(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.columns)
    }

    /// Cut into `N` of equal height.
    pub fn parts<const N: usize>(&self) -> [Self; N] {
        let length = self.values.len() / N;
        std::array::from_fn(|part| Self {
            columns: self.columns,
            values: self.values[part * length..][..length].into(),
        })
    }
}

impl<'a> Weights<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        let (mut file, mut length) = (File::open(path).map_err(files::unreadable(path))?, [0; 8]);
        file.read_exact(&mut length).map_err(|error| files::damaged(path, error))?;
        let length = u64::from_le_bytes(length);
        let index = serde_json::from_reader(BufReader::new(file.take(length)));
        Ok(Self { path, index: index.map_err(|error| files::damaged(path, error))?, start: length.saturating_add(8) })
    }

    fn find(&self, name: &str) -> Option<&TensorInfo> {
        PREFIXES.iter().find_map(|prefix| self.index.info(&format!("{prefix}{name}")))
    }

    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    pub fn each_row(&self, name: &str, mut take: impl FnMut(&[f32])) -> Result<()> {
        let unusable = || Error::invalid(format!("{CHECKPOINT} has no usable {name}; choose another embedding.model"));
        let tensor = self.find(name).ok_or_else(unusable)?;
        let (width, decode): (usize, fn(&[u8]) -> f32) = match tensor.dtype {
            Dtype::F32 => (4, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]])),
            Dtype::F16 => (2, |b| half::f16::from_le_bytes([b[0], b[1]]).to_f32()),
            Dtype::BF16 => (2, |b| half::bf16::from_le_bytes([b[0], b[1]]).to_f32()),
            _ => return Err(unusable()),
        };
        let (rows, columns) = match tensor.shape[..] {
            [columns] if columns > 0 => (1, columns),
            [rows, columns] if rows > 0 && columns > 0 => (rows, columns),
            _ => return Err(unusable()),
        };
        let mut read = || {
            let mut file = BufReader::with_capacity(1 << 16, File::open(self.path)?);
            file.seek(SeekFrom::Start(self.start + tensor.data_offsets.0 as u64))?;
            let mut bytes = vec![0; columns * width];
            (0..rows).try_for_each(|_| {
                file.read_exact(&mut bytes).map(|()| take(&bytes.chunks_exact(width).map(decode).collect::<Vec<_>>()))
            })
        };
        read().map_err(|error| files::damaged(self.path, error))
    }

    pub fn matrix(&self, name: &str) -> Result<Matrix> {
        let mut matrix = Matrix::default();
        self.each_row(name, |row| {
            matrix.columns = row.len();
            matrix.values.extend(row);
        })?;
        Ok(matrix)
    }
}
