//! The one document that a tool's argument names, or a question for the user.

use super::Services;
use super::words::Message;
use crate::context::Context;
use crate::search::library::Naming;
use crate::text::language::Language;
use crate::toolkit::ToolError;

const LISTED: usize = 8;

/// Returns the document's path. A name that fits no document is returned unchanged, so that the tool reports it.
pub fn named(
    services: &Services,
    context: &Context,
    language: Language,
    argument: &'static str,
    name: &str,
) -> Result<String, ToolError> {
    if name.trim().is_empty() {
        return Err(ToolError::needs(argument, language.say(Message::WhichDocument)));
    }
    let paths = services.library.called(context, name.trim(), Naming::Sure)?;
    Ok(one_of(paths, language, argument)?.unwrap_or_else(|| name.trim().to_owned()))
}

pub fn one_of(mut paths: Vec<String>, language: Language, argument: &'static str) -> Result<Option<String>, ToolError> {
    if paths.len() <= 1 {
        return Ok(paths.pop());
    }
    let more = (paths.len() > LISTED).then(|| "…".to_owned());
    let paths = &paths.into_iter().take(LISTED).chain(more).collect::<Vec<_>>().join(language.marks().comma);
    Err(ToolError::needs(argument, language.say(Message::WhichOf { paths })))
}
