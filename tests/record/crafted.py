"""Small recordings that stand for a great deal, made as docs/internals/recording-format.md says."""

import ctypes
import struct
import zlib

HEADER, FRAMES, END, KEYFRAME = 1, 2, 3, 4
MIB = 1 << 20
_ZSTD = ctypes.CDLL("libzstd.so.1")
_ZSTD.ZSTD_compress.restype = ctypes.c_size_t


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, *parts):
    """Of a protobuf message: one whole number, or the bytes that are given."""
    if parts and isinstance(parts[0], int):
        return varint(number << 3) + varint(parts[0])
    value = b"".join(parts)
    return varint(number << 3 | 2) + varint(len(value)) + value


def packed(payload):
    room = ctypes.create_string_buffer(len(payload) + 1024 if len(payload) < MIB else MIB + 1024)
    size = _ZSTD.ZSTD_compress(room, ctypes.c_size_t(len(room)), payload,
                               ctypes.c_size_t(len(payload)), 3)
    return room.raw[:size]


def head(offset, kind, first_tick, keyframe, ticks, size, checksum):
    start = struct.pack("<4sIQQIII", b"\xffHBK", kind, first_tick, keyframe, ticks, size, checksum)
    return start + struct.pack("<I", zlib.crc32(start + struct.pack("<Q", offset)))


def recording(*blocks):
    """Each block is its kind, its payload and how many frames that holds."""
    data, tick, keyframe, bodies = bytearray(b"\x89HAMLET\r\n\x1a\x01\x00"), 1, 0, {}
    for kind, payload, ticks in blocks:
        body = bodies[payload] = bodies.get(payload) or packed(payload)
        keyframe = len(data) if kind == KEYFRAME else keyframe
        data += head(len(data), kind, tick, keyframe, ticks, len(body), zlib.crc32(body)) + body
        tick += ticks
    return bytes(data)


def header(*more, side=4, toml=b""):
    world = b'size = %d\nseats = 100000\n%s' % (side, toml)
    size = field(1, 2 * side) + field(2, 2 * side) + field(3, 2)
    return HEADER, b"".join([
        field(2, 1), field(3, b"crafted"), field(6, b"world.toml"),
        field(7, field(1, b"world.toml"), field(2, world)),
        field(9, field(1, size), field(2, b"." * side * side)), *more]), 0


def frame(*parts):
    return FRAMES, field(1, *parts), 1


def arrivals(count, name=b"a%d"):
    return b"".join(field(1, field(1, seat), field(2, name % seat)) for seat in range(1, count + 1))


def report(seat, *parts):
    return field(9, field(1, seat), field(2, *parts))


def empties(number, size):
    return field(number) * (size // 2)


def notes(count):
    return b"".join(field(4, field(1, b"n%d" % i), field(5, b"x" * 1000)) for i in range(count))


def long_gauge(size):
    return field(9, field(1, 1), field(3, bytes(size // 8)), field(4, field(2, b"x" * 65536)))


def fields():
    return field(13, *(field(1, field(1, b"%d" % i)) for i in range(16)))


def chorus(size):
    """Lines that everyone would hear, with no word of who did."""
    crowd = size // 8192
    say = field(2, field(6, field(1, b"hi")))
    return frame(arrivals(crowd), *(field(2, field(1, seat), say) * 32
                                    for seat in range(1, crowd + 1)))


def overlapping_heads(size):
    """Each claims all the rest of the file as its body."""
    data = bytearray(recording(header()))
    while len(data) < size:
        data += head(len(data), FRAMES, 1, 0, 1, size + 16384 - len(data) - 40, 0) + bytes(16344)
    return bytes(data.ljust(size + 16384, b"\0"))


# Each makes a file from a size in bytes, and is refused at 4 MiB or more.
UNPACKING = {
    "header: empty places": lambda size: recording(header(empties(10, size))),
    "header: forks": lambda size: recording(header(
        *(field(21, field(1, tick)) for tick in range(1, size // 2048)))),
    "frame: empty events": lambda size: recording(header(), frame(empties(5, size))),
    "frame: unknown fields": lambda size: recording(header(), frame(field(99, 0) * (size // 2))),
    "frame: empty appraisals": lambda size: recording(header(), frame(
        arrivals(1), report(1, empties(2, size)))),
    "frame: levels of a long name": lambda size: recording(header(), frame(
        arrivals(1), long_gauge(size))),
    "frame: hearers": lambda size: recording(header(), frame(
        arrivals(1, b"%064d"), field(4, field(2, b"\x01" * 16384)) * (size // 16384))),
    "frame: fields on a large map": lambda size: recording(header(side=2048), frame(fields())),
    "frame: changed cells": lambda size: recording(header(), frame(
        field(16, field(1, bytes(size // 2)), field(2, b"#" * (size // 2))))),
    "block: empty frames": lambda size: recording(header(), (FRAMES, empties(1, size), size // 2)),
}

# These go past the limits only little by little, or only for some readers.
OTHERS = {
    "frame: one long text": lambda size: recording(header(), frame(
        field(5, field(4, b"x" * size)))),
    "frame: control characters": lambda size: recording(header(), frame(
        field(5, field(4, b"\x01" * size)))),
    "frame: a chorus": lambda size: recording(header(), chorus(size)),
    "frames: empty events": lambda size: recording(
        header(), *[frame(empties(5, size // 256))] * 200),
    "frames: empty appraisals": lambda size: recording(
        header(), frame(arrivals(1)), *[frame(report(1, empties(2, size // 256)))] * 200),
    "frames: notes": lambda size: recording(header(), *(
        frame(*(report(40 * tick + seat, notes(250)) for seat in range(1, 41)))
        for tick in range(size // MIB // 4))),
    "frames: addressees": lambda size: recording(header(), frame(arrivals(1), field(4, field(
        1, field(2, b"a1"), field(3, b"To:" + b"a1," * 330 + b" hello"))) * (size // 4096))),
    "keyframe: empty figures": lambda size: recording(
        header(), (KEYFRAME, empties(2, size), 0), frame()),
    "keyframe: empty levels": lambda size: recording(
        header(), (KEYFRAME, field(2, field(3, empties(3, size))), 0), frame()),
    "end: empty figures": lambda size: recording(header(), frame(), (END, empties(3, size), 0)),
    "index: overlapping heads": overlapping_heads,
}

# `export --format html` reads as the viewer does.
READERS = {
    "replay": ("replay", "FILE", "--json"),
    "verify": ("replay", "FILE", "--verify"),
    "fork": ("replay", "FILE", "--fork=1", "--ticks=2"),
    "export": ("export", "FILE"),
    "viewer": ("export", "FILE", "--format=html"),
    "diff": ("diff", "FILE", "OTHER"),
    "report": ("report", "FILE", "--json"),
}
OTHER = recording(header(), frame(field(5, field(1, b"x"))))


def command(reader, file, other):
    return [{"FILE": file, "OTHER": other}.get(word, word) for word in READERS[reader]]
