# `make image` gives the same image with no Docker.
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
# The image's own Go may be a patch release behind go.mod.
ENV GOTOOLCHAIN=auto
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go -C hack/packaging run ./cmd/roots >/ca-certificates.crt
ARG TARGETARCH VERSION=dev
RUN CGO_ENABLED=0 GOOS=linux GOARCH=$TARGETARCH go build -trimpath -tags=kustomize_disable_go_plugin_support \
    -ldflags="-s -w -X github.com/scalerbinding/scalerbinding/internal/version.Version=$VERSION" \
    -o /manager ./operator/cmd/manager

# Time zone data is compiled into the manager.
FROM scratch
ARG VERSION=dev
LABEL org.opencontainers.image.title=scalerbinding
LABEL org.opencontainers.image.licenses=Apache-2.0
LABEL org.opencontainers.image.version=$VERSION
COPY --from=build /ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
COPY --from=build /manager /manager
USER 65532:65532
ENTRYPOINT ["/manager"]
