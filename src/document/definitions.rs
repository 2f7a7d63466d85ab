//! Finds the definitions in source code, by how their first lines look and how far they are indented.
//!
//! A parser for each language would be exact, and add minutes of C to the build.

use std::sync::LazyLock;

use regex::Regex;

use super::Section;
use crate::text::pattern;

/// The kinds of definition that hold others. What is defined inside a function is part of it.
const CONTAINERS: [&str; 12] = [
    "impl",
    "trait",
    "mod",
    "class",
    "interface",
    "module",
    "namespace",
    "object",
    "struct",
    "enum",
    "extension",
    "protocol",
];
const STATEMENTS: [&str; 11] =
    ["if", "for", "while", "switch", "catch", "return", "else", "new", "match", "await", "throw"];
const LONGEST_LINE: usize = 300;
/// Stored JSON has a limit on its depth.
const DEEPEST: usize = 32;

static FORMS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    let modifiers = r"^(?:(?:pub(?:\([\w ]+\))?|export|default|public|private|protected|internal|static|abstract|final|async|unsafe|open|override|sealed|data|local|typedef|const|extern(?: .C.)?) )*";
    let kinds = "fn|def|defp|func|fun|function|sub|class|struct|enum|union|trait|interface|type|record|object|protocol|extension|module|namespace|macro_rules!";
    [
        format!(r"{modifiers}(?<kind>{kinds}|mod)\*? (?:\([^()]*\) )?(?:self\.)?(?<name>[A-Za-z_$][\w$]*)\s*(?:[(<\[{{:=]|struct|interface|extends|implements|$)|^(?:pub(?:\(\w+\))? )?(?<unit>struct) (?<bare>\w+);"),
        format!(r"{modifiers}(?<kind>impl)(?:<[^{{]*?>)? (?:[\w:]+(?:<.*>)? for )?(?<name>\w+)"),
        format!(r"{modifiers}(?<kind>const|static|let|var) (?<name>[A-Z][A-Z0-9_]+\b|[\w$]+ = (?:async )?(?:function|\(.*=>))"),
        r"^(?:(?:[\w:<>\[\],*&]+ +)*[*&]*)(?:\w+::)*(?<name>\w+)\([^;=]*(?:\)[\w ,:<>\[\]]*\{|[\w*&] \w+\))$".to_owned(),
    ]
    .map(|form| pattern(&form))
});

/// Returns each definition with its depth. It begins at the comments above it, and its title is its kind and name.
pub fn all(code: &str) -> Vec<(usize, Section)> {
    let (mut found, mut open) = (Vec::new(), Vec::<(usize, bool)>::new());
    let (mut at, mut preamble) = (0, None);
    for line in code.split_inclusive('\n') {
        let (text, start) = (line.trim(), at);
        let indent = line.len() - line.trim_start().len();
        at += line.len();
        if text.is_empty() || text.starts_with(['/', '#', '@', '*']) || text.starts_with("--") {
            preamble = (!text.is_empty()).then(|| preamble.unwrap_or(start));
            continue;
        }
        let start = preamble.take().unwrap_or(start);
        // The end of a signature that wraps, and a brace on a line of its own, close nothing.
        if !text.starts_with([')', '{']) && text != "where" {
            open.retain(|(outer, _)| *outer < indent);
        }
        let may_define = text.len() <= LONGEST_LINE && open.last().map_or(indent == 0, |(_, holds)| *holds);
        let Some((kind, name)) = may_define.then(|| defined_by(text)).flatten() else { continue };
        open.push((indent, CONTAINERS.contains(&kind) && open.len() < DEEPEST));
        // These only add to what is defined elsewhere.
        let defines = (!matches!(kind, "impl" | "extension")).then(|| name.to_owned());
        let section = Section::new(format!("{kind} {name}").trim_start().to_owned(), start..start);
        found.push((open.len(), Section { defines, ..section }));
    }
    found
}

fn defined_by(line: &str) -> Option<(&str, &str)> {
    let found = FORMS.iter().find_map(|form| form.captures(line))?;
    let part = |names: [&str; 2]| names.iter().find_map(|name| found.name(name)).map_or("", |it| it.as_str());
    let (kind, name) = (part(["kind", "unit"]), part(["name", "bare"]).split(' ').next()?);
    let is_statement =
        kind.is_empty() && [name, line.split([' ', '(']).next()?].iter().any(|word| STATEMENTS.contains(word));
    (!is_statement).then_some((kind, name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn definitions_are_found_in_common_languages_and_not_inside_functions() {
        for (code, expected) in [
            (
                "mod a;\nimpl<T> Show for Cart<T> {\n    /// Sum.\n    pub(crate) fn total(\n        &self,\n    ) {\n        fn inner() {}\n    }\n}\npub struct Unit;\n",
                "impl Cart|>fn total|struct Unit",
            ),
            (
                "class Cart(Base):\n    @cached\n    async def total(self):\n        if x(y):\n            pass\n",
                "class Cart|>def total",
            ),
            (
                "export const total = async (a) => {\n};\nclass Cart {\n  add(item) {\n    if (a) {\n    }\n  }\n}\n",
                "const total|class Cart|>add",
            ),
            ("type Cart struct {\n}\nfunc (c *Cart) Total() int {\n}\n", "type Cart|func Total"),
            ("static int *total(struct cart *c, int n)\n{\n  return sum(c);\n}\nif (a) {\n", "total"),
            ("public class Cart {\n    public List<Item> items(int n) throws Gone {\n    }\n}\n", "class Cart|>items"),
            ("type: service\nclass of the day\n", ""),
        ] {
            let titles = all(code).into_iter().map(|(depth, it)| ">".repeat(depth - 1) + &it.title);
            assert_eq!(titles.collect::<Vec<_>>().join("|"), expected);
        }
    }
}
