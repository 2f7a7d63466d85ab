//! Settings that say what is read of a file, and bound what that may cost.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// The largest file that is read, in megabytes.
    #[schemars(range(min = 1, max = 4000))]
    pub file_mb: u64,
    /// The most that an archive, or an Office, OpenDocument or EPUB file, may unpack to, in megabytes.
    #[schemars(range(min = 1, max = 100_000))]
    pub unpacked_mb: u64,
    /// The most memory that reading one file may take, in megabytes. Enforced on Linux.
    #[schemars(range(min = 128, max = 1_000_000))]
    pub memory_mb: u64,
    /// The longest that reading one file may take, in seconds. Embedding and OCR are not counted.
    #[schemars(range(min = 1, max = 86_400))]
    pub timeout_seconds: u64,
    /// The most pixels in one picture or scanned page, in millions.
    #[schemars(range(min = 1, max = 2000))]
    pub megapixels: u64,
    /// Whether scanned pages and pictures are read, with two models that are a download of 31 MB.
    pub ocr: bool,
    /// Whether what an author hid is read: hidden rows, columns, sheets and slides, hidden text in Word, and text in a PDF that cannot be seen.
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
