"""kb as a model, through OpenAI's own client."""

from pathlib import Path

import openai
import pytest
from openai.types.chat import ChatCompletion, ChatCompletionChunk, ChatCompletionMessageParam
from served import FACT, QUESTION, Kb, Served

ASKED: list[ChatCompletionMessageParam] = [{"role": "user", "content": QUESTION}]


@pytest.fixture
def client(team: Served, token: str) -> openai.OpenAI:
    return openai.OpenAI(base_url=f"{team.url}/v1", api_key=token, max_retries=0)


def reply(client: openai.OpenAI, messages: list[ChatCompletionMessageParam], model: str = "kb") -> str:
    completion = client.chat.completions.create(model=model, messages=messages, temperature=0.2)
    ChatCompletion.model_validate(completion.to_dict())
    assert completion.choices[0].finish_reason == "stop"
    return completion.choices[0].message.content or ""


def test_a_reply_carries_its_citations_streamed_or_not(client: openai.OpenAI) -> None:
    whole = reply(client, ASKED)
    assert FACT in whole.replace("**", "")
    assert "- [1] `policies/leave.md:" in whole

    chunks = list(
        client.chat.completions.create(model="kb", messages=ASKED, stream=True, stream_options={"include_usage": True})
    )
    for chunk in chunks:
        ChatCompletionChunk.model_validate(chunk.to_dict())
    assert "".join(choice.delta.content or "" for chunk in chunks for choice in chunk.choices) == whole
    assert chunks[-2].choices[0].finish_reason == "stop"
    assert chunks[-1].usage is not None

    with client.chat.completions.stream(model="kb", messages=ASKED) as stream:
        assert stream.get_final_completion().choices[0].message.content == whole


def test_each_collection_is_a_model(client: openai.OpenAI) -> None:
    assert [model.id for model in client.models.list()] == ["kb", "kb:ops"]
    assert client.models.retrieve("kb:ops").id == "kb:ops"
    asked: list[ChatCompletionMessageParam] = [{"role": "user", "content": "How do I roll back a deploy?"}]
    assert "runbooks/deploy.md" in reply(client, asked, "kb:ops")
    assert "runbooks/" not in reply(client, asked)


def test_history_comes_from_the_messages(client: openai.OpenAI) -> None:
    messages: list[ChatCompletionMessageParam] = [
        {"role": "system", "content": "You are a helpful assistant."},
        {"role": "user", "content": [{"type": "text", "text": "Remind me to renew the certificate"}]},
    ]
    messages.append({"role": "assistant", "content": reply(client, messages)})
    messages.append({"role": "user", "content": "tomorrow at 5pm"})
    confirmation = reply(client, messages)
    assert "renew the certificate" in confirmation
    assert "17:00" in confirmation


@pytest.mark.parametrize("stream", [False, True])
def test_refusals_become_the_clients_own_errors(client: openai.OpenAI, stream: bool) -> None:
    with pytest.raises(openai.AuthenticationError) as refusal:
        client.with_options(api_key="wrong").chat.completions.create(model="kb", messages=ASKED, stream=stream)
    assert refusal.value.code == "unauthorized"
    with pytest.raises(openai.BadRequestError, match="empty"):
        client.chat.completions.create(model="kb", messages=[{"role": "user", "content": ""}], stream=stream)


def test_an_open_server_ignores_the_key(empty: Served) -> None:
    client = openai.OpenAI(base_url=f"{empty.url}/v1", api_key="unused")
    assert "36" in reply(client, [{"role": "user", "content": "What is 15% of 240?"}])


def test_a_wait_in_the_queue_adds_nothing_to_a_streamed_reply(tmp_path: Path) -> None:
    kb = Kb(tmp_path)
    kb.environment["KB_SERVER__WORKERS"] = "1"
    kb.weather.answering.clear()
    with kb.serve() as served:
        completions = openai.OpenAI(base_url=f"{served.url}/v1", api_key="any", max_retries=0).chat.completions
        asked: list[ChatCompletionMessageParam] = [{"role": "user", "content": "What is the weather in London tomorrow?"}]
        streams = [completions.create(model="kb", messages=asked, stream=True) for _ in range(2)]
        kb.weather.answering.set()
        first, second = ("".join(chunk.choices[0].delta.content or "" for chunk in stream) for stream in streams)
        assert "London" in first
        assert second == first
