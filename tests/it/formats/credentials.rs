//! Files of credentials, and documents that only talk about them. No key here opens anything.

use super::{Ingested, assert_says, make};
use crate::server::served::{Served, texts};
use crate::support::Kb;

const DATA: &str = "bm90IGEga2V5LCBvbmx5IGEgbGluZSBvZiB0aGUgcmlnaHQgbGVuZ3RoIGZvciBv";
const REASON: &str = "it holds credentials";

fn key(kind: &str) -> String {
    format!("-----BEGIN {kind}PRIVATE KEY-----\n{DATA}\n-----END {kind}PRIVATE KEY-----\n")
}

fn ingested(files: &[(&str, String)]) -> Ingested {
    let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
    Ingested::on(Kb::without_models(), &files)
}

#[test]
fn a_file_of_credentials_is_skipped_with_that_reason() {
    let files = [
        ("id_ed25519", key("OPENSSH ")),
        ("server.key", format!("Bag Attributes\nsubject=C = GB, O = Alder and Birch Trading Ltd\n{}", key("RSA "))),
        ("deploy.txt", format!("deploy key\r\n{}", key("").replace('\n', "\r\n"))),
        ("alder-4f2a.json", serde_json::json!({"type": "service_account", "private_key": key("")}).to_string()),
        ("azure.json", r#"{"appId": "a-b", "displayName": "ci", "password": "Zx8Q~kk1.made-up-for-a-test", "tenant": "c-d"}"#.into()),
        ("credentials", format!("[default]\naws_access_key_id = AKIA0\naws_secret_access_key = {:.40}\n", DATA)),
        ("accessKeys.csv", format!("Access key ID,Secret access key\nAKIA0,{:.40}\n", DATA)),
        ("Chrome.csv", "name,url,username,password,note\nshop,https://shop.example,ann,tulip-42,\n".into()),
        ("words.csv", "url,username,password\nshop.example,ann,red tulip field\nbank.example,ann,20262026\n".into()),
        ("导出.csv", "网站,账号,密码\n邮箱,ann,Tulip42\n".into()),
        ("vault.json", r#"{"items": [{"name": "Shop", "type": 1, "favorite": false, "notes": null, "login": {"username": "ann", "password": "tulip-42"}}]}"#.into()),
        ("vault.xml", "<KeePassFile><Key>Password</Key><Value>tulip</Value></KeePassFile>".into()),
        ("secrets.yaml", "# Keep this file out of the repository.\ndatabase: tulip\n".into()),
        ("db.yml", "apiVersion: v1\nkind: Secret\ndata:\n  db: dHVsaXA=\n".into()),
        ("passwords.txt", "shop ann tulip42\n".into()),
    ];
    let ingested = ingested(&files);
    files.iter().for_each(|(name, _)| assert_says(ingested.reason("skipped", name), REASON));
    assert_eq!(ingested.report["added"], 0);
}

#[test]
fn a_document_about_credentials_is_read() {
    let settings: String = (0..9).map(|at| format!("option{at}: {at}\n")).collect();
    let files = [
        (
            "passwords.md",
            "# Passwords\n\nChange your password every 90 days. Never use Summer2024 or the like.\n".into(),
        ),
        ("secrets.txt", "Secrets are kept in the vault, and rotated by the platform team.\n".into()),
        ("tutorial.md", format!("# Keys\n\nA private key looks like this:\n\n```\n{}```\n", key("RSA "))),
        ("教程.md", format!("# 密钥\n\n生成的私钥文件内容如下所示。\n\n{}", key(""))),
        ("policy.yaml", "password_min_length: 12\npassword: required\ntoken: optional\n".into()),
        ("app.yaml", "username: app\npassword: ${DB_PASSWORD}\n".into()),
        ("compose.yml", format!("{settings}POSTGRES_PASSWORD: local-only\n")),
        ("en.json", r#"{"username": "Username", "password": "Password"}"#.into()),
        ("systems.csv", "System,Login,Password\nMail,staff number,14 characters\nWiki,email,none\n".into()),
        ("portals.csv", "URL,Login,Password\nhr.example,email,see the vault\nit.example,email,see the vault\n".into()),
        ("rules.txt", "Password policy\nMinimum length: 12\nExample password: Tulip&42\n".into()),
        ("wifi.csv", "Floor,Password\nLobby,welcome-2026\n".into()),
        ("login.py", "password = read_password()\ntoken = session.token\n".into()),
    ];
    let ingested = ingested(&files);
    assert_eq!(ingested.report["added"], files.len(), "{}", ingested.report);
}

#[test]
fn naming_the_file_reads_it_and_later_syncs_keep_it() {
    let Ingested { kb, .. } = ingested(&[("secrets.yaml", "database: tulip\n".into()), ("id_rsa", key("RSA "))]);
    assert_eq!(kb.run(&["ingest", "docs/secrets.yaml", "docs/id_rsa", "--json"]).json()["added"], 2);
    kb.write("docs/secrets.yaml", "database: poppy\n");
    kb.run(&["ingest", "docs"]);
    assert_says(&kb.ok(&["find", "poppy"]), "docs/secrets.yaml");
}

#[test]
fn credentials_are_skipped_in_archives_attachments_and_uploads() {
    let archive =
        make::zip(&[("notes.md", "The move is in May."), ("id_rsa", &key("")), ("secrets.yaml", "db: tulip")]);
    let only = make::zip(&[("logins.csv", "url,username,password\nshop.example,ann,tulip-42\n")]);
    let mail =
        "From: ann@a.example\nSubject: Setup\nContent-Disposition: attachment; filename=secrets.yaml\n\ndb: tulip\n";
    let files = [("backup.zip", &archive[..]), ("only.zip", &only), ("setup.eml", mail.as_bytes())];
    let ingested = Ingested::on(Kb::without_models(), &files);
    ingested.passage("The move is in May.");
    assert_says(ingested.reason("warnings", "backup.zip"), &format!("id_rsa: {REASON}"));
    assert_says(ingested.reason("warnings", "setup.eml"), &format!("secrets.yaml: {REASON}"));
    assert_says(ingested.reason("skipped", "only.zip"), &format!("logins.csv: {REASON}"));
    ingested.kb.run(&["ingest", "docs/backup.zip"]);
    ingested.lacks("tulip");

    let Served { api, .. } = &Served::start(ingested.kb);
    assert_says(&api.upload("secrets.yaml", "db: tulip").to_string(), REASON);
    assert_eq!(texts(&api.get("/v1/documents").ok()["documents"], "path"), ["docs/backup.zip", "docs/setup.eml"]);
}
