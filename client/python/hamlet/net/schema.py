"""The .proto files, compiled to a descriptor set.

Generated Python code is tied to one range of protobuf's versions. A descriptor set is plain data,
which any version turns into classes. The build loads this file alone, so it imports no neighbour.
"""

import importlib.util
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PACKAGED = Path(__file__).with_name("schema.binpb")
_MAIN_FILE = "hamlet/v1/session.proto"


def descriptor_set() -> bytes:
    """The copy that was packaged; in a checkout, which has none, a fresh one."""
    if PACKAGED.exists():
        return PACKAGED.read_bytes()
    sources = (Path(__file__).resolve().parent / "../../../../proto").resolve()
    if not (sources / _MAIN_FILE).exists():
        raise ImportError(f"{sources} lacks {_MAIN_FILE}; upgrade pip, and install from a whole "
                          "checkout of Hamlet")
    if importlib.util.find_spec("grpc_tools"):
        compiler = [sys.executable, "-m", "grpc_tools.protoc"]
    elif protoc := shutil.which("protoc"):
        compiler = [protoc]
    else:
        raise ImportError(f"compiling {_MAIN_FILE} takes grpcio-tools or protoc")
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder, PACKAGED.name)
        run = subprocess.run([*compiler, "--proto_path=.", "--include_imports",
                              f"--descriptor_set_out={target}", _MAIN_FILE],
                             cwd=sources, capture_output=True, text=True, check=False)
        if run.returncode != 0:
            raise ImportError(f"cannot compile {_MAIN_FILE}: {run.stderr.strip()}")
        return target.read_bytes()
