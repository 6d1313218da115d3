# The grader and the class server, on a teacher's folder.
# docs/guides/containers.md has the commands.
name: hamlet-classroom

x-classroom: &classroom
  image: hamlet-classroom
  build: { context: .., dockerfile: docker/Dockerfile, target: classroom }
  user: ${HAMLET_USER:-1000:1000}
  init: true
  read_only: true
  tmpfs: ["/tmp:exec"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  # Students' code runs here, so it has no network, and can write only the marks.
  grader:
    <<: *classroom
    profiles: [grader]
    command: grade ${HAMLET_LESSON:-1} --roster submissions --out marks/${HAMLET_MARKS:-.} --jobs 2
    network_mode: none
    # Room for two sandboxes at their limits, so that neither can starve the other.
    mem_limit: 6g
    pids_limit: 16384
    volumes:
      - ${HAMLET_CLASS:?name the class's folder}/submissions:/data/submissions:ro
      - ${HAMLET_CLASS}/marks:/data/marks

  # Students' code runs here too, in the sandbox.
  class:
    <<: *classroom
    command: class names.txt --lesson ${HAMLET_LESSON:-1} --listen 0.0.0.0 --port 3000
    mem_limit: 8g
    pids_limit: 16384
    ports: ["3000:3000", "3004:3004"]
    volumes: ["${HAMLET_CLASS}:/data"]
