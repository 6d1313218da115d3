"""The package, built and installed by pip, away from the checkout."""

import os
import shutil
import sys
import tarfile
import zipfile

import pytest
from harness import HAMLET, LOCKSTEP, ROOT, run, serve

PIP = (sys.executable, "-m", "pip", "--disable-pip-version-check")
OFFLINE = ("--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir")


def succeeds(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture
def checkout(tmp_path):
    for folder in ("client/python", "proto/hamlet"):
        shutil.copytree(ROOT / folder, tmp_path / "checkout" / folder)
    return tmp_path / "checkout"


def plays_by_grpc(site):
    assert (site / "hamlet/py.typed").exists()
    with serve(*LOCKSTEP, "--wait-for=1", "--ticks=5") as server:
        succeeds(sys.executable, ROOT / "client/python/examples/greeter.py", "--connect",
                 server.grpc_url, env={**os.environ, "PYTHONPATH": str(site), "PATH": ""})
        assert server.wait()["ticks"] == 5


def test_installs_from_a_git_url(checkout, tmp_path):
    git = ("git", "-C", checkout, "-c", "user.name=test", "-c", "user.email=test@localhost")
    for words in ("init", "add .", "commit -m Start"):
        succeeds(*git, *words.split())
    succeeds(*PIP, "install", *OFFLINE, "--target", tmp_path / "site",
             f"git+{checkout.as_uri()}#subdirectory=client/python")
    plays_by_grpc(tmp_path / "site")


def test_installs_from_a_wheel_with_the_programs_version_and_the_licence(checkout, tmp_path):
    succeeds(*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, checkout / "client/python")
    shutil.rmtree(checkout)
    version = run(HAMLET, "--version").stdout.split()[1]
    succeeds(*PIP, "install", *OFFLINE, "--target", tmp_path / "site",
             tmp_path / f"hamlet_client-{version}-py3-none-any.whl")
    licence, = tmp_path.glob("site/*.dist-info/**/LICENSE")
    assert licence.read_text() == (ROOT / "LICENSE").read_text()
    plays_by_grpc(tmp_path / "site")


def test_a_source_archive_makes_a_whole_wheel(checkout, tmp_path):
    succeeds(sys.executable, "-c", "import sys, setuptools.build_meta as backend; "
             "backend.build_sdist(sys.argv[1])", tmp_path, cwd=checkout / "client/python")
    shutil.rmtree(checkout)
    archive, = tmp_path.glob("*.tar.gz")
    with tarfile.open(archive) as files:
        assert any(name.endswith("schema.binpb") for name in files.getnames())
    succeeds(*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, archive)
    wheel, = tmp_path.glob("*-py3-none-any.whl")
    with zipfile.ZipFile(wheel) as files:
        files.extractall(tmp_path / "site")
    plays_by_grpc(tmp_path / "site")
