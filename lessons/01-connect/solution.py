import os
import re
import socket
from urllib.parse import urlparse

url = urlparse(os.environ.get("HAMLET_URL", "gamebots://127.0.0.1:3000"))
try:
    server = socket.create_connection((url.hostname or "", url.port or 3000))
except OSError as error:
    raise SystemExit(f"cannot reach {url.netloc}; is 'hamlet serve' running? ({error})")


def send(line: str) -> None:
    server.sendall(line.encode() + b"\r\n")


name, token = os.environ.get("HAMLET_NAME", "Ada"), os.environ.get("HAMLET_TOKEN", "")
send("INIT {Name " + name + "} {Protocol 1} {Token " + token + "}")
for line in server.makefile(encoding="utf-8"):
    kind = line.split()[0]
    values = dict(re.findall(r"\{(\S+) ([^}]*)\}", line))  # such as values["Tick"]
    if kind == "BEG" and values["Tick"] == "1":
        send("MESSAGE {Text Hello}")
    if kind == "VMS" and values["Text"].startswith("repeat "):
        send("MESSAGE {Text " + values["Text"].split()[1] + "}")
    if kind == "END":
        send("DONE")
    if kind == "ERR":
        print(line)
    if kind == "FIN":
        break
