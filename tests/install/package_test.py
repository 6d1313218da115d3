"""The Debian package."""

import re
import shutil
from pathlib import Path

import pytest
from using import BUILD, plays_and_shows, succeeds

import hamlet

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


def test_it_holds_every_component_under_usr(package):
    succeeds("dpkg-deb", "--extract", package, "root")
    assert [path.name for path in Path("root").iterdir()] == ["usr"]
    for name in ("share/doc/hamlet/copyright", "share/doc/hamlet/manual/guides/install.md",
                 "share/hamlet/lessons/01-connect/starter.py", "share/hamlet/compile.txt",
                 "share/hamlet/include/hamlet/client/hamlet.h"):
        assert Path("root/usr", name).is_file()
    plays_and_shows(Path("root/usr/bin/hamlet").resolve())


def test_root_owns_it_and_all_may_read_it(package):
    for line in succeeds("dpkg-deb", "--contents", package).splitlines():
        assert re.match(r"(drwxr-xr-x|-rw-r--r--|-rwxr-xr-x|lrwxrwxrwx) root/root ", line), line


def test_it_depends_on_each_library_that_the_program_or_a_bot_links(package):
    direct = names_in(succeeds("dpkg-deb", "--field", package, "Depends"))
    brought = installed_with(direct)

    succeeds("dpkg-deb", "--extract", package, "root")
    loaded = re.findall(r"NEEDED +(\S+)", succeeds("objdump", "-p", "root/usr/bin/hamlet"))
    recipe = Path("root/usr/share/hamlet/compile.txt").read_text()
    linked = [f"lib{name}.so" for name in set(re.findall(r"(?m)^-l(?!rt$)(.*)", recipe))]
    assert loaded and linked
    files = {line.split("/")[-1] for line in succeeds("dpkg", "--listfiles", *brought).split()}
    assert [name for name in loaded + linked if name not in files] == []
    assert {"python3", "g++"} <= brought
