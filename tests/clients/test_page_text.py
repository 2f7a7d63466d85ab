"""The web page shows a document's own characters, finds them, and says what is wrong."""

import html
import random
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from browsing import Visit, ask, drop, marked, open_source, search
from playwright.sync_api import expect
from served import PATIENCE_SECONDS, Kb, Served

PIECES = ["*", "**", "_", "__", "`", "\\", "\\\\", "\\_", "[1]", "[a](b)", "<b>", "<br>", "&amp;", "#", "~", "/srv/", "x", "年", " ", " "]
ANIMALS = ["badger", "falcon", "otter", "lizard", "walrus", "gibbon", "heron", "marmot", "iguana", "jackal", "lemur", "weasel"]


def test_a_quote_on_screen_has_the_documents_own_characters(visit: Visit, empty: Served) -> None:
    dice, files, said = random.Random(7), dict[str, str | bytes](), {}
    for animal, kind in zip(ANIMALS, ["txt", "html", "csv", "md"] * 3, strict=True):
        lines = [" ".join(f"go{''.join(dice.choices(PIECES, k=12))}on".split()) for _ in range(2)]
        said[animal] = ("\n" if kind in ["txt", "md"] else " ").join(lines)
        files[f"{len(files)}.{kind}"] = {
            "txt": f"Feed the {animal} with {said[animal]}",
            "html": f"<p>Feed the {animal} with {html.escape(said[animal])}",
            "csv": f"Task,Command\nFeed the {animal},{said[animal]}\n",
            "md": f"Feed the {animal} with this:\n\n    " + "\n    ".join(lines),
        }[kind]
    empty.kb.ingest(files)
    page = visit(empty)
    for animal, text in said.items():
        page.locator("#nav-chat").click()
        expect(page.locator("article")).to_have_count(0)
        ask(page, f"How do I feed the {animal}?")
        assert text in page.locator(".answer").inner_text()
        open_source(page)
        assert text.split("\n")[0] in marked(page)
        assert text in page.locator("#reader-text").inner_text()


def test_a_search_marks_its_words_says_what_is_wrong_and_outlives_a_reload(visit: Visit, empty: Served) -> None:
    empty.kb.ingest({"Re\u0301sume\u0301.md": "| Desk | Holder |\n|-|-|\n| Corner | The **night** porter |\n", "假期.md": "年假可以结转五天。"})
    page = visit(empty)
    search(page, "年假结转")
    expect(page.locator("#search-results mark")).to_have_text(["年假", "结转"])
    search(page, "porters")
    expect(page.locator("#search-results mark")).to_have_text(["porter"])
    page.get_by_text("Filters").click()
    page.get_by_label("File, folder or glob").fill("Résumé*")
    search(page, "night porter", "matches")
    page.reload()
    expect(page.locator(".excerpt")).to_have_text("Corner · The night porter")
    expect(page.locator("#search-results mark")).to_have_text(["night porter"])
    page.get_by_label("File, folder or glob").fill("nowhere")
    for words, message in [("porter", "No document is in or called “nowhere”"), ("  ", "Type some words")]:
        search(page, words)
        expect(page.locator("#search-summary")).to_contain_text(message)


def test_the_filters_pass_over_accents_and_emphasis(visit: Visit, empty: Served) -> None:
    empty.kb.ingest({"Re\u0301sume\u0301.md": "The **night** porter keeps the keys of the café.", "bins.md": "Bins go out on Tuesday."})
    page = visit(empty)
    ask(page, "Who keeps the keys?")
    for words, count in [("nobody", 0), ("the night porter", 1), ("nobody", 0), ("CAFE\u0301", 1)]:
        page.locator("#conversation-search").fill(words)
        expect(page.locator("#conversations a")).to_have_count(count)
    page.locator("#nav-documents").click()
    page.locator("#filter").fill("résumé")
    expect(page.locator("#document-list .link")).to_have_text([re.compile("sume")])


def test_the_first_screen_offers_questions_that_the_documents_answer(visit: Visit, team: Served, token: str) -> None:
    page = visit(team, token)
    expect(page.locator("#suggestions button")).to_have_count(6)
    page.locator("#suggestions button").first.click()
    expect(page.locator(".evidence")).to_have_class("evidence clear")


def test_the_first_screen_says_what_to_add_and_a_download_shows_its_size(visit: Visit, tmp_path: Path) -> None:
    seen = threading.Event()

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Length", "9000000")
            self.end_headers()
            self.wfile.write(bytes(3_000_000))
            seen.wait(PATIENCE_SECONDS)

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        kb = Kb(tmp_path)
        kb.environment |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(tmp_path / "models")}
        with kb.serve() as served:
            page = visit(served)
            expect(page.locator("#welcome-hint")).to_contain_text("handbook")
            drop(page, {"keys.md": "The porter keeps the keys."})
            expect(page.locator("#models")).to_contain_text(re.compile(r"Downloading the model \S+: 3 of \d+ MB"))
        seen.set()
        hub.shutdown()
