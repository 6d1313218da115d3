"""A world's own images: which files it may name, and where they travel."""

import base64
import json
import os
import shutil
import struct
import zlib
from pathlib import Path

import pytest
from harness import HAMLET, run, serve
from web_port import ask

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle r="1"/></svg>'


def png(width=2, height=2, padding=0):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, [
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0),
        b"paDd" + bytes(padding), b"IDAT" + zlib.compress(bytes((width + 1) * height)), b"IEND"]))


def jpeg_header(width, height):
    return (b"\xff\xd8\xff\xe1\x00\x06\xff\xc0\0\0\xff\xff\xc2\x00\x11\x08"
            + struct.pack(">HH", height, width))


def webp_header(chunk):
    return b"RIFF\0\0\0\0WEBP" + chunk[:4] + bytes(4) + chunk[4:]


@pytest.fixture(autouse=True)
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine/art").mkdir(parents=True)
    Path("mine/world.toml").write_text("size = 4\nticks = 3\n")


def name_images(*files):
    Path("mine/looks.toml").write_text("[looks.items]\n" + "".join(
        f"thing{i}.image = {json.dumps(file)}\n" for i, file in enumerate(files)))


def complaint():
    done = run(HAMLET, "check", "mine")
    assert done.returncode != 0
    return done.stderr


def test_a_page_gets_each_image_byte_for_byte_as_the_type_that_it_is():
    files = {"art/Gold.PNG": png(padding=900_000), "art/misnamed.jpg": png(), "art/é 1.svg": SVG}
    for file, contents in files.items():
        Path("mine", file).write_bytes(contents)
    name_images(*files)
    with serve(world="mine") as server:
        images = dict(json.loads(ask(server, "/session")[1])["images"])
    assert images == {
        file: f"data:image/{'svg+xml' if contents is SVG else 'png'};base64,"
              + base64.b64encode(contents).decode() for file, contents in files.items()}


@pytest.mark.parametrize("contents, cause", [
    (b"", "not a PNG, JPEG, WebP or SVG"), (b"token = 1234", "not a PNG, JPEG, WebP or SVG"),
    (b"<svg><circle/></svg>", "xmlns"), (png()[:18], "cut short"), (b"RIFF0000WEBP", "cut short"),
    (b"\xff\xd8\x00", "damaged"), (png(padding=1 << 20), "limit for an image is 1 MiB"),
    (png(2049, 3), "2049 by 3 pixels"), (jpeg_header(5, 4000), "5 by 4000 pixels"),
    (webp_header(b"VP8 " + bytes(6) + struct.pack("<HH", 3000, 7)), "3000 by 7 pixels"),
    (webp_header(b"VP8L\x2f" + struct.pack("<I", 8 | 2999 << 14)), "9 by 3000 pixels"),
    (webp_header(b"VP8X" + bytes(4) + b"\0\0\1\4\0\0"), "65537 by 5 pixels")],
    ids=lambda value: value if isinstance(value, str) else "")
def test_check_names_a_wrong_file(contents, cause):
    Path("mine/art/gold.png").write_bytes(contents)
    name_images("art/gold.png")
    told = complaint()
    assert "looks.toml:2" in told and "mine/art/gold.png" in told and cause in told


@pytest.mark.parametrize("file, cause", [
    ("art/missing.png", "art/missing.png: No such file"), ("world.toml", "ends in .png"),
    ("../private.png", "inside the world's folder"), ("ABSOLUTE", "inside the world's folder"),
    ("https://example.invalid/gold.png", "inside the world's folder"),
    ("link.png", "inside the world's folder"), ("up/private.png", "inside the world's folder"),
    ("pipe.png", "inside the world's folder")])
def test_a_world_names_only_image_files_in_its_own_folder(file, cause):
    Path("private.png").write_bytes(png())
    Path("mine/link.png").symlink_to("../private.png")
    Path("mine/up").symlink_to("..")
    os.mkfifo("mine/pipe.png")
    name_images(file.replace("ABSOLUTE", os.path.abspath("private.png")))
    assert cause in complaint()


@pytest.mark.parametrize("most, contents", [(64, png()), (4, png(padding=1_000_000))],
                         ids=["files", "bytes"])
def test_there_is_a_limit_to_all_images_together(most, contents):
    files = [f"art/{i}.png" for i in range(most + 1)]
    for file in files:
        Path("mine", file).write_bytes(contents)
    name_images(*files[:most], files[0])
    assert run(HAMLET, "check", "mine").returncode == 0
    name_images(*files)
    assert "64 images, and 4 MiB of them" in complaint()


def test_a_batch_keeps_the_images_and_takes_more_runs_when_one_is_redrawn():
    Path("mine/art/gold.png").write_bytes(png())
    name_images("art/gold.png")
    assert run(HAMLET, "batch", "mine", "--runs=1", "--out=study").returncode == 0
    Path("mine/art/gold.png").write_bytes(png(3, 3))
    done = run(HAMLET, "batch", "mine", "--runs=2", "--out=study")
    assert done.returncode == 0, done.stderr
    shutil.rmtree("mine")
    assert run(HAMLET, "check", "study/world/mine").returncode == 0
    assert Path("study/world/mine/art/gold.png").read_bytes() in (png(), png(3, 3))
