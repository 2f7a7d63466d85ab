//! Raised and lowered text, which plain text keeps as Unicode's superscripts and subscripts.

use std::borrow::Cow;
use std::collections::HashMap;

use regex::Captures;

use super::static_pattern;

/// Each gives some characters, and then their forms in the same order.
const RAISED: [&str; 2] =
    ["0123456789+-−–=()abcdefghijklmnoprstuvwxyzABDE", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱ"];
const LOWERED: [&str; 2] = ["0123456789+-−–=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Script {
    Baseline,
    Raised,
    Lowered,
}

impl Script {
    /// A run with a word in it stays as it is, as the "th" of "4th" and small print do.
    pub fn applied_to(self, run: &str) -> String {
        let has_word = run.chars().zip(run.chars().skip(1)).any(|(a, b)| a.is_alphabetic() && b.is_alphabetic());
        let [plain, forms] = match self {
            Self::Raised if !has_word => RAISED,
            Self::Lowered if !has_word => LOWERED,
            _ => return run.to_owned(),
        };
        run.chars().map(|c| plain.chars().zip(forms.chars()).find(|it| it.0 == c).map_or(c, |it| it.1)).collect()
    }

    /// A tag, an entity and the address of a link are no text.
    fn applied_within(self, markup: &str) -> String {
        let piece = |it: &Captures| match (&it[0], it.get(1)) {
            ("&minus;" | "&#8722;" | "&ndash;" | "&#8211;", _) => self.applied_to("-"),
            (text, Some(_)) => self.applied_to(text),
            (other, None) => other.to_owned(),
        };
        static_pattern!(r"<[^>]*>|&#?\w+;|\]\([^)]*\)|([^<&\]]+)").replace_all(markup, piece).into_owned()
    }
}

pub fn is_raised(c: char) -> bool {
    !c.is_ascii() && RAISED[1].contains(c)
}

/// HTML or Markdown with its `<sup>` and `<sub>` elements as such characters.
pub fn from_tags(markup: &str) -> Cow<'_, str> {
    static_pattern!(r"(?i)<su([pb])(?:\s[^<>\n]*)?>([^\n]{0,400}?)</su[pb]>").replace_all(markup, |found: &Captures| {
        if found[1].eq_ignore_ascii_case("p") { Script::Raised } else { Script::Lowered }.applied_within(&found[2])
    })
}

/// The classes that a style sheet raises or lowers, as word processors and converters of books do in place of tags.
pub struct Classes(HashMap<String, Script>);

impl Classes {
    pub fn in_sheet(sheet: &str) -> Self {
        let rules = static_pattern!(r"\.([A-Za-z0-9_-]+)\s*\{[^{}]*vertical-align:\s*su(per|b)").captures_iter(sheet);
        Self(rules.map(|it| (it[1].to_owned(), if &it[2] == "b" { Script::Lowered } else { Script::Raised })).collect())
    }

    pub fn applied_to<'a>(&self, html: &'a str) -> Cow<'a, str> {
        if self.0.is_empty() {
            return html.into();
        }
        let spans = static_pattern!(r#"(<span\s[^<>]*class=["']?([^"'<>]*)[^<>]*>)([^<]+)</span>"#);
        spans.replace_all(html, |it: &Captures| match it[2].split(' ').find_map(|class| self.0.get(class)) {
            Some(script) => format!("{}{}</span>", &it[1], script.applied_within(&it[3])),
            None => it[0].to_owned(),
        })
    }
}

/// The text with a space before each exponent and each mark of a note. A unit such as m² stays one word.
pub fn set_apart(text: &str) -> Cow<'_, str> {
    if !text.contains(is_raised) {
        return text.into();
    }
    let marks = static_pattern!(&format!(r"([0-9]|\p{{Latin}}{{3}}|\p{{Han}})([{}]+)", RAISED[1]));
    marks.replace_all(text, "$1 $2")
}

/// A cell without the marks of notes that follow its figure or its words.
pub fn without_note_marks(cell: &str) -> Cow<'_, str> {
    if !(cell.contains(is_raised) || cell.contains("[^")) || power_of_ten(cell).is_some() {
        return cell.into();
    }
    let marks = static_pattern!(&format!(
        r"([0-9%)€$£]|[A-Za-z]{{3}}|\p{{Han}}) ?(?:[{0}]+(?:, ?[{0}]+)*|\[\^\w+\])",
        RAISED[1]
    ));
    marks.replace_all(cell, "$1")
}

/// The value of a cell such as `10⁴` or `2.5 × 10⁻³`.
pub fn power_of_ten(cell: &str) -> Option<f64> {
    let form = static_pattern!(r"^(?:([-−]?[0-9]+(?:[.,][0-9]+)?) ?[×xX·⋅*] ?)?10([⁺⁻]?[⁰¹²³⁴-⁹]{1,3})$");
    let found = form.captures(cell.trim())?;
    let plain = |c: char| RAISED[1].chars().zip(RAISED[0].chars()).find(|it| it.0 == c).map_or(c, |it| it.1);
    let factor = found.get(1).map_or("1", |it| it.as_str()).replace(',', ".").replace('−', "-");
    format!("{factor}e{}", String::from_iter(found[2].chars().map(plain)))
        .parse()
        .ok()
        .filter(|it: &f64| it.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_power_has_its_value_and_a_note_is_dropped() {
        assert_eq!(["10⁴", "2.5 × 10⁻³", "110²", "$10²"].map(power_of_ten), [Some(1e4), Some(0.0025), None, None]);
        let cells = ["250¹", "1,100 ᵃ,ᵇ", "12%⁽³⁾", "40[^a]", "Lead²", "30 m²", "10⁴"];
        assert_eq!(cells.map(without_note_marks), ["250", "1,100", "12%", "40", "Lead", "30 m²", "10⁴"]);
    }
}
