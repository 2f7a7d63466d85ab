# docs/qdrant.md says how to start each profile.
name: kb

x-qdrant: &qdrant
  image: qdrant/qdrant:v1.18.3
  restart: unless-stopped
  environment: &qdrant-environment
    QDRANT__TELEMETRY_DISABLED: "true"
  healthcheck:
    # The image has no HTTP client.
    test: ["CMD", "bash", "-c", ": </dev/tcp/127.0.0.1/6334"]
    interval: 5s
    retries: 12

x-node: &node
  <<: *qdrant
  profiles: [cluster]
  environment:
    <<: *qdrant-environment
    QDRANT__CLUSTER__ENABLED: "true"

x-kb: &kb
  # Each service tags an image of its own, since several cannot build one tag at once. They share the layers.
  build: .
  pull_policy: build
  init: true
  restart: unless-stopped
  environment: &kb-environment
    TZ: ${TZ:-UTC}
    # With no value, each is passed on only if it is set.
    HF_ENDPOINT:
    HF_TOKEN:
    KB_QDRANT__URL: http://qdrant:6334
    KB_SERVER__TOKEN: ${KB_SERVER__TOKEN:?set KB_SERVER__TOKEN to a long random string}
    KB_LLM__PROVIDER: ${KB_LLM__PROVIDER:-}
    KB_LLM__MODEL: ${KB_LLM__MODEL:-}
    KB_LLM__URL: ${KB_LLM__URL:-}
    KB_LLM__API_KEY: ${KB_LLM__API_KEY:-}
    KB_SERVER__ALLOWED_HOSTS: ${KB_SERVER__ALLOWED_HOSTS:-}

x-kb-on-cluster: &kb-on-cluster
  <<: *kb
  profiles: [cluster]
  environment:
    <<: *kb-environment
    KB_QDRANT__URL: http://node1:6334,http://node2:6334,http://node3:6334
    KB_QDRANT__REPLICAS: "2"
  depends_on:
    node2: { condition: service_healthy }
    node3: { condition: service_healthy }

services:
  qdrant:
    <<: *qdrant
    ports: ["127.0.0.1:6333:6333", "127.0.0.1:6334:6334"]
    volumes: ["qdrant:/qdrant/storage"]

  kb:
    <<: *kb
    # A server knows its writer by the name of its host, which would otherwise change with each container.
    hostname: kb
    command: [serve, --listen, "0.0.0.0:8080", --watch]
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["kb:/data", "models:/models", "${DOCS:-./corpus}:/docs:ro"]
    depends_on:
      qdrant: { condition: service_healthy }

  ollama:
    image: ollama/ollama:0.24.0
    profiles: [ollama]
    restart: unless-stopped
    environment:
      OLLAMA_NO_CLOUD: "1"
    volumes: ["ollama:/root/.ollama"]
    healthcheck:
      test: ["CMD", "ollama", "list"]
      interval: 10s

  node1:
    <<: *node
    command: [./qdrant, --uri, "http://node1:6335"]
    volumes: ["node1:/qdrant/storage"]

  node2:
    <<: *node
    command: [./qdrant, --bootstrap, "http://node1:6335", --uri, "http://node2:6335"]
    volumes: ["node2:/qdrant/storage"]
    depends_on:
      node1: { condition: service_healthy }

  node3:
    <<: *node
    command: [./qdrant, --bootstrap, "http://node1:6335", --uri, "http://node3:6335"]
    volumes: ["node3:/qdrant/storage"]
    depends_on:
      node1: { condition: service_healthy }

  writer:
    <<: *kb-on-cluster
    hostname: writer
    command: [ingest, /docs, --watch]
    healthcheck: { disable: true }
    volumes: ["writer:/data", "models:/models", "${DOCS:-./corpus}:/docs:ro"]

  reader1:
    <<: *kb-on-cluster
    ports: ["127.0.0.1:8081:8080"]
    volumes: ["reader1:/data", "models:/models"]

  reader2:
    <<: *kb-on-cluster
    ports: ["127.0.0.1:8082:8080"]
    volumes: ["reader2:/data", "models:/models"]

volumes:
  qdrant:
  kb:
  models:
  ollama:
  node1:
  node2:
  node3:
  writer:
  reader1:
  reader2:
