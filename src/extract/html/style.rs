//! What an element's own attributes say of its looks. Style sheets are not read.

use htmd::node::Node;

use super::nodes::{all_text, descendants, is_listed};
use crate::extract::look::{Font, Look, Paint};
use crate::text::script::Script;

/// Gives an element's attribute by its name.
type Attributes<'a> = &'a dyn Fn(&str) -> Option<String>;

fn attributes(node: &Node) -> impl Fn(&str) -> Option<String> {
    |name| node.attr(name).map(|it| it.to_string())
}

/// The last value that the `style` attribute gives to a property.
fn declared(attribute: Attributes, properties: &str) -> Option<String> {
    let style = attribute("style")?.to_lowercase();
    let mut all = style.rsplit(';').filter_map(|declaration| declaration.split_once(':'));
    let (_, value) = all.find(|(name, _)| is_listed(properties, name.trim()))?;
    Some(value.replace("!important", "").trim().to_owned())
}

pub fn is_undisplayed(node: &Node) -> bool {
    declared(&attributes(node), "display").is_some_and(|value| value == "none")
}

pub fn is_struck(node: &Node) -> bool {
    let is_styled = || node.attr("style").is_some_and(|it| it.contains("line-through"));
    node.tag_name().is_some_and(|tag| is_listed("del s strike", tag) || is_styled())
}

/// Returns the formatting that changes an element's characters: its font, and whether it is raised or lowered.
pub fn look(node: &Node) -> Look {
    let Some(tag) = node.tag_name() else { return Look::default() };
    let script = match declared(&attributes(node), "vertical-align").as_deref().unwrap_or(tag) {
        "sup" | "super" => Some(Script::Raised),
        "sub" => Some(Script::Lowered),
        _ => None,
    };
    let font = declared(&attributes(node), "font-family").or_else(|| Some(node.attr("face")?.to_string()));
    Look { script, font: font.map(|name| Font::named(&name)), ..Look::default() }
}

/// Returns an element's text colour and background.
pub fn colours(attribute: Attributes) -> Look {
    let is_pictured =
        declared(attribute, "background-image text-shadow position").or(attribute("background")).is_some();
    let background = declared(attribute, "background background-color").or(attribute("bgcolor"));
    let background = background.filter(|it| it != "transparent").map(|it| Paint::parse(&it));
    let foreground = declared(attribute, "color").or(attribute("color")).map(|it| Paint::parse(&it));
    Look { foreground, ..Look::on(if is_pictured { Some(Paint::Unknown) } else { background }) }
}

/// Whether a style sheet may put a colour behind any of the page's elements.
pub fn may_paint(root: &Node) -> bool {
    descendants(root).any(|node| match node.tag_name() {
        Some("link") => node.attr("rel").is_some_and(|it| it.to_lowercase().contains("stylesheet")),
        Some("style") => ["background", "@import"].iter().any(|word| all_text(&node).contains(word)),
        Some("script") => true,
        _ => false,
    })
}

/// Whether all of an element's text has the colour of what is behind it.
pub fn is_invisible(node: &Node, may_paint: bool) -> bool {
    let (foreground, background) =
        (|it: &Node| colours(&attributes(it)).foreground, |it: &Node| colours(&attributes(it)).background);
    let Some(own) = foreground(node) else { return false };
    let around = std::iter::successors(Some(node.clone()), Node::parent).filter(|it| it.tag_name().is_some());
    let behind = if may_paint {
        background(node).or(Some(Paint::Unknown))
    } else {
        around.filter_map(|it| background(&it)).next()
    };
    let differs = |inner: Node| {
        let is_other = |paint: Paint| !paint.matches(own);
        inner.tag_name().is_some_and(|tag| {
            tag == "a" || foreground(&inner).is_some_and(is_other) || background(&inner).is_some_and(is_other)
        })
    };
    Look { foreground: Some(own), ..Look::on(behind) }.is_invisible() && !descendants(node).skip(1).any(differs)
}
