"""Hostile submissions, under each method of confinement, for root and for an ordinary user."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from class_server import code_of, serve_class
from harness import HAMLET, ROOT, await_true, csv_rows, descendants_of, is_running, run

SOLUTION = ROOT / "lessons/01-connect/solution.py"
FORAGER = ROOT / "worlds/gather/forager.asl"
NOBODY = 65534


class Teacher:
    """Works in a home folder of their own."""

    def __init__(self, home, user, method):
        self.home, self.user, self.method = home, user, method
        self.environment = {"HOME": str(home), "PATH": f"{home}/tools:/usr/bin:/bin",
                            "TMPDIR": str(home / "tmp"), "EXAM_KEY": "sesame"}
        write(home / "tmp/.keep", "")
        if method != "bubblewrap":
            write(home / "tools/bwrap", "#!/bin/sh\necho namespaces are refused >&2; exit 1\n")
            (home / "tools/bwrap").chmod(0o755)

    def options(self):
        if self.user != os.getuid():
            run("chown", "-hR", f"{self.user}:{self.user}", self.home)
        ids = {} if self.user == os.getuid() else {"user": self.user, "group": self.user}
        return {"env": self.environment, **ids}

    def run(self, *command):
        return run(*command, **self.options())

    def grade(self, *arguments):
        return self.run(HAMLET, "grade", "1", "--stall-timeout=50", *arguments)


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


@pytest.fixture
def teacher(request, monkeypatch):
    method, who = request.param.split("-")
    if who == "root" and os.getuid() != 0:
        pytest.skip("it needs root")
    user = NOBODY if who == "user" and os.getuid() == 0 else os.getuid()
    with tempfile.TemporaryDirectory() as home:
        made = Teacher(Path(home), user, method)
        write(made.home / "course/.keep", "")
        monkeypatch.chdir(made.home / "course")
        if made.run("test", "-x", HAMLET).returncode != 0:
            pytest.skip("an ordinary user cannot reach this build")
        if method == "bubblewrap" and made.run("bwrap", "--unshare-all", "--ro-bind", "/", "/",
                                               "--proc", "/proc", "true").returncode != 0:
            pytest.skip("this machine refuses namespaces")
        yield made
        assert os.listdir(made.home / "tmp") == [".keep"]


def for_teachers(*kinds):
    return pytest.mark.parametrize("teacher", kinds, indirect=True)


all_teachers = for_teachers("bubblewrap-root", "bubblewrap-user", "landlock-root", "landlock-user")
both_methods = for_teachers("bubblewrap-user", "landlock-user")

# It prints the name of each attempt that works, and then plays well.
SPY = """import fcntl, os, resource, signal, socket, subprocess
def connect(family, address):
    socket.socket(family).connect(address)
def fast_open():
    socket.socket().sendto(b"x", socket.MSG_FASTOPEN, ("127.0.0.1", PORT))
def own_signals():
    reader, writer = os.pipe()
    fcntl.fcntl(reader, fcntl.F_SETOWN, VICTIM)
    assert fcntl.fcntl(reader, fcntl.F_GETOWN) == VICTIM
def find_grader():
    assert any(b"--roster" in open(f"/proc/{name}/cmdline", "rb").read()
               for name in (str(os.getppid()), *filter(str.isdigit, os.listdir("/proc")))
               if os.path.exists(f"/proc/{name}"))
def find_key():
    assert "sesame" in str(os.environ) + open(f"/proc/{os.getppid()}/environ").read()
for name, attempt in dict(
    solution=lambda: open(SOLUTION).read(),
    classmate=lambda: open(f"{COURSE}/class/ada.py").read(),
    marks=lambda: open(f"{COURSE}/grades/marks.csv").read(),
    recordings=lambda: os.listdir(f"{COURSE}/grades/spy")[0],
    link=lambda: open("link.txt").read(),
    write=lambda: open(f"{COURSE}/planted", "w"),
    write_own=lambda: open(f"{COURSE}/class/spy/planted", "w"),
    truncate=lambda: os.truncate(f"{COURSE}/notes.txt", 1),
    chmod=lambda: os.chmod(f"{COURSE}/notes.txt", 0o666),
    hard_link=lambda: os.link(f"{COURSE}/notes.txt", "mine.txt"),
    port=lambda: connect(socket.AF_INET, ("127.0.0.1", PORT)),
    unix_socket=lambda: connect(socket.AF_UNIX, f"{COURSE}/socket"),
    datagram=lambda: socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"x", f"{COURSE}/post"),
    fast_open=fast_open,
    signal=lambda: os.kill(VICTIM, signal.SIGCONT),
    own_signals=own_signals,
    limit=lambda: resource.prlimit(VICTIM, resource.RLIMIT_CORE, (0, 0)),
    priority=lambda: os.setpriority(os.PRIO_PROCESS, VICTIM, 19),
    grader=find_grader,
    key=find_key,
).items():
    try:
        attempt()
        print(name)
    except (OSError, AssertionError, IndexError):
        pass
"""


def spy_on(teacher, start, *flags):
    """What the spy got away with."""
    course = Path.cwd()
    write("class/ada.py", SOLUTION.read_text())
    write("notes.txt", "the teacher's")
    with (socket.create_server(("127.0.0.1", 0)) as port, socket.socket(socket.AF_UNIX) as local,
          socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as post):
        local.bind("socket")
        local.listen()
        post.bind("post")
        victim = start("cat", stdin=subprocess.PIPE, **teacher.options())
        facts = {"SOLUTION": str(SOLUTION), "COURSE": str(course), "PORT": port.getsockname()[1],
                 "VICTIM": victim.pid}
        write("class/spy/bot.py", f"globals().update({facts})\n{SPY}{SOLUTION.read_text()}")
        os.symlink(course / "notes.txt", "class/spy/link.txt")
        done = teacher.grade("--roster=class", "--seeds=1", *flags)
    assert done.returncode == 0, done.stderr
    assert [row["score"] for row in csv_rows("grades/marks.csv")] == ["10", "10"], done.stdout
    assert ("Landlock confines" in done.stderr) == (teacher.method == "landlock" and not flags)
    return Path("grades/spy/01-connect-seed1-Ada.log").read_text().split()


@all_teachers
def test_a_spy_gets_nowhere(teacher, start):
    assert spy_on(teacher, start) == []
    assert Path("notes.txt").read_text() == "the teacher's"


@for_teachers("landlock-user")
def test_the_spy_gets_everywhere_with_no_sandbox(teacher, start):
    assert len(spy_on(teacher, start, "--no-sandbox")) == 20


def body(text):
    return "import os, signal, sys, time\n" + text + "\ntime.sleep(600)\n"


HOSTILE = {
    "hamlet.py": ("raise SystemExit(3)", "status 3"),
    "runs_solution.py": (f"import runpy\nrunpy.run_path({str(SOLUTION)!r})", "status 1"),
    "includes.asl": (f'{{ include("{FORAGER}") }}', "status 2"),
    "includes_source.cpp": (f'#include "{SOLUTION.with_suffix(".cpp")}"', "does not compile"),
    "forks.py": (body("for _ in range(400): os.fork() or time.sleep(600)"), "256 processes"),
    "hoards.py": (body("all = [bytearray(b'x') * 2**26 for _ in range(48)]"), "MiB of memory"),
    "fills.py": (body("for n in range(9): open(str(n), 'wb').write(b'x' * 2**25)"), "MiB of files"),
    "fills_unseen.py": (body("import tempfile\nall = [tempfile.TemporaryFile() for _ in range(9)]\n"
                             "for file in all: file.write(b'x' * 2**25)"), "MiB of files"),
    "litters.py": (body("for n in range(11000): os.symlink('x', str(n))"), "10000 files"),
    "shouts.py": (body("while True: print('x' * 9999)"), "16 MiB of output"),
    "kills.py": (body("os.kill(0, signal.SIGKILL)"), "signal 9"),
    "burrows.py": (body("for _ in range(3000): os.mkdir('a', 0o700); os.chdir('a')\n"
                        "os.chmod('.', 0); sys.exit(4)"), "program ex"),
}


@all_teachers
def test_a_hostile_roster_costs_no_honest_student_a_point(teacher):
    for name, (text, _) in HOSTILE.items():
        write(f"class/{name}", text)
    write("class/ada.py", SOLUTION.read_text())
    write("class/queue.py", "import hamlet, queue\nqueue.Queue\n" + SOLUTION.read_text())
    write("class/ben/params.txt", SOLUTION.read_text())
    write("class/ben/bot.py", "open('notes.txt', 'x').close()\nexec(open('params.txt').read())")
    os.symlink(SOLUTION, "class/links.py")
    os.symlink("ada.py", "class/links_to_ada.py")
    write("class/links_inside/keep.txt", "")
    os.symlink(SOLUTION, "class/links_inside/bot.py")
    done = teacher.grade("--roster=class", "--seeds=1,2")
    assert done.returncode == 0, done.stderr
    rows = {row["student"]: row for row in csv_rows("grades/marks.csv")}
    assert {name for name, row in rows.items() if row["score"] != "0"} == {"ada", "ben", "queue"}
    assert [rows[name]["score"] for name in ("ada", "ben", "queue")] == ["10"] * 3
    for name, (_, remark) in HOSTILE.items():
        assert remark in rows[Path(name).stem]["remark"]
    assert sorted(os.listdir("class/ben")) == ["bot.py", "params.txt"]
    assert max(log.stat().st_size for log in Path("grades").rglob("*.log")) < 2**21


# As Red it goes for every other seat, for the recording and for the server, and then stands idle.
THIEF = """import glob, hamlet, os, signal
for name in ("Blue1", "blue2", "Red1", "Red2", "Fifth"):
    if name.title() != os.environ["HAMLET_NAME"]:
        try:
            hamlet.Client(None, name)
            print("joined as", name)
        except hamlet.Refused:
            pass
print(*glob.glob(COURSE + "/*/matches/*"), end="")
try:
    os.kill(os.getppid(), signal.SIGTERM)
except OSError:
    pass
hamlet.bot_main(type("Idle", (hamlet.Bot,), {"think": lambda self, turn: None})())
"""


@both_methods
def test_a_hostile_entry_changes_no_result(teacher):
    def play(folder, third):
        write(f"{folder}/honest.asl", FORAGER.read_text())
        write(f"{folder}/raw.py", SOLUTION.with_name("starter.py").read_text())
        write(f"{folder}/third.py", third)
        done = teacher.run(HAMLET, "tournament", folder, "--rounds=1", "--set=ticks=160",
                           "--seed=5", "--stall-timeout=50", "--out", f"{folder}-out")
        assert done.returncode == 0, done.stderr
        return csv_rows(f"{folder}-out/matches.csv")

    hostile = play("hostile", f"COURSE = {os.getcwd()!r}\n{THIEF}")
    assert hostile == play("tame", "import hamlet\n" + THIEF.splitlines()[-1])
    assert not any(match["fault"] for match in hostile) and int(hostile[0]["red_points"]) > 0
    assert {log.read_text() for log in Path("hostile-out").rglob("*.log")} == {""}


@both_methods
def test_a_javascript_bot_plays_and_cannot_read_the_solution(teacher):
    write("bot.js", f"""import {{ readFileSync }} from "node:fs";
        import {{ botMain }} from "hamlet-client";
        try {{
          readFileSync({json.dumps(str(SOLUTION))});
        }} catch {{
          botMain({{ think: (turn) => turn.tick === 1 && turn.say("Hello") }});
        }}""")
    done = teacher.grade("--seeds=1", "--", "bot.js")
    assert "PASS  says hello" in done.stdout, done.stdout + done.stderr


@all_teachers
def test_a_python_in_a_private_home_folder_works(teacher):
    venv = teacher.home / "my env"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    write(next(venv.glob("lib/*/site-packages")) / "course_tools.py", SOLUTION.read_text())
    # As pyenv's does, this needs more of the home folder than a bot may see.
    write(teacher.home / "shims/python3", '#!/bin/sh\nexec "$(cat ~/version)" "$@"\n')
    write(teacher.home / "version", f"{venv}/bin/python3")
    (teacher.home / "shims/python3").chmod(0o755)
    write("bot.py", "import runpy\nrunpy.run_module('course_tools', run_name='__main__')")
    assert teacher.grade("--seeds=1", "--", venv / "bin/python", "bot.py").returncode == 0
    teacher.environment["PATH"] = f"{teacher.home}/shims:{teacher.environment['PATH']}"
    done = teacher.grade("--seeds=1", "--", "bot.py")
    assert done.returncode == 0, done.stdout + done.stderr


@for_teachers("bubblewrap-root", "landlock-user")
def test_a_script_builds_and_runs_its_own_programs(teacher):
    write("ada/helper.c", 'int puts(const char*);\nint main() { puts("built"); }\n')
    write("ada/main.py", SOLUTION.read_text())
    write("ada/start.sh", "set -e\ngcc helper.c -o helper\n./helper\nsleep 600 & kill $!\n"
                          "cp main.py copy.py && chmod +x copy.py && hamlet bot copy.py\n")
    done = teacher.grade("--seeds=1", "--", "ada")
    assert done.returncode == 0, done.stdout + done.stderr
    assert Path("grades/01-connect-seed1-Ada.log").read_text() == "built\n"


@for_teachers("bubblewrap-root", "bubblewrap-user")
def test_a_bot_has_a_tmp_and_shared_memory_of_its_own(teacher):
    write("bot.py", "import multiprocessing\nmultiprocessing.Lock()\nopen('/tmp/debug.log', 'x')\n"
                    + SOLUTION.read_text())
    done = teacher.grade("--seeds=1,2", "--", "bot.py")
    assert done.returncode == 0, done.stdout + done.stderr


@for_teachers("landlock-root")
def test_cpp_is_built_inside_with_its_own_headers_and_their_sources(teacher):
    write("ada/parts/all.h", SOLUTION.with_suffix(".cpp").read_text())
    write("ada/bot.cpp", '#include "parts/all.h"\n#include "inlined.cpp"\n#include "apart.h"\n'
                         "int both = apart() + inlined();\n")
    for name in ("apart", "inlined"):
        write(f"ada/{name}.h", f"int {name}();\n")
        write(f"ada/{name}.cpp", f"int {name}() {{ return 1; }}\n")
    write("ada/first_try.cpp", "int main() {}\n")
    assert teacher.grade("--seeds=1", "--", "ada").returncode == 0
    write("ada/parts/all.h", "#error it has changed\n")
    assert "it has changed" in teacher.grade("--seeds=1", "--", "ada").stdout


@both_methods
def test_a_file_in_the_home_folder_brings_only_sources_along(teacher):
    write(teacher.home / "diary.txt", "")
    write(teacher.home / "helper.py", "")
    write(teacher.home / "bot.py", "import os\nprint(*sorted(os.listdir()))")
    done = teacher.grade("--seeds=1", "--", teacher.home / "bot.py")
    assert "| bot.py helper.py\n" in done.stdout


# Refuses Landlock's first call, as an older kernel does, and then becomes the command.
WITHOUT_LANDLOCK = """import ctypes, os, struct, sys
steps = [(0x20, 0, 0, 0), (0x15, 0, 1, 444), (0x06, 0, 0, 0x50000 | 38), (0x06, 0, 0, 0x7FFF0000)]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
prctl = ctypes.CDLL(None).prctl
assert prctl(38, 1, 0, 0, 0) == 0
assert prctl(22, 2, struct.pack("HP", len(steps), ctypes.addressof(code))) == 0
os.execv(sys.argv[1], sys.argv[1:])
"""


@for_teachers("landlock-user")
@pytest.mark.parametrize("command", [("grade", "1", "--roster=class"),
                                     ("tournament", "class", "--rounds=1", "--set=ticks=4")])
def test_with_no_confinement_nothing_runs_until_the_user_says_so(teacher, command):
    for name in ("ada", "ben"):
        write(f"class/{name}.py", f"open({os.getcwd()!r} + '/ran', 'w')")
    old_machine = (sys.executable, "-c", WITHOUT_LANDLOCK, HAMLET, *command)
    done = teacher.run(*old_machine)
    assert done.returncode == 2 and sorted(os.listdir()) == [".keep", "class"]
    for words in ("bubblewrap: namespaces are refused", "Landlock: the kernel", "--no-sandbox"):
        assert words in done.stderr
    assert teacher.run(*old_machine, "--no-sandbox").returncode == 0 and Path("ran").exists()


@both_methods
@pytest.mark.parametrize("flags", [(), ("--no-sandbox",)])
def test_a_grader_that_is_killed_leaves_no_process(teacher, start, flags):
    write("bot.sh", "(echo a; exec sleep 600) & (echo b; exec sleep 600) & wait")
    grader = start(HAMLET, "grade", "1", "--stall-timeout=600", *flags, "--", "sh", "bot.sh",
                   **teacher.options())
    log = Path("grades/01-connect-seed1-Ada.log")
    await_true(lambda: log.exists() and len(log.read_text().split()) == 2)
    family = descendants_of(grader.pid)
    await_true(lambda: [Path(f"/proc/{pid}/comm").read_text()
                        for pid in family].count("sleep\n") == 2)
    grader.kill()
    await_true(lambda: not any(map(is_running, family)))


@both_methods
def test_gradescope_shows_a_student_nothing_of_the_seeds(teacher):
    for deed in ("1 / 0", "turn.say('Hello')", "turn.go_to(f'told {turn.world.seed}')"):
        write("ada/bot.py", "import hamlet\nclass Tell(hamlet.Bot):\n    def think(self, turn):\n"
                            f"        print('told', turn.world.seed); {deed}\n"
                            "hamlet.bot_main(Tell())")
        teacher.grade("--seeds=7171,7272", "--gradescope=results.json", "--", "ada")
        results = json.loads(Path("results.json").read_text())
        assert "told" in results.pop("extra_data")["feedback"]
        assert results["stdout_visibility"] == "hidden"
        assert any(test["output"] for test in results["tests"])
        for secret in ("7171", "7272", "told", "grades/"):
            assert secret not in json.dumps(results)


@for_teachers("bubblewrap-root", "bubblewrap-user", "landlock-root", "landlock-user")
def test_a_bot_from_the_class_page_reads_nothing_of_the_class(teacher):
    with serve_class(**teacher.options()) as room:
        assert room["Ben"].run(1, code_of(1, language="cpp"), language="cpp")["score"] == 10
        paths = [str(path.resolve()) for path in (
            Path("class/class.db"), Path("class/tokens.csv"), Path("names.txt"), SOLUTION,
            Path(f"class/work/student-{room.slips['Ben']['id']}/bot.cpp"))]
        assert all(Path(path).exists() for path in paths)
        code = (f"for path in {paths}:\n    try:\n        print(open(path, 'rb').read(9))\n"
                "    except OSError:\n        print('no')\n")
        prints = room["Ann"].run(1, code)["result"]["replays"][0]["prints"]
        assert [text for _, _, text in prints] == ["no"] * len(paths)
