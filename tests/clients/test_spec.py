"""Replies keep to the formats that the server declares."""

import subprocess
import sys
from pathlib import Path

import httpx2
from prometheus_client.parser import text_string_to_metric_families
from served import CORPUS, PATIENCE_SECONDS, Kb, Served

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
    "negative_data_rejection",
    "unsupported_method",
    "use_after_free",
]


def test_schemathesis_finds_no_5xx_and_no_reply_that_breaks_the_spec(tmp_path: Path) -> None:
    kb = Kb(tmp_path)
    kb.run("ingest", CORPUS / "policies" / "leave.md")
    token = kb.add_token("schemathesis", "--write", "--collections", "default")
    with kb.serve() as served:
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{served.url}/openapi.json"]
        command += ["--header", f"Authorization: Bearer {token}", "--checks", ",".join(CHECKS)]
        command += ["--seed", "7", "--max-examples", "30", "--request-timeout", str(PATIENCE_SECONDS)]
        command += ["--suppress-health-check", "all"]
        assert subprocess.run(command, cwd=tmp_path, check=False).returncode == 0


def test_prometheus_reads_the_metrics(team: Served, token: str) -> None:
    text = httpx2.get(f"{team.url}/metrics", headers={"Authorization": f"Bearer {token}"}).text
    families = {family.name: family for family in text_string_to_metric_families(text)}
    assert families["kb_http_request_duration_seconds"].type == "histogram"
    assert any(sample.labels["route"] == "/ready" for sample in families["kb_http_requests"].samples)
