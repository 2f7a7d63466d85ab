use super::{holdings, office, say, settled_in, text};

#[test]
fn undo_takes_back_all_that_the_last_message_changed() {
    let kb = settled_in();
    let before = holdings(&kb);
    for (change, undo, reply) in [
        ("Remind me at 5pm to go home", "Undo", "Removed reminder #3"),
        ("Cancel the rent reminder", "undo that", "Restored reminder #1"),
        ("取消所有提醒", "撤销", "已恢复提醒 #2"),
        ("I live in Oslo", "Take that back", "home city is Bristol again"),
        ("Call me Jo", "undo", "name is no longer stored"),
        ("Clear my preferences", "Please undo", "Bristol"),
    ] {
        say(&kb, "a", change);
        assert_ne!(holdings(&kb), before, "{change}");
        let undone = kb.ok(&["ask", undo]);
        assert!(undone.contains(reply), "{change}: {undone}");
        assert_eq!(holdings(&kb), before, "{change}");
    }
    assert_eq!(say(&kb, "a", "Undo")["status"], "not_found");

    say(&kb, "a", "Remind me at 5pm to go home");
    let before = holdings(&kb);
    assert!(text(&say(&kb, "a", "Make it 6pm")).contains("18:00"));
    say(&kb, "a", "Undo");
    assert_eq!(holdings(&kb), before);
    kb.ok(&["reminders", "cancel", "1"]);
    say(&kb, "a", "Undo");
    assert_eq!(holdings(&kb), before);
}

#[test]
fn forgetting_everything_is_final() {
    let kb = office();
    say(&kb, "a", "I live in Bristol");
    say(&kb, "a", "Forget everything");
    say(&kb, "a", "yes");
    assert_eq!(say(&kb, "a", "Undo")["status"], "not_found");
}
