//! Settings for what is read from a file, and limits on the time and memory that reading may take.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// The maximum size of a file that kb reads, in megabytes.
    #[schemars(range(min = 1, max = 4000))]
    pub file_mb: u64,
    /// The maximum unpacked size of an archive, or of an Office, OpenDocument or EPUB file, in megabytes.
    #[schemars(range(min = 1, max = 100_000))]
    pub unpacked_mb: u64,
    /// The maximum memory for reading one file, in megabytes. It is enforced only on Linux.
    #[schemars(range(min = 128, max = 1_000_000))]
    pub memory_mb: u64,
    /// The time limit for reading one file, in seconds. Embedding and OCR do not count towards it.
    #[schemars(range(min = 1, max = 86_400))]
    pub timeout_seconds: u64,
    /// The maximum size of one picture or scanned page, in millions of pixels.
    #[schemars(range(min = 1, max = 2000))]
    pub megapixels: u64,
    /// Whether kb reads scanned pages and pictures with OCR. The two OCR models are a download of 31 MB.
    pub ocr: bool,
    /// Whether kb reads content that the author hid: hidden rows, columns, sheets and slides, hidden text in Word, and
    /// invisible text in a PDF.
    pub hidden_content: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            file_mb: 256,
            unpacked_mb: 1024,
            memory_mb: 2048,
            timeout_seconds: 300,
            megapixels: 100,
            ocr: true,
            hidden_content: false,
        }
    }
}
