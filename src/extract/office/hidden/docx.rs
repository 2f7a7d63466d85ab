//! Hidden text in Word's XML, where a run has the property `vanish` or takes it from a style.

use std::collections::HashMap;

use super::Removed;
use crate::extract::Unread;
use crate::extract::office::package::Package;
use crate::extract::office::xml::{self, Attributes, Xml};

/// Longer chains of styles are loops.
const LONGEST_CHAIN: usize = 64;

#[derive(Default)]
struct Style {
    based_on: Option<String>,
    vanishes: Option<bool>,
}

#[derive(Default)]
pub struct Styles {
    by_id: HashMap<String, Style>,
    /// Of a paragraph that names none.
    default: String,
}

/// An open element.
#[derive(Default)]
struct Element {
    name: Vec<u8>,
    /// Whether the style of its run, paragraph or table hides it.
    has_hidden_style: bool,
    /// What a run, or a paragraph's mark, says for itself.
    vanishes: Option<bool>,
    shows_something: bool,
}

/// A part of the text, without what is hidden in it.
pub fn remove(source: Vec<u8>, styles: &Styles, removed: &mut Removed) -> Result<Vec<u8>, Unread> {
    let has_hidden_styles = styles.by_id.values().any(|style| style.vanishes == Some(true));
    if !has_hidden_styles && !source.windows("vanish".len()).any(|it| it == b"vanish") {
        return Ok(source);
    }
    let mut open = Vec::new();
    xml::prune(&source, |step| styles.hides(step, &mut open, removed))
}

fn is_on(property: &Attributes) -> bool {
    !matches!(property.get("val").as_deref(), Some("0" | "false" | "off"))
}

impl Styles {
    pub fn read(&mut self, package: &mut Package, part: &str) -> Result<(), Unread> {
        // Properties from before a tracked change, or for one part of a table, are not the style's own.
        let (mut id, mut style, mut is_aside) = (String::new(), Style::default(), false);
        package.walk(part, |step| match step {
            Xml::Open(b"style", it) => {
                (id, style) = (it.get("styleId").unwrap_or_default(), Style::default());
                if it.is_true("default") && it.get("type").as_deref() == Some("paragraph") {
                    self.default = id.clone();
                }
            }
            Xml::Open(b"rPrChange" | b"tblStylePr", _) => is_aside = true,
            Xml::Close(b"rPrChange" | b"tblStylePr") => is_aside = false,
            Xml::Open(b"basedOn", it) => style.based_on = it.get("val"),
            Xml::Open(b"vanish", it) if !is_aside => style.vanishes = Some(is_on(&it)),
            Xml::Close(b"style") => self.by_id.extend([(id.clone(), std::mem::take(&mut style))]),
            _ => {}
        })
    }

    fn is_hidden(&self, id: &str) -> bool {
        let chain = std::iter::successors(self.by_id.get(id), |style| self.by_id.get(style.based_on.as_ref()?));
        chain.take(LONGEST_CHAIN).find_map(|style| style.vanishes) == Some(true)
    }

    /// Whether the element that this step closes is to be taken out.
    fn hides(&self, step: Xml, open: &mut Vec<Element>, removed: &mut Removed) -> bool {
        match step {
            Xml::Open(name, it) => {
                match (name, &mut open[..]) {
                    (b"vanish", [.., run, _]) if run.name == b"r" => run.vanishes = Some(is_on(&it)),
                    (b"vanish", [.., paragraph, _, _]) if paragraph.name == b"p" => {
                        paragraph.vanishes = Some(is_on(&it))
                    }
                    (b"rStyle" | b"pStyle" | b"tblStyle", [.., owner, _]) => {
                        owner.has_hidden_style = self.is_hidden(&it.get("val").unwrap_or_default());
                    }
                    _ => {}
                }
                let has_hidden_style = name == b"p" && self.is_hidden(&self.default);
                open.push(Element { name: name.to_vec(), has_hidden_style, ..Element::default() });
                false
            }
            Xml::Text(text) => {
                if open.last().is_some_and(|it| it.name == b"t") && !text.trim().is_empty() {
                    removed.has_text |= (0..open.len()).any(|at| open[at].name == b"r" && vanishes(&open[..=at]));
                }
                false
            }
            Xml::Close(name) => {
                let is_in_run = matches!(&open[..], [.., run, _] if run.name == b"r");
                let is_hidden = match name {
                    // A paragraph that is hidden whole takes no number in its list.
                    b"p" => vanishes(open) && open.last().is_some_and(|it| !it.shows_something),
                    // A field needs all of its marks.
                    b"rPr" | b"fldChar" | b"instrText" => false,
                    // Older versions of Word give the mark of every comment a hidden style.
                    b"commentReference" if is_in_run => open[open.len() - 2].vanishes == Some(true),
                    _ => is_in_run && vanishes(&open[..open.len() - 1]),
                };
                open.pop();
                if is_in_run && !is_hidden && name != b"rPr" {
                    open.iter_mut().for_each(|element| element.shows_something = true);
                }
                is_hidden
            }
        }
    }
}

/// Of the last of the open elements.
fn vanishes(open: &[Element]) -> bool {
    open.last().and_then(|it| it.vanishes).unwrap_or_else(|| open.iter().any(|it| it.has_hidden_style))
}
