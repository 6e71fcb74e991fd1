# From the project's root: docker build -f deploy/Dockerfile -t gridjudge .
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY Cargo.toml Cargo.lock build.rs ./
COPY benches benches
COPY proto proto
COPY src src
COPY tests/running tests/running
COPY tests/soak tests/soak
RUN cargo build --release --locked

FROM debian:bookworm-slim
# The roots that an https:// server is checked against.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /source/target/release/gridjudge /usr/local/bin/
USER 65532:65532
# Beyond loopback, the worker starts only with a token or a client CA.
ENV GRIDJUDGE_LISTEN=0.0.0.0:50051 GRIDJUDGE_LOG_FORMAT=json
EXPOSE 50051
# If you change the port, also set GRIDJUDGE_SERVER for this check.
HEALTHCHECK CMD ["gridjudge", "health"]
ENTRYPOINT ["gridjudge"]
CMD ["serve"]
