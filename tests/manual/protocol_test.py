"""What the manual says of the protocol and shows of the examples, beyond running its blocks."""

import re

import pytest
from harness import HAMLET, LOCKSTEP, PATIENCE, ROOT, Raw, run, serve
from pages import DOCS, Page

import hamlet


def blocks(page, language):
    return Page(next(ROOT.glob(f"docs/*/{page}"))).texts(language)


@pytest.mark.parametrize("service", [b"", b"hamlet.v1.World"])
def test_the_health_service_answers_without_a_token(service):
    grpc = pytest.importorskip("grpc")
    with serve("--token=sesame") as server, grpc.insecure_channel(
            f"127.0.0.1:{server.ports['grpc']}", [("grpc.enable_http_proxy", 0)]) as channel:
        check = channel.unary_unary("/grpc.health.v1.Health/Check")
        assert check(b"\x0a" + bytes([len(service)]) + service, PATIENCE) == b"\x08\x01"  # SERVING


def test_the_health_service_tells_its_watchers_and_knows_no_other_service():
    grpc = pytest.importorskip("grpc")
    with serve() as server, grpc.insecure_channel(
            f"127.0.0.1:{server.ports['grpc']}", [("grpc.enable_http_proxy", 0)]) as channel:
        with pytest.raises(grpc.RpcError) as fault:
            channel.unary_unary("/grpc.health.v1.Health/Check")(b"\x0a\x01x", PATIENCE)
        assert fault.value.code() == grpc.StatusCode.NOT_FOUND
        watch = channel.unary_stream("/grpc.health.v1.Health/Watch")
        watchers = [watch(b"", PATIENCE) for _ in range(15)] + [watch(b"\x0a\x01x", PATIENCE)]
        assert [next(each) for each in watchers] == [b"\x08\x01"] * 15 + [b"\x08\x03"]
        with pytest.raises(grpc.RpcError) as fault:
            next(watch(b"", PATIENCE))
        assert fault.value.code() == grpc.StatusCode.RESOURCE_EXHAUSTED


def test_a_naive_client_with_the_manuals_loss_function_loses_what_the_server_would_take():
    manual = {}
    exec(blocks("protocol.md", "python")[-1], manual)

    def heard(applies_loss):
        ids = []
        with serve(*LOCKSTEP, "--wait-for=2", "--loss=0.5") as server, \
                Raw(server.ports["bot"]) as ada:
            bo = hamlet.Client(server.url, "Bo", applies_loss=applies_loss)
            ada.send("INIT {Name Ada} {Protocol 1}")
            for tick in range(1, 100):
                assert ada.until("END")["Tick"] == str(tick)
                ada.send("MESSAGE {Text Hello}", "STOP", "DONE")
                ids += [speech.id for speech in bo.receive().speech]
                bo.send(hamlet.Reply(tick))
            bo.close()
        return bo.welcome.seed, ids

    seed, ids = heard(applies_loss=True)
    assert len(ids) == 98
    assert heard(False)[1] == [one for one in ids if not manual["is_lost"](0.5, seed, one)]


def test_every_error_code_is_in_the_manual():
    header = (ROOT / "proto/include/hamlet/proto/session.h").read_text()
    header = header.partition("namespace error_code")[2]
    section = (ROOT / "docs/reference/protocol.md").read_text().partition("## Errors")[2]
    assert set(re.findall(r'= "(\w+)"', header)) == set(re.findall(r"(?m)^\| `(\w+)` ", section))


@pytest.mark.parametrize("path", ["client/python/examples/greeter.py",
                                  "client/examples/greeter.cpp"])
def test_the_greeters_in_the_manual_are_the_examples(path):
    assert (ROOT / path).read_text() in [block.text for page in DOCS for block in page.blocks]


def test_the_partition_in_the_manual_loads_however_it_was_saved(tmp_path):
    text = "size = 5\n" + blocks("networks.md", "toml")[0]
    (tmp_path / "world.toml").write_text(text.replace("\n", "\r\n"), "utf-8-sig")
    done = run(HAMLET, "run", tmp_path, "--ticks=1", "--no-record")
    assert done.returncode == 0, done.stderr
