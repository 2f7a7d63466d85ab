//! What an element's own attributes say of its looks. Style sheets are not read.

use htmd::node::Node;

use super::nodes::{all_text, descendants, lists};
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
    let (_, value) = all.find(|(name, _)| lists(properties, name.trim()))?;
    Some(value.replace("!important", "").trim().to_owned())
}

pub fn is_undisplayed(node: &Node) -> bool {
    declared(&attributes(node), "display").is_some_and(|value| value == "none")
}

pub fn is_struck(node: &Node) -> bool {
    let is_styled = || node.attr("style").is_some_and(|it| it.contains("line-through"));
    node.tag_name().is_some_and(|tag| lists("del s strike", tag) || is_styled())
}

/// Only what changes its characters.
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

/// Only its ink and its ground.
pub fn colours(attribute: Attributes) -> Look {
    let is_pictured =
        declared(attribute, "background-image text-shadow position").or(attribute("background")).is_some();
    let ground = declared(attribute, "background background-color").or(attribute("bgcolor"));
    let ground = ground.filter(|it| it != "transparent").map(|it| Paint::parse(&it));
    let ink = declared(attribute, "color").or(attribute("color")).map(|it| Paint::parse(&it));
    Look { ink, ..Look::on(if is_pictured { Some(Paint::Unknown) } else { ground }) }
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
pub fn is_unseen(node: &Node, may_paint: bool) -> bool {
    let (ink, ground) = (|it: &Node| colours(&attributes(it)).ink, |it: &Node| colours(&attributes(it)).ground);
    let Some(own) = ink(node) else { return false };
    let around = std::iter::successors(Some(node.clone()), Node::parent).filter(|it| it.tag_name().is_some());
    let behind =
        if may_paint { ground(node).or(Some(Paint::Unknown)) } else { around.filter_map(|it| ground(&it)).next() };
    let differs = |inner: Node| {
        let is_other = |paint: Paint| !paint.matches(own);
        inner
            .tag_name()
            .is_some_and(|tag| tag == "a" || ink(&inner).is_some_and(is_other) || ground(&inner).is_some_and(is_other))
    };
    Look { ink: Some(own), ..Look::on(behind) }.is_unseen() && !descendants(node).skip(1).any(differs)
}
