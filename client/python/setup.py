"""Compiles the checkout's .proto files into each wheel and source archive."""

import runpy
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py
from setuptools.command.sdist import sdist

SCHEMA = runpy.run_path(str(Path(__file__).resolve().parent / "hamlet" / "net" / "schema.py"))


def write_schema(top: str) -> None:
    target = Path(top, "hamlet", "net", SCHEMA["PACKAGED"].name)
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(SCHEMA["descriptor_set"]())


class Build(build_py):
    def run(self) -> None:
        super().run()
        write_schema(self.build_lib)


class SourceArchive(sdist):
    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        super().make_release_tree(base_dir, files)
        write_schema(base_dir)


setup(cmdclass={"build_py": Build, "sdist": SourceArchive})
