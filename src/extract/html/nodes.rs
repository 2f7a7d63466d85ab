//! Ways through a parsed page.

use htmd::node::{Node, NodeType};

pub fn is_heading(node: &Node) -> bool {
    node.tag_name().is_some_and(|tag| is_listed("h1 h2 h3 h4 h5 h6", tag))
}

pub fn all_text(node: &Node) -> String {
    let mut text = String::new();
    for node in descendants(node) {
        match node.node_type() {
            NodeType::Text => text.push_str(node.text().as_deref().unwrap_or_default()),
            _ => text.extend((node.tag_name() == Some("br")).then_some('\n')),
        }
    }
    text
}

pub fn children<'a>(node: &Node<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
    std::iter::successors(node.first_child(), Node::next_sibling)
}

pub fn tagged<'a>(node: &Node<'a>, tags: &'static str) -> impl Iterator<Item = Node<'a>> + use<'a> {
    children(node).filter(move |child| child.tag_name().is_some_and(|tag| is_listed(tags, tag)))
}

pub fn count(node: &Node, attribute: &str) -> Option<usize> {
    node.attr(attribute)?.trim().parse().ok()
}

pub fn is_listed(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

/// The node and all that is in it, in the page's order.
pub fn descendants<'a>(node: &Node<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
    let mut pending = vec![node.clone()];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        pending.extend(std::iter::successors(node.last_child(), Node::prev_sibling));
        Some(node)
    })
}
