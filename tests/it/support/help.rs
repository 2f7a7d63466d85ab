//! Every command, as the binary's own help describes it.

use super::{Kb, Output};

const SHARED_OPTIONS: &str = "Options for every command:";

pub struct Help {
    /// As in `kb config set`.
    pub command: String,
    /// Without the options of every command, but for `kb` itself.
    pub text: String,
}

/// `kb`, then each command, each followed by its own subcommands.
pub fn all() -> Vec<Help> {
    below(&Kb::new().with("COLUMNS", "100"), &[])
}

fn below(kb: &Kb, words: &[&str]) -> Vec<Help> {
    let printed = Output::of(&mut kb.command(&[words, &["-h"]].concat())).stdout;
    let parts = printed.split("\n\n").filter(|part| words.is_empty() || !part.starts_with(SHARED_OPTIONS));
    let text = parts.collect::<Vec<_>>().join("\n\n").lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
    let listed = printed.lines().skip_while(|line| *line != "Commands:").take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let mut all = vec![Help { command: [&["kb"], words].concat().join(" "), text }];
    for name in names.filter(|name| !["", "help"].contains(name)) {
        all.extend(below(kb, &[words, &[name]].concat()));
    }
    all
}
