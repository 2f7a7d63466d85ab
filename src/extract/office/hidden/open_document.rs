//! What is hidden in OpenDocument files, mostly by the style that an element names.

use std::collections::HashMap;

use super::Removed;
use crate::extract::Unread;
use crate::extract::office::package::Package;
use crate::extract::office::xml::{self, Attributes, Xml};

/// Longer chains of styles are loops.
const LONGEST_CHAIN: usize = 64;

#[derive(Default)]
pub struct Styles {
    /// By family and name.
    all: HashMap<(String, String), Style>,
    open: Option<(String, String)>,
}

#[derive(Default)]
struct Style {
    parent: Option<String>,
    is_hidden: Option<bool>,
}

impl Styles {
    /// The named styles. The others open the content, and are met on the way through it.
    pub fn of(package: &mut Package) -> Result<Self, Unread> {
        let mut styles = Self::default();
        if package.has("styles.xml") {
            package.walk("styles.xml", |step| styles.follow(&step))?;
        }
        Ok(styles)
    }

    pub fn follow(&mut self, step: &Xml) {
        match step {
            Xml::Open(b"style", it) => {
                self.open = it.get("family").zip(it.get("name"));
                let style = Style { parent: it.get("parent-style-name"), is_hidden: None };
                self.all.extend(self.open.clone().map(|key| (key, style)));
            }
            Xml::Close(b"style") => self.open = None,
            Xml::Open(name, it) if let Some(style) = self.open.as_ref().and_then(|key| self.all.get_mut(key)) => {
                let says = |attribute: &str, hiding: &str| it.get(attribute).map(|value| value == hiding);
                style.is_hidden = style.is_hidden.or(match *name {
                    b"text-properties" => says("display", "none"),
                    b"table-properties" => says("display", "false"),
                    b"drawing-page-properties" => says("visibility", "hidden"),
                    b"table-column-properties" => Some(it.is_zero("column-width")),
                    b"table-row-properties" => Some(it.is_zero("row-height") && !it.is_true("use-optimal-row-height")),
                    _ => None,
                });
            }
            _ => {}
        }
    }

    /// What the element's style says, if anything.
    pub fn hides(&self, family: &str, element: &Attributes) -> Option<bool> {
        let named = |name: String| self.all.get(&(family.to_owned(), name));
        let chain = std::iter::successors(named(element.get("style-name")?), |style| named(style.parent.clone()?));
        chain.take(LONGEST_CHAIN).find_map(|style| style.is_hidden)
    }
}

/// The content of a text or a presentation, without what is hidden. A hidden slide stays, empty, to keep its number.
pub fn remove(content: &[u8], mut styles: Styles, removed: &mut Removed) -> Result<Vec<u8>, Unread> {
    let mut open: Vec<Element> = Vec::new();
    xml::prune(content, |step| {
        styles.follow(&step);
        let outer = open.last().copied().unwrap_or_default();
        match step {
            Xml::Open(name, it) => {
                let own = match name {
                    b"p" | b"h" => styles.hides("paragraph", &it),
                    b"span" | b"a" => styles.hides("text", &it),
                    _ => None,
                };
                let is_slide = name == b"page" && styles.hides("drawing-page", &it) == Some(true);
                let is_marked = it.is_true("is-hidden") || it.get("display").as_deref() == Some("none");
                removed.slides += usize::from(is_slide);
                // This field stands anywhere in the paragraph that it hides.
                if let (b"hidden-paragraph", true, Some(at)) =
                    (name, is_marked, open.iter().rposition(|it| it.is_paragraph))
                {
                    (open[at].is_cut, removed.has_text) = (true, true);
                }
                open.push(Element {
                    is_paragraph: matches!(name, b"p" | b"h"),
                    is_cut: outer.is_cut
                        || is_marked
                        || outer.hides_text && matches!(name, b"note" | b"frame" | b"annotation"),
                    hides_text: own.unwrap_or(outer.hides_text),
                    is_in_hidden_slide: outer.is_in_hidden_slide || is_slide,
                });
                false
            }
            Xml::Text(text) => {
                let is_hidden = outer.hides_text || outer.is_cut;
                removed.has_text |= is_hidden && !outer.is_in_hidden_slide && !text.trim().is_empty();
                is_hidden
            }
            Xml::Close(_) => {
                open.pop();
                outer.is_cut || open.last().is_some_and(|parent| parent.is_in_hidden_slide)
            }
        }
    })
}

#[derive(Clone, Copy, Default)]
struct Element {
    is_paragraph: bool,
    /// Whether it goes whole.
    is_cut: bool,
    /// Whether its text goes, unless an inner style shows that again.
    hides_text: bool,
    is_in_hidden_slide: bool,
}
