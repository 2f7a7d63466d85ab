"""The usual stack: LlamaIndex with Python fastembed and Qdrant's local mode. Each command prints JSON.

    peer.py embed TEXTS.json | ingest DOCS STORE | search STORE K QUERIES.json
"""

import json
import os
import statistics
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

from fastembed import TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType

if TYPE_CHECKING:
    from llama_index.vector_stores.qdrant import QdrantVectorStore

# The fp32 ONNX export of kb's English model.
MODEL = "Xenova/all-MiniLM-L6-v2"
CACHE = str(Path(sys.prefix) / "models")


def embed(texts_file: str) -> object:
    """Times the embedding alone, after the model has loaded."""
    texts, model = json.loads(Path(texts_file).read_text()), TextEmbedding(MODEL, cache_dir=CACHE)
    started = time.perf_counter()
    count = sum(1 for _ in model.embed(texts))
    return {"seconds": time.perf_counter() - started, "passages": count, "tokens": model.token_count(texts)}


def open_store(folder: str) -> "QdrantVectorStore":
    from llama_index.core import Settings
    from llama_index.embeddings.fastembed import FastEmbedEmbedding
    from llama_index.vector_stores.qdrant import QdrantVectorStore
    from qdrant_client import QdrantClient

    Settings.embed_model = FastEmbedEmbedding(MODEL, cache_dir=CACHE)
    # The same size as kb's passages. The default, 1,024, is more than the model reads.
    Settings.chunk_size, Settings.chunk_overlap = 256, 0
    return QdrantVectorStore("docs", client=QdrantClient(path=folder))


def ingest(docs: str, folder: str) -> object:
    from llama_index.core import Document, StorageContext, VectorStoreIndex

    store = open_store(folder)
    documents = [Document(text=path.read_text(), id_=path.name) for path in sorted(Path(docs).rglob("*.md"))]
    VectorStoreIndex.from_documents(documents, storage_context=StorageContext.from_defaults(vector_store=store))
    return {"passages": store.client.count("docs").count}


def search(folder: str, k: str, queries_file: str) -> object:
    from llama_index.core import VectorStoreIndex

    retriever = VectorStoreIndex.from_vector_store(open_store(folder)).as_retriever(similarity_top_k=int(k))
    times, found = [], []
    for query in json.loads(Path(queries_file).read_text()):
        started = time.perf_counter()
        nodes = retriever.retrieve(query)
        times.append((time.perf_counter() - started) * 1000)
        found.append([hit.node.ref_doc_id for hit in nodes])
    return {"median_ms": statistics.median(times), "found": found}


if __name__ == "__main__":
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    TextEmbedding.add_custom_model(MODEL, PoolingType.MEAN, normalization=True, sources=ModelSource(hf=MODEL), dim=384)
    commands = {command.__name__: command for command in (embed, ingest, search)}
    print(json.dumps(commands[sys.argv[1]](*sys.argv[2:])))
