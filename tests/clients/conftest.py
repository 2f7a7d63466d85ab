import os
from collections.abc import Iterator
from pathlib import Path

import pytest
from served import CORPUS, Kb, Served

os.environ["no_proxy"] = ",".join(filter(None, ["127.0.0.1", os.environ.get("no_proxy")]))


@pytest.fixture(scope="session")
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture(scope="session")
def team(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Served]:
    """A server that needs a token: policies in the default collection, and runbooks in `ops`."""
    kb = Kb(tmp_path_factory.mktemp("team"))
    kb.run("ingest", CORPUS / "policies")
    kb.run("ingest", CORPUS / "runbooks", "--collection", "ops")
    kb.add_token("operator")
    with kb.serve() as served:
        yield served


@pytest.fixture
def token(team: Served, tmp_path: Path) -> str:
    """Reads every collection of `team`, and has no history."""
    return team.kb.add_token(tmp_path.name)


@pytest.fixture
def empty(tmp_path: Path) -> Iterator[Served]:
    """A server as it is on first use: no documents and no tokens."""
    with Kb(tmp_path).serve() as served:
        yield served
