# For both platforms: docker buildx build --platform linux/amd64,linux/arm64 .
ARG GO_IMAGE=golang:1.26.8

# Go cross-compiles, so the builder runs natively and needs no emulator.
FROM --platform=$BUILDPLATFORM $GO_IMAGE AS build
ARG TARGETARCH
ARG VERSION=""
ARG REVISION=""
WORKDIR /src
COPY . .
RUN GOOS=linux GOARCH=$TARGETARCH sh deploy/build.sh /out/control-plane-exporter

FROM scratch
LABEL org.opencontainers.image.title=control-plane-exporter \
      org.opencontainers.image.licenses=Apache-2.0
COPY LICENSE /LICENSE
COPY --from=build /out/control-plane-exporter /control-plane-exporter
USER 65532:65532
EXPOSE 10290 10291
ENTRYPOINT ["/control-plane-exporter"]
