//! Whether a noun, such as "lease" or "company", is what each of the documents is or is about.

use super::Library;
use crate::context::Context;
use crate::error::Result;
use crate::search::words;
use crate::store::selection::Name;
use crate::system::digest;
use crate::text::terms;

/// How many documents are opened to see what they call themselves.
const SAMPLED: usize = 8;

pub enum Kinship {
    /// The ids of those that are called so, or are in a folder of that name.
    Named(Vec<String>),
    /// All are called so, or most speak of "this lease" or "the Company".
    All,
    /// Most have the word.
    Common,
    None,
}

impl Library {
    pub fn kinship(&self, context: &Context, noun: &str) -> Result<Kinship> {
        let (noun, stems) = (noun.to_lowercase(), terms::of(noun));
        let is_named = |name: &&Name| {
            let (folder, file) = name.path.rsplit_once('/').unwrap_or(("", &name.path));
            let label = format!(
                "{} {}",
                file.rsplit_once('.').map_or(file, |it| it.0),
                name.title.as_deref().unwrap_or_default()
            );
            let label = label.to_lowercase().replace(['_', '-'], " ");
            // An employee handbook is no employee, and a list of plans is no plan.
            let is_own = label.split(' ').any(|word| word == noun) || (!noun.is_ascii() && label.contains(&noun));
            let is_other = words::document_noun().is_match(&label) && !words::document_noun().is_match(&noun);
            (is_own && !is_other) || folder.split('/').any(|part| terms::of(part) == stems)
        };
        let initial = noun.chars().next().map_or(0, char::len_utf8);
        let capital = noun[..initial].to_uppercase() + &noun[initial..];
        let own_names = [format!("his {noun}"), format!("his {capital}"), format!("he {capital}"), format!("本{noun}")];
        let kinship = self.collections.view(context, |view| {
            let names = view.names()?;
            let named: Vec<_> = names.iter().filter(is_named).map(|it| digest::show(it.id)).collect();
            if names.len() < 2 || stems.is_empty() {
                return Ok(Kinship::None);
            } else if named.len() > 1 {
                return Ok(if named.len() == names.len() { Kinship::All } else { Kinship::Named(named) });
            }
            let (mut sampled, mut holding, mut calling) = (0, 0, 0);
            for name in names.iter().step_by(names.len().div_ceil(SAMPLED)) {
                let held = view.document_terms(name.key)?;
                sampled += 1;
                if stems.iter().all(|stem| held.get(terms::id(stem)) > 0) {
                    let text = view.without_blocks(name.key)?.text;
                    holding += 1;
                    calling += usize::from(own_names.iter().any(|it| text.contains(it)));
                }
            }
            Ok(match [calling, holding].map(|count| 2 * count > sampled) {
                [true, _] => Kinship::All,
                [_, true] => Kinship::Common,
                _ => Kinship::None,
            })
        });
        Ok(kinship?.unwrap_or(Kinship::None))
    }
}
