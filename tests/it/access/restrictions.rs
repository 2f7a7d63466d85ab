//! `kb access`, and what a restriction hides.

use serde_json::{Value, json};

use super::{MERGER, finds, team, visible, with_board};
use crate::llm::scripted::{Format, MODEL, Scripted, call, text};
use crate::server::served::{Api, Served, texts};
use crate::support::Kb;
use crate::sync::with_docs;

const OPEN: [&str; 2] = ["docs/hr/leave.md", "docs/travel.md"];

#[test]
fn a_restriction_holds_at_once_and_for_what_is_added_later() {
    let (Served { kb, .. }, member, outsider) = &team();
    assert_eq!((visible(outsider), visible(member).len()), (OPEN.map(String::from).to_vec(), 3));
    kb.write("docs/board/2027/budget.md", "The wombat budget is frozen.");
    kb.write("docs/boardroom.md", "The boardroom has a projector.");
    kb.ok(&["ingest"]);
    assert_eq!([finds(outsider, "wombat"), finds(outsider, "projector"), finds(member, "wombat")], [false, true, true]);

    kb.ok(&["access", "restrict", "docs/board/2027/", "--to", "staff"]);
    assert_eq!([finds(outsider, "wombat"), finds(member, "wombat")], [false, true], "every restriction has to admit");
    assert_eq!(
        kb.ok(&["access", "list"]),
        "docs/board is kept to board (2 documents)\ndocs/board/2027 is kept to staff (1 document)\n"
    );
    assert!(kb.run(&["access", "clear", "docs/board/minutes.md"]).stderr.contains("but docs/board has"));
    kb.ok(&["access", "clear", "./docs/board"]);
    assert!(finds(outsider, "quokka") && finds(outsider, "wombat"));

    kb.ok(&["access", "restrict", kb.path("docs/travel.md").to_str().unwrap(), "--to", "board"]);
    assert!(!finds(outsider, "hotel"));
    for (path, groups) in [("docs/bord", "board"), ("docs/*.md", "board"), ("", "board"), ("docs/hr", "")] {
        assert_ne!(kb.run(&["access", "restrict", path, "--to", groups]).code, 0, "{path} {groups}");
    }
}

#[test]
fn a_folder_can_be_restricted_before_it_is_read() {
    let kb = Kb::without_models();
    kb.write("all/docs/board/minutes.md", super::MINUTES);
    kb.write("all/docs/travel.md", crate::sync::TRAVEL);
    kb.ok(&["access", "restrict", "all/docs/board", "--to", "board"]);
    kb.ok(&["ingest", kb.path("all/docs").to_str().unwrap()]);
    let served = Served::start(kb);
    let outsider = served.add_token("outsider", &[]);
    assert_eq!(visible(&outsider), ["docs/travel.md"]);
    served.kb.ok(&["ingest", "all"]);
    assert_eq!(visible(&outsider), ["all/docs/travel.md"]);
}

#[test]
fn an_outsider_gets_the_very_results_of_a_collection_that_lacks_the_document() {
    let serve = |kb: Kb| {
        kb.write("docs/quotas.md", "# Quotas\n\nEach quokko desk has a hotel quota, and the staff share it.\n");
        assert_eq!(kb.run(&["ingest", "--json"]).json()["added"], 1);
        Served::start(kb)
    };
    let with = with_board(Kb::new());
    with.write("docs/board/broken.json", "{");
    with.write("docs/board/scan.bin", [0, 1]);
    let (with, without) = (serve(with), serve(with_docs(Kb::new())));
    let seen = |served: &Served| {
        let api = served.add_token("outsider", &[]);
        let search = |(query, mode)| {
            let passages =
                api.post("/v1/search", json!({"query": query, "mode": mode, "k": 10})).ok()["passages"].take();
            passages.as_array().unwrap().iter().map(|it| json!([it["path"], it["score"]])).collect::<Value>()
        };
        // With the board's words counted, the first would not be corrected, and the second would be to one of those.
        let queries =
            [("quokka", "keyword"), ("quokke", "keyword"), ("staff hotel euros", "keyword"), (MERGER, "hybrid")];
        let (answer, list) = (api.ask("What is the price of a share?", None), api.get("/v1/documents").ok());
        let missing = api.post("/v1/search", json!({"query": "merger", "path": "docs/board"}));
        json!([
            queries.map(search),
            [&answer["answer"], &answer["confidence"], &list["total"], &list["failed"], &list["skipped"]],
            api.get("/v1/collections").ok(),
            [missing.text, api.get("/v1/documents/minutes.md").text],
        ])
    };
    assert_eq!(seen(&with), seen(&without));
}

#[test]
fn hundreds_of_hidden_documents_crowd_out_no_open_one() {
    let [with, without] = [true, false].map(|has_board| {
        let kb = Kb::without_models();
        for number in 0..300 {
            let filler = "desk ".repeat(number);
            kb.write(&format!("docs/open/{number}.txt"), format!("merger hotel {filler}"));
            // For the one word, all of these come before any open one. For the other, the two kinds take turns.
            kb.write(&format!("docs/board/{number}.txt"), format!("{}hotel {filler}", "merger ".repeat(10)));
        }
        if !has_board {
            std::fs::remove_dir_all(kb.path("docs/board")).unwrap();
        }
        kb.ok(&["ingest", "docs"]);
        kb.run(&["access", "restrict", "docs/board", "--to", "board"]);
        let served = Served::start(kb);
        let api = served.add_token("outsider", &[]);
        ["merger", "hotel"]
            .map(|query| texts(&api.post("/v1/search", json!({"query": query, "k": 50})).ok()["passages"], "path"))
    });
    assert_eq!((with[0].len(), &with), (50, &without));
}

#[test]
fn old_replies_lose_the_text_with_the_access_and_get_it_back() {
    let (Served { kb, .. }, member, _) = &team();
    for question in ["What is the hotel limit?", "Read minutes.md", MERGER] {
        member.ask(question, Some("talk"));
    }
    let rating = json!({"session": "talk", "question": MERGER, "was_right": true, "file": null, "answer": "Quokka"});
    assert_eq!(member.post("/v1/ratings", rating).status, 204);
    let shown = |api: &Api| {
        let shows = |path| api.get(path).ok().to_string().contains("Quokka");
        let is_found = api.get("/v1/conversations?search=quokka").ok()["conversations"] != json!([]);
        [shows("/v1/conversations/talk"), shows("/v1/runs"), shows("/v1/ratings"), is_found]
    };
    assert_eq!(shown(member), [true; 4]);

    kb.ok(&["access", "restrict", "docs/board", "--to", "directors"]);
    for follow_up in ["Say that again", "What did we talk about?"] {
        assert!(!member.ask(follow_up, Some("talk")).to_string().contains("Quokka"), "{follow_up}");
    }
    assert_eq!(shown(member), [false; 4]);
    assert!(
        member.get("/v1/conversations/talk").ok()["turns"][0]["answer"]["answer"].as_str().unwrap().contains("180")
    );
    kb.ok(&["access", "restrict", "docs/board", "--to", "board"]);
    assert_eq!(shown(member), [true; 4]);
}

#[test]
fn an_old_reply_loses_the_text_of_a_file_that_moves_into_a_restricted_folder() {
    let (Served { kb, .. }, _, outsider) = &team();
    outsider.ask("What is the hotel limit?", Some("talk"));
    std::fs::rename(kb.path("docs/travel.md"), kb.path("docs/board/travel.md")).unwrap();
    kb.ok(&["ingest"]);
    assert!(!outsider.get("/v1/conversations/talk").text.contains("euros"));
}

#[test]
fn a_chat_model_is_not_reminded_of_what_the_user_may_no_longer_read() {
    let model = Scripted::new(Format::Ollama, |prompt| match prompt.last() {
        last if last.contains("Quokka") => text("The merger with Quokka Holdings closes in March [1]."),
        last if last.contains(MERGER) => call("search_knowledge", json!({"query": MERGER})),
        _ => text("I do not know."),
    });
    let kb = with_board(Kb::without_models()).with("KB_LLM__PROVIDER", "ollama").with("KB_LLM__MODEL", MODEL);
    let served = Served::start(kb.with("KB_LLM__URL", &model.origin));
    let member = served.add_token("member", &["--groups", "board"]);
    let answer = member.ask(MERGER, Some("talk"));
    assert!(answer["answer"].to_string().contains("Quokka") && answer["planner"] != "builtin", "{answer}");
    served.kb.ok(&["access", "restrict", "docs/board", "--to", "directors"]);
    let before = model.prompts().len();
    member.ask("Write me a short poem about what you just told me", Some("talk"));
    let prompts: Vec<_> = model.prompts()[before..].iter().map(|prompt| json!(prompt.messages()).to_string()).collect();
    assert!(prompts.concat().contains(MERGER) && !prompts.concat().contains("Quokka"), "{prompts:?}");
}

#[test]
fn an_open_note_does_not_embed_a_restricted_one() {
    let (Served { kb, .. }, member, outsider) = &team();
    kb.write("docs/news.md", "# News\n\n![[minutes]]\n\n![[leave]]\n");
    kb.write("docs/board/pack.md", "# Pack\n\n![[minutes]]\n");
    kb.ok(&["ingest"]);
    let holding = |api: &Api, word| texts(&api.post("/v1/find", json!({"text": word})).ok()["matches"], "path");
    assert_eq!(holding(member, "quokka"), ["docs/board/minutes.md", "docs/board/pack.md"]);
    assert!(outsider.ask("Read news.md", Some("talk")).to_string().contains("five unused"));

    kb.ok(&["access", "restrict", "docs/hr", "--to", "hr"]);
    assert!(!finds(outsider, "five unused") && !outsider.get("/v1/conversations/talk").text.contains("five unused"));
    kb.ok(&["access", "clear", "docs/hr"]);
    assert_eq!(holding(outsider, "five unused"), ["docs/hr/leave.md", "docs/news.md"]);
}

#[test]
fn an_administrator_sets_access_over_http_and_all_of_it_is_logged() {
    let (served, member, outsider) = &team();
    let admin = served.add_token("ada", &["--groups", "admins"]);
    let request = json!({"path": "docs/hr", "groups": ["board"]});
    let id = texts(&admin.get("/v1/documents?path=leave.md").ok()["documents"], "id").remove(0);
    for refused in [
        member.post("/v1/restrictions", request.clone()),
        member.delete("/v1/restrictions?path=docs/board"),
        member.get("/v1/restrictions"),
        member.get(&format!("/v1/documents/{id}/readers")),
        member.get("/v1/audit"),
    ] {
        refused.assert_refused(403, "auth.admin_groups");
    }
    assert_eq!(admin.post("/v1/restrictions", request).status, 204);
    assert_eq!((visible(outsider), visible(&admin).len()), (vec!["docs/travel.md".to_owned()], 3));
    assert_eq!(admin.get(&format!("/v1/documents/{id}/readers")).ok()["tokens"], json!(["ada", "member"]));
    assert_eq!(admin.delete("/v1/restrictions?path=docs/hr").status, 204);

    member.ask(MERGER, None);
    let upload = member.upload("notes.md", "Notes.");
    assert_eq!(member.delete(&format!("/v1/documents/{}", upload["document"].as_str().unwrap())).status, 204);
    let log = admin.get("/v1/audit?limit=4").ok();
    assert_eq!(texts(&log["entries"], "action"), ["deleted", "uploaded", "cleared", "restricted"]);
    assert_eq!(texts(&log["entries"], "user"), ["member", "member", "ada", "ada"]);
    let all = served.kb.ok(&["access", "log"]);
    assert!(all.contains("local kept docs/board in default to board") && !all.contains("merger"), "{all}");
}

#[test]
fn a_token_has_groups_and_expires() {
    let kb = with_board(Kb::without_models())
        .with("KB_AUTH__WRITER_GROUPS", "editors")
        .with("KB_NOW", "2026-11-18T10:00:00Z");
    let added = kb.json(&["token", "add", "bot", "--groups", "editors, board", "--expires", "90d"]);
    assert_eq!(
        (&added["groups"], &added["expires_at"]),
        (&json!(["board", "editors"]), &json!("2027-02-16T10:00:00Z"))
    );
    for lifetime in ["90", "0d", "-1d", "soon", "99999999999y"] {
        assert_eq!(kb.run(&["token", "add", "other", &format!("--expires={lifetime}")]).code, 2, "{lifetime}");
    }
    let (served, secret) = (Served::start(kb), added["token"].as_str().unwrap());
    assert!(finds(&served.api.holding(secret), "quokka"));
    assert_eq!(served.api.holding(secret).upload("a.md", "Text.")["state"], "done");
    drop(served.process);
    let later = Served::start(served.kb.with("KB_NOW", "2027-02-16T10:00:00Z"));
    later.api.holding(secret).get("/v1/documents").assert_refused(401, "expired");
    later.api.get("/v1/documents").assert_refused(401, "needs a token");
}

#[test]
fn a_reply_that_names_a_tables_columns_goes_with_the_table() {
    let (Served { kb, .. }, member, _) = &team();
    kb.write("docs/board/fees.csv", "Town,Wombats,Fee\nHull,1,120\nHull,2,30\nLeeds,4,75\n");
    kb.ok(&["ingest"]);
    for question in ["What is the average salary in fees.csv?", "What is the total for York in fees.csv?"] {
        assert!(member.ask(question, Some("talk"))["answer"].as_str().unwrap().contains("I computed nothing"));
    }
    member.ask("Say that again", Some("talk"));
    let shown = || ["/v1/conversations/talk", "/v1/runs"].map(|path| member.get(path).text.contains("Wombats"));
    kb.ok(&["access", "restrict", "docs/board", "--to", "directors"]);
    assert_eq!(shown(), [false; 2]);
    kb.ok(&["access", "clear", "docs/board"]);
    assert_eq!(shown(), [true; 2]);
    kb.ok(&["remove", "docs/board/fees.csv"]);
    assert_eq!(shown(), [false; 2]);
}
