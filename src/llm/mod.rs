//! Chat models: one request and one completion, whatever the server's wire format.
//! Nothing here knows what a prompt says or what a tool does.

pub mod discovery;
mod message;
mod model;
mod protocol;
mod providers;
mod server;
mod thinking;
mod window;

use crate::system::{fault, http};
pub use message::{Completion, Delta, Message, Request, Tool, ToolCall, Usage, object_with};
pub use model::ChatModel;
pub use protocol::may_open_call;
pub use providers::{Listed, Pulled};
pub use server::ChatServer;
