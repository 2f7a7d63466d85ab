//! Chinese: what kb says in it, and the words that it listens for.

pub mod arithmetic;
pub mod figures;
pub mod measures;
mod messages;
pub mod numerals;
mod patterns;
mod phrases;
pub mod scripts;
mod tables;

use super::Words;

pub(super) const WORDS: Words = Words {
    code: "zh",
    say: messages::say,
    marks: &messages::MARKS,
    purposes: messages::PURPOSES,
    patterns: &patterns::PATTERNS,
    phrases: &phrases::PHRASES,
    tables: &tables::TABLES,
};

/// Traditional characters of the words that kb listens for, and their simplified forms.
pub const TRADITIONAL: &str =
    "點時後週號兩個鐘禮這現過幾來兒間會萬億幣於減開負換噸攝裡聖誕節勞動農曆刪銷記憶對話設別請幫嗎麼鬧’";
pub const SIMPLIFIED: &str =
    "点时后周号两个钟礼这现过几来儿间会万亿币于减开负换吨摄里圣诞节劳动农历删销记忆对话设别请帮吗么闹'";
