"""Stands in for `hamlet` on the PATH of the manual's examples. It keeps servers on loopback and
on free ports, and makes studies small."""

import os
import re
import sys

MOST_VALUES = 6


def at_most(most):
    return lambda count: str(min(int(count), most))


def fewer_values(sweep):
    key, _, values = sweep.partition("=")
    numbers = re.fullmatch(r"[\d.,]+", values) and values.split(",")
    return f"{key}={numbers[0]},{numbers[-1]}" if numbers and len(numbers) > MOST_VALUES else sweep


CHANGES = {"--listen": lambda address: "127.0.0.1", "--port": lambda port: "0",
           "--runs": at_most(2), "--rounds": at_most(1), "--vary": fewer_values}


def shortening(command, words):
    if command == "batch" and not os.path.exists(f"{words[1]}/batch.json"):
        return [] if "--ticks" in words else ["--ticks", "400"]
    return ["--set", "ticks=80"] if command == "tournament" else []


def tamed(words, environment):
    words = [part for word in words
             for part in (word.split("=", 1) if word.partition("=")[0] in CHANGES else [word])]
    words = [CHANGES[before](word) if before in CHANGES else word
             for before, word in zip(["", *words], words)]
    command = words[0] if words else ""
    if environment.pop("MANUAL_SERVES", ""):
        words += [flag for flag in ("--port=0", "--json") if flag.partition("=")[0] not in words]
    elif command in ("serve", "host", "class", "manual") and "--help" not in words:
        sys.exit("the manual's tests did not take this line for a server's")
    elif command == "agent" and "--connect" not in words:
        words += ["--connect", environment["HAMLET_URL"]]
    elif command == "asl" and environment["HAMLET_URL"] == environment["MANUAL_URL"]:
        del environment["HAMLET_URL"]  # A reader has none set, and it would mean "take a seat".
    return words + shortening(command, words)


if __name__ == "__main__":
    arguments = tamed(sys.argv[1:], os.environ)
    os.execv(os.environ["HAMLET_PROGRAM"], ["hamlet", *arguments])
