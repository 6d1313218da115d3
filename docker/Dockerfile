# Build from the top of the checkout:
#   docker build -f docker/Dockerfile -t hamlet .
#   docker build -f docker/Dockerfile -t hamlet-classroom --target classroom .
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /src
COPY dev ./
RUN ./dev setup --build dpkg-dev file
COPY . .
RUN --mount=type=cache,target=/root/.cache/ccache ./dev build
RUN cmake --install build --component runtime --strip --prefix /out/runtime \
 && docker/packages-of /out/runtime > /out/packages \
 && cpack --config build/CPackConfig.cmake -B /out/deb

FROM ${BASE} AS user
RUN useradd --uid 1000 --create-home hamlet && install -d -o hamlet -g hamlet /data
WORKDIR /data
ENTRYPOINT ["hamlet"]

# The grader, the tournament and the class server, with Python, Node and a compiler for bots.
FROM user AS classroom
COPY --from=build /out/deb/*.deb /tmp/
RUN apt-get update \
 && apt-get install -y --no-install-recommends /tmp/*.deb \
      nodejs python3-grpcio python3-numpy python3-protobuf python3-websocket \
 && apt-get clean && rm -rf /var/lib/apt/lists/* /tmp/*
# A user that --user names has no home to build bots in.
ENV XDG_CACHE_HOME=/tmp/cache
USER 1000:1000
CMD ["lessons"]

# The program alone: the server, the cast, the viewer and the lab.
FROM user AS server
COPY --from=build /out/packages /tmp/
RUN apt-get update \
 && xargs apt-get install -y --no-install-recommends < /tmp/packages \
 && apt-get clean && rm -rf /var/lib/apt/lists/* /tmp/*
COPY --from=build /out/runtime /usr/local
COPY docker/health-check /usr/local/bin/hamlet-health-check
USER 1000:1000
EXPOSE 3000-3004
HEALTHCHECK --interval=5s --timeout=4s CMD ["hamlet-health-check"]
CMD ["serve", "sandbox", "--listen", "0.0.0.0"]
