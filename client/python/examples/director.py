"""A director outside the server, which sends whoever falls out to the lawn to talk it over.

    hamlet run town --port 3000 --speed 20
    python3 director.py 3001
"""

import re
import socket
import sys

FURY = -1.0


def direct(port: int) -> None:
    with socket.create_connection(("127.0.0.1", port)) as control:
        def send(line: str) -> None:
            control.sendall(line.encode() + b"\n")

        # It steps the clock itself, so it misses no tick however slow it is.
        send("WATCH")
        send("STEP")
        whose = ""
        summoned: set[frozenset[str]] = set()
        for line in control.makefile(encoding="utf-8"):
            kind = line.partition(" ")[0]
            values = dict(re.findall(r"\{(\S+) ([^}]*)\}", line))
            if kind == "STEPPED":
                send("STEP")
            elif kind == "SMIND":
                whose = values["Name"]
            elif kind == "LEVEL" and values["Group"] == "feeling" and float(values["Value"]) < FURY:
                other = values["Name"]
                if frozenset((whose, other)) in summoned:
                    continue
                summoned.add(frozenset((whose, other)))
                send(f"MESSAGE {{Text {whose} and {other} are asked to the lawn.}}")
                for one, two in ((whose, other), (other, whose)):
                    send(f"CUE {{Agent {one}}} {{Name meet}} {{@with {two}}} {{@place lawn}}")


if __name__ == "__main__":
    direct(int(sys.argv[1]) if len(sys.argv) > 1 else 3001)
