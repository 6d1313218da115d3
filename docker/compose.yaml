# The town at real time, with each of its cast in a container.
# docs/guides/containers.md has the commands.
name: hamlet

x-confined: &confined
  image: hamlet
  pull_policy: never
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-tokens: &tokens
  HAMLET_TOKEN: ${HAMLET_TOKEN:?put a token for agents in docker/.env}
  HAMLET_CONTROL_TOKEN: ${HAMLET_CONTROL_TOKEN:?put a token for the viewer in docker/.env}
  HAMLET_WATCH_TOKEN: ${HAMLET_WATCH_TOKEN:-}

x-cast-member: &cast-member
  <<: *confined
  environment:
    HAMLET_TOKEN: ${HAMLET_TOKEN:?put a token for agents in docker/.env}
  healthcheck: { disable: true }
  depends_on:
    server: { condition: service_healthy }

services:
  server:
    <<: *confined
    build: { context: .., dockerfile: docker/Dockerfile }
    pull_policy: build
    command: >-
      run town --listen 0.0.0.0 --port 3000 --watch --page-timeout 0
      --seed ${HAMLET_SEED:-1} --speed ${HAMLET_SPEED:-1}
      --cast Bruno=remote --cast Anne=remote --cast Clementine=remote --cast Emohawk=remote
    environment: *tokens
    ports:
      - ${HAMLET_ADDRESS:-127.0.0.1}:3000:3000 # guests on text
      - ${HAMLET_ADDRESS:-127.0.0.1}:3003:3003 # guests on gRPC
      - ${HAMLET_ADDRESS:-127.0.0.1}:3004:3004 # the viewer
    volumes: [recordings:/data]

  bruno:
    <<: *cast-member
    command: agent Bruno --world town --connect gamebots://server:3000
  anne:
    <<: *cast-member
    command: agent Anne --world town --connect gamebots://server:3000
  clementine:
    <<: *cast-member
    command: agent Clementine --world town --connect grpc://server:3003
  emohawk:
    <<: *cast-member
    command: agent Emohawk --world town --connect grpc://server:3003

  replay:
    <<: *confined
    profiles: [replay]
    command: replay ${HAMLET_RECORDING:-town-seed1.hamlet} --watch --listen 0.0.0.0 --port 3005
    environment: *tokens
    healthcheck: { disable: true }
    ports: ["${HAMLET_ADDRESS:-127.0.0.1}:3005:3005"]
    volumes: [recordings:/data:ro]

volumes:
  recordings:
