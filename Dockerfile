FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
# git and ssh fetch repositories, and curl checks the health.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl git openssh-client tzdata \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home kb \
    && install --directory --owner kb --mode 700 /data /models
COPY --from=build /source/target/release/kb /usr/local/bin/kb
USER 10001
ENV KB_DATA_DIR=/data HF_HOME=/models
VOLUME ["/data", "/models"]
EXPOSE 8080
HEALTHCHECK --interval=15s --start-period=5m CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8080/ready"]
ENTRYPOINT ["kb"]
CMD ["serve", "--listen", "0.0.0.0:8080"]
