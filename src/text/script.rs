//! Raised and lowered text, which plain text keeps as Unicode's superscripts and subscripts.

use std::borrow::Cow;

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
}

pub fn is_raised(c: char) -> bool {
    !c.is_ascii() && RAISED[1].contains(c)
}

/// HTML or Markdown with its `<sup>` and `<sub>` elements as such characters.
pub fn from_tags(markup: &str) -> Cow<'_, str> {
    static_pattern!(r"(?i)<su([pb])(?:\s[^<>\n]*)?>([^\n]{0,400}?)</su[pb]>").replace_all(markup, |found: &Captures| {
        let script = if found[1].eq_ignore_ascii_case("p") { Script::Raised } else { Script::Lowered };
        // A tag, an entity and the address of a link are no text.
        let pieces = static_pattern!(r"<[^>]*>|&#?\w+;|\]\([^)]*\)|([^<&\]]+)");
        let piece = |it: &Captures| match (&it[0], it.get(1)) {
            ("&minus;" | "&#8722;" | "&ndash;" | "&#8211;", _) => script.applied_to("-"),
            (text, Some(_)) => script.applied_to(text),
            (other, None) => other.to_owned(),
        };
        pieces.replace_all(&found[2], piece).into_owned()
    })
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
