//! What kb knows of itself and its machine.

mod llm_config;
mod system_info;
mod words;

pub use self::llm_config::LlmConfig;
pub use self::system_info::SystemInfo;
