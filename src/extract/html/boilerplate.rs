//! Tells a page's navigation from its content.
//!
//! Only what is marked as navigation, or named as such and made of links, is dropped. Guessing
//! where "the article" is would lose parts of pages that are not articles.

use htmd::node::{Node, NodeType};

use super::nodes::{all_text, children, is_heading, is_listed};
use super::style;

const UNREAD_TAGS: &str = "head script style template svg canvas iframe object nav select datalist annotation rp rt";
const NAVIGATION_ROLES: &str = "navigation search menu menubar toolbar dialog";
const NAVIGATION_NAMES: &str = "nav navbar navbox navigation menu breadcrumb breadcrumbs sidebar toc pagination pager \
    header footer aside banner contentinfo skip jump share social editsection catlinks portlet";

/// Whether an element serves to move about the site or the page.
pub fn is_boilerplate(node: &Node, tag: &str) -> bool {
    let is_local_link = |node: &Node| node.attr("href").is_some_and(|href| href.starts_with('#'));
    if is_listed(UNREAD_TAGS, tag) || node.attr("role").is_some_and(|role| is_listed(NAVIGATION_ROLES, &role)) {
        return true;
    }
    match tag {
        "html" | "body" | "main" | "article" => false,
        // A button that unfolds a section is that section's title.
        "button" => node.attr("aria-expanded").is_none() && node.parent().is_none_or(|parent| !is_heading(&parent)),
        // A sortable table keeps an undisplayed sort key beside a figure, and their digits would run together.
        "span" if style::is_undisplayed(node) && node.parent().is_some_and(|it| it.tag_name() == Some("td")) => true,
        // A note's number would pass for one of kb's citations.
        "sup" => node.find(is_local_link).is_some(),
        "a" if is_local_link(node) && !all_text(node).contains(char::is_alphanumeric) => true,
        _ => {
            is_named_navigation(node, tag)
                && is_mostly_links(node)
                && node.find(|inner| matches!(inner.tag_name(), Some("h1" | "main" | "article"))).is_none()
        }
    }
}

fn is_named_navigation(node: &Node, tag: &str) -> bool {
    let in_heading = is_heading(node) || (tag == "a" && node.parent().is_some_and(|parent| is_heading(&parent)));
    let names = ["class", "id", "role"].into_iter().filter_map(|name| node.attr(name));
    let mut names = names.map(|name| name.to_lowercase()).chain([tag.to_owned()]);
    !in_heading && names.any(|name| name.split([' ', '-', '_']).any(|word| is_listed(NAVIGATION_NAMES, word)))
}

fn is_mostly_links(node: &Node) -> bool {
    let (mut linked, mut all) = (0, 0);
    let mut pending = vec![(node.clone(), false)];
    while let Some((node, in_link)) = pending.pop() {
        if node.node_type() == NodeType::Text {
            let letters = node.text().map_or(0, |text| text.chars().filter(|c| c.is_alphanumeric()).count());
            all += letters;
            linked += if in_link { letters } else { 0 };
        } else if !matches!(node.tag_name(), Some("script" | "style")) {
            // An address to write to or a number to call is content.
            let is_link =
                node.attr("href").is_some_and(|href| !href.starts_with("mailto:") && !href.starts_with("tel:"));
            pending.extend(children(&node).map(|child| (child, in_link || is_link)));
        }
    }
    linked * 2 > all
}
