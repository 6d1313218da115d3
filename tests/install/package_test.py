"""The Debian package, and the images that are made of it and of the runtime."""

import re
import shutil
from pathlib import Path

import pytest
from harness import ROOT
from using import (BUILD, configure_command, has_its_other_parts, plays_and_shows, succeeds,
                   write_embedding)

import hamlet

PROGRAMS = ("bin/hamlet", "libexec/hamlet/hamlet-sandbox")

pytestmark = pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs dpkg-dev")


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    succeeds("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder, cwd=folder)
    package, = folder.glob(f"hamlet_{hamlet.__version__}_*.deb")
    return package


def names_in(field):
    return re.findall(r"(?:^|,) *([^\s,:]+)", field)


def installed_with(names):
    """The packages of this machine that those names bring with them."""
    packages = {}
    form = "${Package}, ${Provides};${Depends}, ${Pre-Depends}\n"
    for line in succeeds("dpkg-query", "--show", "--showformat", form).splitlines():
        own, needs = map(names_in, line.split(";"))
        packages.update({name: (own[0], needs) for name in own if name not in packages})
        packages[own[0]] = own[0], needs
    brought, wanted = set(), list(names)
    while wanted:
        package, needs = packages.get(wanted.pop(), (None, []))
        if package and package not in brought:
            brought.add(package)
            wanted += needs
    return brought


def files_in(folder):
    return sorted(path.relative_to(folder) for path in Path(folder).rglob("*") if not path.is_dir())


def files_of(packages):
    return {line.split("/")[-1] for line in succeeds("dpkg", "--listfiles", *packages).split()}


def libraries_of(prefix, *programs):
    return re.findall(r"NEEDED +(\S+)", succeeds("objdump", "-p", *programs, cwd=prefix))


def needs_of(package, *fields):
    return [name for field in fields
            for name in names_in(succeeds("dpkg-deb", "--field", package, field))]


def test_it_holds_all_that_is_installed_under_usr(package):
    succeeds("dpkg-deb", "--extract", package, "root")
    succeeds("cmake", "--install", BUILD, "--prefix", Path("plain/usr").resolve())
    assert files_in("root") == files_in("plain")
    assert [path.name for path in Path("root").iterdir()] == ["usr"]
    for name in ("share/doc/hamlet/copyright", "share/doc/hamlet/manual/guides/install.md",
                 "share/hamlet/include/hamlet/client/hamlet.h"):
        assert Path("root/usr", name).is_file()
    program = Path("root/usr/bin/hamlet").resolve()
    plays_and_shows(program)
    has_its_other_parts(program)
    succeeds(program, "grade", "1", "--seeds=1", "--",
             "root/usr/share/hamlet/lessons/01-connect/solution.py")


def test_root_owns_it_and_all_may_read_it(package):
    for line in succeeds("dpkg-deb", "--contents", package).splitlines():
        assert re.match(r"(drwxr-xr-x|-rw-r--r--|-rwxr-xr-x|lrwxrwxrwx) root/root ", line), line


def test_it_depends_on_each_library_that_the_program_or_a_bot_links(package):
    brought = installed_with(needs_of(package, "Depends"))

    succeeds("dpkg-deb", "--extract", package, "root")
    loaded = libraries_of("root/usr", *PROGRAMS, "lib/hamlet/libhamlet.so")
    recipe = Path("root/usr/share/hamlet/compile.txt").read_text()
    linked = [f"lib{name}.so" for name in set(re.findall(r"(?m)^-l(?!rt$)(.*)", recipe))]
    assert loaded and linked
    assert set(loaded + linked) - files_of(brought) == set()
    assert {"bubblewrap", "g++", "python3"} <= brought


def test_what_it_recommends_is_enough_to_embed_the_engine(package):
    succeeds("dpkg-deb", "--extract", package, "root")
    write_embedding()
    succeeds(*configure_command(f"-DCMAKE_PREFIX_PATH={Path('root/usr').resolve()}"))
    found = re.findall(r"(?m)^\w+_DIR:PATH=(/usr/.*)", Path("built/CMakeCache.txt").read_text())
    linked = re.findall(r" (/usr/lib/\S+)", succeeds("ninja", "-C", "built", "-t", "commands"))
    assert found and linked
    brought = installed_with(needs_of(package, "Depends", "Recommends"))
    assert set(found + linked) - set(succeeds("dpkg", "--listfiles", *brought).split()) == set()


def test_the_classroom_image_adds_all_that_it_recommends_for_bots(package):
    added = re.search(r"/tmp/\*\.deb \\\n(.*)\\", (ROOT / "docker/Dockerfile").read_text())[1]
    assert set(added.split()) == {name for name in needs_of(package, "Recommends")
                                  if not name.endswith("-dev")}


def test_the_server_image_gets_the_libraries_of_its_programs():
    succeeds("cmake", "--install", BUILD, "--component=runtime", "--prefix", Path("out").resolve())
    packages = succeeds(ROOT / "docker/packages-of", "out").split()
    assert set(libraries_of("out", *PROGRAMS)) - files_of(installed_with(packages)) == set()
