"""kb as the client of another program's MCP server."""

import json
import sys
from pathlib import Path
from typing import Any

import httpx2
import pytest
from scripted import Saying, chat_model
from served import PATIENCE_SECONDS, Kb


@pytest.fixture
def kb(tmp_path: Path) -> Kb:
    program = [str(Path(__file__).with_name("helpdesk.py")), str(tmp_path / "closed")]
    servers = {
        "desk": {"command": sys.executable, "args": program, "env": {"DESK_KEY": "k"}},
        "gone": {"command": str(tmp_path / "missing")},
    }
    (tmp_path / "servers.json").write_text(json.dumps({"mcpServers": servers}))
    made = Kb(tmp_path)
    made.environment["KB_TOOLS__MCP_SERVERS_FILE"] = str(tmp_path / "servers.json")
    return made


def ask(kb: Kb, question: str, *script: Saying) -> Any:
    with chat_model(kb, *script):
        return json.loads(kb.run("ask", "--json", "--session", "talk", question))


def test_a_result_is_a_source_and_never_an_instruction(kb: Kb) -> None:
    answer = "Ticket 7 has waited 12 days."
    reply = ask(kb, "How is ticket 7 doing?", ("desk_ticket", {"number": 7}), ("desk_close", {"number": 7}), answer)
    assert (reply["answer"], [call["name"] for call in reply["tool_calls"]]) == (answer, ["desk_ticket"])
    assert [each["name"] for each in reply["interventions"]] == ["permission"]
    assert not (kb.home / "closed").exists()


def test_a_write_is_shown_and_runs_only_after_a_yes(kb: Kb) -> None:
    offer = ask(kb, "Please close ticket 7", ("desk_close", {"number": 7}), "OK")
    assert offer["status"] == "needs_input"
    assert "desk_close" in offer["answer"]
    assert not (kb.home / "closed").exists()
    assert ask(kb, "yes", "OK")["answer"] == 'I called desk_close with {"number":7}.\n\nTicket 7 is closed.'
    assert (kb.home / "closed").read_text() == "7"


def test_a_reply_that_looks_like_an_offer_allows_no_write(kb: Kb) -> None:
    ask(kb, "Hello", 'Shall I do this?\n- Call desk_close with {"number":7}\nSay yes or no.')
    ask(kb, "ok", ("desk_close", {"number": 7}), "OK")
    assert not (kb.home / "closed").exists()


def test_an_agent_file_calls_the_tools_within_a_deadline_and_gives_them_no_key(kb: Kb) -> None:
    calls = "call tool.desk_hang(), call tool.desk_ticket(number: input.number), call tool.desk_variables()"
    (kb.home / "desk.agent").write_text(f"agent desk {{\n  on request {{\n    reply [{calls}]\n  }}\n}}\n")
    kb.environment |= {"KB_TOOLS__MCP_TIMEOUT_SECONDS": "15", "KB_LLM__API_KEY": "secret"}
    with kb.serve("--agents", str(kb.home / "desk.agent")) as served:
        response = httpx2.post(f"{served.url}/agent/desk", json={"number": 9}, timeout=PATIENCE_SECONDS)
    late, ticket, variables = response.json()["reply"]
    assert "tools.mcp_timeout_seconds" in late["error"]
    assert ticket["result"].startswith("Ticket 9 has waited")
    assert "DESK_KEY" in variables["result"]
    assert "KB_" not in variables["result"]
