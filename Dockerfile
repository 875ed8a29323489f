ARG BUILD_IMAGE=golang:1.26
ARG RUNTIME_IMAGE=debian:stable-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION
# The Makefile gives the reason for the tags.
RUN CGO_ENABLED=0 go build -trimpath -tags kustomize_disable_go_plugin_support,grpcnotrace \
    -ldflags "-s -w -X main.version=${VERSION}" -o /out/vendorize ./cmd/vendorize

FROM ${RUNTIME_IMAGE}
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates git openssh-client \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /out/vendorize /usr/local/bin/vendorize
# nobody, by number so that runAsNonRoot can verify it.
USER 65534:65534
# kustomize and kpt pass no arguments, so function mode is the default.
ENTRYPOINT ["vendorize"]
CMD ["fn"]
