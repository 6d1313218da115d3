"""This build, installed and then moved."""

import json
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import HAMLET, ROOT, run
from using import (BUILD, configure_command, embedding_works, is_whole, manuals_cmake,
                   plays_and_shows, project_works, succeeds, write_embedding, write_project)

import hamlet


def install(prefix, *flags):
    first = prefix.with_name("first")
    succeeds("cmake", "--install", BUILD, "--prefix", first, *flags)
    return first.rename(prefix)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return install(tmp_path_factory.mktemp("installed") / "moved here")


@pytest.fixture
def headers(prefix):
    return sorted(path.relative_to(prefix / "include") for path in prefix.glob("include/**/*.h"))


def test_the_runtime_alone_plays_and_shows_and_says_what_it_lacks(tmp_path):
    program = install(tmp_path / "small", "--component=runtime") / "bin/hamlet"
    plays_and_shows(program)
    assert not (tmp_path / "small/share/hamlet").exists()
    done = run(program, "lessons")
    assert done.returncode == 2 and "course" in done.stderr


def test_it_is_whole(prefix):
    is_whole(prefix / "bin/hamlet")


def test_its_python_speaks_grpc_with_no_protoc(prefix):
    kit = prefix / "share/hamlet"
    bot = (f"PATH= PYTHONPATH='{kit}/python' {sys.executable} -B "
           f"'{kit}/client/python/examples/greeter.py'")
    assert json.loads(succeeds(prefix / "bin/hamlet", "run", "town", "--ticks=5", "--json",
                               "--transport=grpc", "--cast", f"Bruno={bot}"))["complete"]


def test_nothing_leads_back_to_the_checkout_or_the_first_prefix(prefix):
    places = [bytes(place) for place in (ROOT, BUILD, prefix.with_name("first"))]
    for path in prefix.rglob("*"):
        assert path.resolve(strict=True).is_relative_to(prefix)
        # Compiled code may name its sources, for messages.
        if path.is_file() and b"\0" not in (content := path.read_bytes()):
            assert not [place for place in places if place + b"/" in content], path


def test_the_manuals_links_hold(prefix):
    kit = prefix / "share/hamlet"
    links = [(page, link) for page in (kit / "README.md", *kit.glob("docs/**/*.md"))
             for link in re.findall(r"\]\(([^)#:]+)[#)]", page.read_text())]
    assert len(links) > 50
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_the_schema_is_whole(prefix):
    folder = prefix / "share/hamlet/proto"
    names = [path.relative_to(ROOT / "proto") for path in ROOT.glob("proto/hamlet/v1/*.proto")]
    succeeds("protoc", "-I", folder, "--descriptor_set_out=all.binpb", *names)


def test_headers_include_only_each_other_and_the_standard_library(prefix, headers):
    for header in headers:
        for name in re.findall(r"(?m)^#include (\S+)", (prefix / "include" / header).read_text()):
            assert re.fullmatch(r"<\w+>", name) or Path(name.strip('"')) in headers, header


def test_the_course_includes_only_installed_headers(headers):
    sources = [*ROOT.glob("lessons/[0-9]*/*.cpp"), *ROOT.glob("cli/templates/**/*.cpp")]
    used = {Path(name) for source in sources
            for name in re.findall('#include "(hamlet/.*)"', source.read_text())}
    assert used and used <= set(headers)


def test_each_header_compiles_alone(prefix, headers):
    def compile_alone(header):
        succeeds("c++", "-std=c++20", "-Wall", "-Wextra", "-Werror", "-fsyntax-only",
                 "-I", prefix / "include", "-xc++", "-", input=f'#include "{header}"\n')

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        assert list(pool.map(compile_alone, headers))


def test_a_project_finds_it(prefix):
    write_project(manuals_cmake("find_package"))
    succeeds(*configure_command(f"-DCMAKE_PREFIX_PATH={prefix}", without=["spdlog", "CLI11"]))
    project_works()


def test_a_project_embeds_the_engine_with_no_grpc(prefix):
    write_embedding()
    succeeds(*configure_command(f"-DCMAKE_PREFIX_PATH={prefix}", without=["gRPC", "Boost"]))
    embedding_works()


@pytest.mark.parametrize("wish, is_met", [("COMPONENTS minds", True), ("COMPONENTS client", False),
                                          ("COMPONENTS minds dragons", False),
                                          ("99 COMPONENTS minds", False)])
def test_the_minds_alone_need_no_grpc(prefix, wish, is_met):
    write_project(f"find_package(Hamlet {wish} REQUIRED)")
    done = run(*configure_command(f"-DCMAKE_PREFIX_PATH={prefix}", without=["gRPC", "Protobuf"]))
    assert (done.returncode == 0) == is_met, done.stderr


def test_there_is_one_version(prefix):
    assert succeeds(HAMLET, "--version") == f"hamlet {hamlet.__version__}\n"
    versions, = prefix.glob("lib*/**/HamletConfigVersion.cmake")
    assert f'set(PACKAGE_VERSION "{hamlet.__version__}")' in versions.read_text()


def test_each_bundled_package_is_credited_and_has_its_licence(prefix):
    folder = prefix / "share/doc/hamlet"
    credits = (folder / "CREDITS.md").read_text()
    names = re.findall(r"(?m)^==== (\S+)", (folder / "npm-licences.txt").read_text())
    assert {"three", "d3-scale", "internmap"} <= set(names)
    families = {re.sub("^(d3-|@codemirror/|@lezer/).*", r"\1*", name) for name in names}
    assert [name for name in families if f"`{name}`" not in credits] == []
