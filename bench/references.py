#!/usr/bin/env python3
"""Writes src/model/references.json: what the publishers' own code gives, in 32-bit floats, for a few texts.

It needs `pip install sentence-transformers`.
"""

import json
from pathlib import Path

import torch
from sentence_transformers import CrossEncoder, SentenceTransformer
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

ROOT = Path(__file__).parent.parent
# The long one reaches past ModernBERT's local window, and past the 128 tokens that one model is cut at.
ENGLISH = ["VPN", "Who is on call this week?", (ROOT / "corpus/runbooks/deploy.md").read_text()[:900]]
BOTH = [*ENGLISH[1:], "地下车库的月租费用是三百元，需要向行政部申请。"]
EMBEDDERS = {
    "sentence-transformers/all-MiniLM-L6-v2": ENGLISH,
    "ibm-granite/granite-embedding-small-english-r2": ENGLISH,
    "ibm-granite/granite-embedding-97m-multilingual-r2": BOTH,
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": BOTH,
}
PAIRS = [("When may dogs come in?", "Dogs are welcome on Fridays."), ("When may dogs come in?", "Tax is due in April.")]
RERANKERS = {
    "cross-encoder/ms-marco-MiniLM-L6-v2": PAIRS,
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1": [*PAIRS, ("车库月租多少钱？", BOTH[-1])],
}
JUDGE = "google/flan-t5-base"
REPLIES = [
    ("Dogs are welcome in the office on Fridays. When may dogs come in?", "on Fridays"),
    (f"{ENGLISH[-1]}\n\nIs this text about cooking?", "no"),
]


def vectors(model: str, texts: list[str]) -> list[tuple[str, list[int]]]:
    """Each vector has a length of 1,000."""
    embedder = SentenceTransformer(model, model_kwargs={"dtype": torch.float32})
    return [(text, [round(1000 * value) for value in embedder.encode(text, normalize_embeddings=True).tolist()]) for text in texts]


def logits(model: str, pairs: list[tuple[str, str]]) -> list[tuple[str, str, float]]:
    scores = CrossEncoder(model, activation_fn=torch.nn.Identity()).predict(pairs).tolist()
    return [(question, text, round(score, 3)) for (question, text), score in zip(pairs, scores, strict=True)]


def probabilities() -> list[tuple[str, str, list[float]]]:
    """Of each token of each reply, its end included."""
    tokenizer, model = AutoTokenizer.from_pretrained(JUDGE), AutoModelForSeq2SeqLM.from_pretrained(JUDGE)
    rows = []
    for prompt, reply in REPLIES:
        labels = tokenizer(reply, return_tensors="pt").input_ids
        predicted = model(**tokenizer(prompt, return_tensors="pt"), labels=labels).logits[0].softmax(-1)
        rows.append((prompt, reply, [round(predicted[at, token].item(), 3) for at, token in enumerate(labels[0])]))
    return rows


if __name__ == "__main__":
    torch.set_grad_enabled(False)
    references = {
        "vectors": {model: vectors(model, texts) for model, texts in EMBEDDERS.items()},
        "logits": {model: logits(model, pairs) for model, pairs in RERANKERS.items()},
        "probabilities": probabilities(),
    }
    (ROOT / "src/model/references.json").write_text(json.dumps(references, ensure_ascii=False, separators=(",", ":")) + "\n")
