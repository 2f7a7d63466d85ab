//! What kb knows of itself and its machine.

mod llm_config;
mod system_info;

pub use self::llm_config::LlmConfig;
pub use self::system_info::SystemInfo;
