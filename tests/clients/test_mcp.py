"""MCP through the official client: on stdio and over HTTP, in the current revision and with the older handshake."""

import json
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import httpx2
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from served import BINARY, CORPUS, FACT, PATIENCE_SECONDS, QUESTION, Kb, Served

pytestmark = pytest.mark.anyio

READ_ONLY_TOOLS = {
    "ask_each_document",
    "calculate",
    "compare_documents",
    "describe_tables",
    "file_read",
    "find_text",
    "get_current_time",
    "list_collections",
    "list_documents",
    "list_reminders",
    "llm_config",
    "outline_document",
    "query_sql",
    "query_table",
    "search_knowledge",
    "system_info",
}


@asynccontextmanager
async def over_http(served: Served, token: str, mode: str = "auto") -> AsyncIterator[Client]:
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=PATIENCE_SECONDS) as http,
        Client(streamable_http_client(f"{served.url}/mcp", http_client=http), mode=mode) as client,
    ):
        yield client


async def call(client: Client, tool: str, **arguments: object) -> Any:
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    # Older clients read only the text.
    assert result.content[0].type == "text"
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


@pytest.mark.parametrize(("mode", "revision"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
@pytest.mark.parametrize("transport", ["stdio", "http"])
async def test_an_agent_lists_searches_and_reads_on(
    team: Served, token: str, transport: str, mode: str, revision: str
) -> None:
    on_stdio = StdioServerParameters(command=BINARY, args=["mcp"], env=team.kb.environment)
    async with over_http(team, token, mode) if transport == "http" else Client(on_stdio, mode=mode) as client:
        assert client.protocol_version == revision
        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools} == READ_ONLY_TOOLS
        assert all(tool.annotations and tool.annotations.read_only_hint for tool in tools)

        collections = (await call(client, "list_collections"))["collections"]
        assert [each["collection"] for each in collections] == ["default", "ops"]
        documents = (await call(client, "list_documents", collection="ops"))["documents"]
        assert "runbooks/deploy.md" in [document["path"] for document in documents]

        passages = (await call(client, "search_knowledge", query=QUESTION, k=5, path="leave.md"))["passages"]
        assert [passage["path"] for passage in passages] == ["policies/leave.md"] * 5
        hit = passages[0]
        assert FACT in hit["text"]
        onward = await call(client, "file_read", path=hit["path"], from_line=hit["text_lines"][0])
        assert FACT in onward["text"]
        assert (CORPUS / hit["path"]).read_text().rstrip().endswith(onward["text"])

        assert (await client.call_tool("search_knowledge", {"query": QUESTION, "k": 0})).is_error
        with pytest.raises(MCPError, match="no such tool"):
            await client.call_tool("add_reminder", {"text": "write", "at": "2099-01-01T09:00:00Z"})


async def test_a_token_holds_an_agent_to_its_collections(team: Served) -> None:
    async with over_http(team, team.kb.add_token("ops-only", "--collections", "ops")) as client:
        assert [each["collection"] for each in (await call(client, "list_collections"))["collections"]] == ["ops"]
        assert FACT not in str(await call(client, "search_knowledge", query=QUESTION))
        assert (await client.call_tool("search_knowledge", {"query": QUESTION, "collection": "default"})).is_error


def test_stdio_serves_the_first_revision_prints_only_messages_and_ends_with_its_input(team: Served) -> None:
    opening = {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    search = {"name": "search_knowledge", "arguments": {"query": QUESTION}}
    messages: list[dict[str, object]] = [
        {"id": 1, "method": "initialize", "params": opening},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": search},
    ]
    environment = team.kb.environment | {"KB_LOG__LEVEL": "debug"}
    with subprocess.Popen(
        [BINARY, "mcp"], env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        assert process.stdin and process.stdout
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0"} | message), file=process.stdin, flush=True)
        opened, found = (json.loads(process.stdout.readline())["result"] for _ in range(2))
        process.stdin.close()
        assert opened["protocolVersion"] == "2024-11-05"
        assert FACT in found["content"][0]["text"]
        assert (process.stdout.read(), process.wait(PATIENCE_SECONDS)) == ("", 0)


async def test_the_lean_set_finds_a_definition_and_each_tool_takes_the_places_that_another_gives(tmp_path: Path) -> None:
    (tmp_path / "src").mkdir()
    uses = "".join(f"def step_{n}(rows):\n    return settle_invoice(settle_invoice(rows))\n\n\n" for n in range(40))
    (tmp_path / "src/steps.py").write_text(uses)
    (tmp_path / "src/money.py").write_text(f"{uses[:600]}\n\n\ndef settle_invoice(rows):\n    return sum(rows)\n")
    kb = Kb(tmp_path)
    kb.run("ingest", tmp_path / "src")
    async with Client(StdioServerParameters(command=BINARY, args=["mcp", "--lean"], env=kb.environment)) as client:

        async def text(tool: str, **arguments: object) -> str:
            result = await client.call_tool(tool, arguments)
            assert result.content[0].type == "text" and not result.is_error, result.content
            return result.content[0].text

        assert not {tool.name for tool in (await client.list_tools()).tools} & {"calculate", "system_info"}
        place, heading = (await text("search_knowledge", query="Where is `settle_invoice` defined?")).split(" ", 1)
        assert place.startswith("src/money.py:")
        assert "settle_invoice" in heading.splitlines()[0]
        assert "return sum(rows)" in await text("file_read", path=place)
        found = await text("find_text", text=r"def settle_\w+", regex=True)
        assert "src/money.py" in found
        assert "steps.py" not in found
        lines = await text("file_read", path=str(tmp_path / "src/steps.py"), from_line=5, to_line=6)
        assert [name in lines for name in ["step_0", "step_1", "step_2"]] == [False, True, False]
