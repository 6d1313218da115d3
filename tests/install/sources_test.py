"""Hamlet from its sources: inside another project, and built from a git URL."""

import shutil
from pathlib import Path

import pytest
from harness import HAMLET, ROOT, slow
from using import (MINDS_OUTPUT, configure_command, embedding_works, is_whole, manuals_cmake,
                   project_works, succeeds, write_embedding, write_project)

SERVERS_PACKAGES = ("CLI11", "GTest", "nlohmann_json", "pugixml", "spdlog",
                    "tomlplusplus", "zstd")
FROM_THE_CHECKOUT = f"-DFETCHCONTENT_SOURCE_DIR_HAMLET={ROOT}"

needs_git = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no git checkout")


def fetching():
    commit = succeeds("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    text = manuals_cmake("FetchContent").replace("REPOSITORY_URL", ROOT.as_uri())
    return text.replace("GIT_TAG main", f"GIT_TAG {commit}")


def test_a_project_gets_none_of_the_server_and_none_of_our_flags():
    write_project(manuals_cmake("FetchContent"))
    succeeds(*configure_command(FROM_THE_CHECKOUT, without=SERVERS_PACKAGES))
    cache = Path("built/CMakeCache.txt").read_text()
    assert "HAMLET_NODE" not in cache and "CMAKE_BUILD_TYPE:STRING=\n" in cache

    commands = succeeds("ninja", "-C", "built", "-t", "commands", "all")
    assert "libhamlet_client.a" in commands
    for word in ("ccache", "mold", " -Wall", "hamlet_health", "hamlet_cast", "greeter"):
        assert word not in commands.replace(str(Path.cwd()), "").replace(str(ROOT), "")
    own, = [line for line in commands.splitlines() if line.endswith("/my_bot.cpp")]
    assert [word for word in own.split() if word.startswith(("-f", "-W", "-O"))] == []

    succeeds("cmake", "--install", "built", "--prefix", "installed")
    assert not Path("installed").exists()


def test_a_project_with_the_readers_of_world_files_gets_the_cast_too():
    write_project(f"""add_subdirectory("{ROOT}" hamlet EXCLUDE_FROM_ALL)
add_executable(my_bot my_bot.cpp)
target_link_libraries(my_bot PRIVATE hamlet::client hamlet::asl hamlet::cast)""")
    succeeds(*configure_command(without=["CLI11", "spdlog"]))
    assert "libhamlet_asl.a" in succeeds("ninja", "-C", "built", "-t", "commands", "my_bot")


def configure_embedding():
    write_embedding(f'add_subdirectory("{ROOT}" hamlet)')
    succeeds(*configure_command("-DHAMLET_BUILD_CLIENT=OFF", without=["gRPC", "Boost", "CLI11"]))


def test_a_project_gets_the_engine_with_no_grpc():
    configure_embedding()
    commands = succeeds("ninja", "-C", "built", "-t", "commands", "embed")
    assert "libhamlet_engine.a" in commands
    assert "libgrpc" not in commands and "libhamlet_cast.a" not in commands


@slow
def test_a_project_builds_and_embeds_the_engine():
    configure_embedding()
    embedding_works()


@slow
def test_the_minds_build_and_install_with_fmt_alone():
    write_project(f'add_subdirectory("{ROOT}" hamlet)')
    succeeds(*configure_command("-DHAMLET_BUILD_CLIENT=OFF", "-DHAMLET_INSTALL=ON",
                                without=[*SERVERS_PACKAGES, "gRPC", "Protobuf"]))
    succeeds("cmake", "--build", "built", "--parallel", "2", timeout=None)
    assert succeeds("built/minds") == MINDS_OUTPUT
    succeeds("cmake", "--install", "built", "--prefix", "installed")
    assert list(Path("installed").rglob("libhamlet_bdi.a"))


@slow
@needs_git
def test_a_project_fetches_and_builds_it():
    write_project(fetching())
    succeeds(*configure_command(without=SERVERS_PACKAGES))
    project_works()


@slow
@needs_git
def test_it_builds_from_a_git_url_and_outlives_the_clone(tmp_path):
    succeeds("git", "clone", ROOT.as_uri(), "clone")
    succeeds("clone/dev", "build", timeout=None)
    succeeds("cmake", "--install", "clone/build", "--prefix", tmp_path / "installed")
    shutil.rmtree("clone")
    is_whole(tmp_path / "installed/bin/hamlet")


@slow
@pytest.mark.skipif(not shutil.which("micromamba"), reason="micromamba is not installed")
def test_the_newest_gcc_and_libraries_build_it_without_a_warning(tmp_path):
    """By the recipe of Gradescope's image, which is also the manual's way without root."""
    prefix = tmp_path / "prefix"
    succeeds(ROOT / "docker/gradescope/install.sh", prefix, "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON",
             timeout=None)
    is_whole(prefix / "bin/hamlet")
    story = ("run", "town", "--no-record", "--json", "--transport=inproc")
    assert succeeds(prefix / "bin/hamlet", *story) == succeeds(HAMLET, *story)
