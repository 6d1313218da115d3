"""How each kind of block is run."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from harness import HAMLET, ROOT, run
from terminal import commands_of

GREETER = ROOT / "client/python/examples/greeter.py"
# What a page may take for granted, if it names it and does not make it.
BROUGHT = {"bot.py": GREETER, "worlds/": ROOT / "worlds", "docker/": ROOT / "docker",
           "client/python/examples/": ROOT / "client/python/examples"}
# Debian has no Gymnasium; ./dev makes a Python that has.
RL_PYTHON = shutil.which(Path.home() / ".cache/hamlet/venv/bin/python")
BRIEFLY = "--ticks 12 --stall-timeout 60 --overwrite --record snippet.hamlet"
CPP_PRELUDE = ["<cstdio>", "<cstdlib>", "<string>", "<vector>", '"hamlet/client/hamlet.h"']


def steps_of(block):
    """Its commands, each with the lines shown under it."""
    if block.language == "sh":
        return [(command, []) for command in commands_of(block.text)]
    before, *steps = re.split(r"(?m)^\$ ", block.text.replace("\\\n", ""))
    assert not before, f"{block.where}: a console block starts with $"
    return [(command, shown) for command, *shown in map(str.splitlines, steps)]


def is_commands(block):
    return block.language in ("sh", "console") and not block.file


def copy_of_world(terminal, source):
    folder = terminal.folder / "snippet-world"
    shutil.rmtree(folder, ignore_errors=True)
    return Path(shutil.copytree(source, folder))


def play(terminal, world, flags=""):
    output = terminal.run(f"hamlet run {world} {flags} {BRIEFLY}")
    assert not re.search(r"\.asl:\d+", output), output


def run_toml(terminal, block):
    """Laid over the world that the fence names, or else over an open square."""
    if block.world == "lesson":
        folder = copy_of_world(terminal, ROOT / "lessons/01-connect")
        (folder / "lesson.toml").write_text(block.text)
        output = terminal.run(f"hamlet grade {folder} --seeds 1 -- {folder}/solution.py")
        assert "FAIL" not in output, output
        return
    folder = copy_of_world(terminal, ROOT / "worlds" / (block.world or "crowd"))
    (folder / "snippet.toml").write_text(block.text)
    for program in terminal.folder.glob("*.asl"):
        shutil.copy(program, folder)
    text, found = re.subn(r"(?ms)^(include = \[.*?),?\s*\]", r'\1, "snippet.toml"]',
                          (folder / "world.toml").read_text(), 1)
    (folder / "world.toml").write_text(text if found else f'include = ["snippet.toml"]\n{text}')
    play(terminal, folder, "--transport inproc")
    if "[analysis" in block.text:
        terminal.run("hamlet report snippet.hamlet --json")


def run_agentspeak(terminal, block):
    """As the first AgentSpeak mind of the world that the fence names, or else as a guest."""
    if not block.world:
        terminal.write("snippet.asl", block.text)
        return play(terminal, "sandbox", "--cast Guest=snippet.asl")
    folder = copy_of_world(terminal, ROOT / "worlds" / block.world)
    mind = re.search(r'mind = "(.*?\.asl)"', (folder / "world.toml").read_text())[1]
    (folder / mind).write_text(block.text)
    play(terminal, folder, "--transport inproc")


def run_python(terminal, block):
    if "bot_main" in block.text:
        terminal.write("snippet.py", block.text)
        return play(terminal, "town", "--cast 'Bruno=hamlet bot snippet.py'")
    terminal.write("snippet.py", terminal.localised(block.text))
    imports = "\n".join(re.findall(r"(?m)^import (?:gymnasium|pandas)\b", block.text))
    for python in filter(None, [sys.executable, RL_PYTHON]):
        if run(python, "-c", imports).returncode == 0:
            terminal.install("python3", python)
            return terminal.run("python3 snippet.py", to_its_end=True)
    terminal.skipped.append(f"{block.where} cannot {imports}")


def build_cpp(blocks, folder):
    """One program, which runs the block that SNIPPET names. A block with no main is the body of
    one. It is built as a reader's bot is, so it can use only the public API."""
    includes, bodies, calls = list(CPP_PRELUDE), [], []
    for number, block in enumerate(blocks):
        includes += re.findall(r"(?m)^#include (\S+)", block.text)
        code = re.sub(r"(?m)^#include .*", "", block.text)
        code = f'#line {int(block.where.partition(":")[2]) + 1} "{block.where}"\n{code}'
        if "int main(" not in code:
            code = f"int main(int, char**) {{\nusing namespace hamlet;\n{{\n{code}}}\nreturn 0;\n}}"
        arguments = "" if "int main()" in code else "argc, argv"
        bodies.append(f"namespace snippet{number} {{\n{code}\n}}")
        calls.append(f'if (which == "{block.where}") return snippet{number}::main({arguments});')
    source = folder / "snippets.cpp"
    source.write_text("\n".join([
        *(f"#include {header}" for header in includes), *bodies,
        'int main(int argc, char** argv) {\nconst std::string which = std::getenv("SNIPPET");',
        *calls, "return 3;\n}\n"]))
    command = ["env", f"XDG_CACHE_HOME={folder}", str(HAMLET), "bot", str(source)]
    built = subprocess.run([*command, "--build"], capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    return command


def printed_by(block):
    """What the comments on its calls of puts say that they print."""
    return [line for text in re.findall(r"(?m)^std::puts\(.*;  // (.*)", block.text)
            for line in (text, "...")]


def run_cpp(terminal, block, program):
    terminal.install("snippet", "env", f"SNIPPET={block.where}", *program)
    if re.search("bot_main|run_bot", block.text):
        return play(terminal, "town", "--cast Bruno=snippet")
    terminal.write("snippet", "#!/bin/sh\nexec snippet\n")
    (terminal.folder / "snippet").chmod(0o755)
    terminal.run("./snippet", printed_by(block))


def run_lua(terminal, block):
    folder = copy_of_world(terminal, ROOT / "worlds/sandbox")
    (folder / "snippet.lua").write_text(block.text)
    terminal.run(f"hamlet check {folder} --set rules.snippet.script=snippet.lua")


RUNNERS = {"toml": run_toml, "lua": run_lua, "prolog": run_agentspeak, "python": run_python}


def is_used(block, page):
    """Whether another block names the file, or its folder."""
    name = re.escape(block.file.split("/")[0])
    return any(re.search(rf"(?<![\w-]){name}\b", other.text) for other in page.blocks
               if other is not block and not other.excuse
               and (is_commands(other) or "/" not in block.file))


def waits_for_its_folder(block, page):
    return f"hamlet new {block.file.split('/')[0]} " in page.text


def bring(terminal, page):
    commands = "".join(block.text for block in page.blocks if is_commands(block))
    if "pip install" in commands or "bots.md#python" in page.prose:
        terminal.install_client()
    for name, source in BROUGHT.items():
        if re.search(rf"(?<![\w/]){re.escape(name)}", commands):
            (shutil.copytree if source.is_dir() else shutil.copy)(source, terminal.folder / name)
    for block in page.blocks:
        if block.file and not block.excuse and not waits_for_its_folder(block, page):
            terminal.write(block.file, block.text)


def run_page(terminal, page, cpp_program):
    """`cpp_program` gives what build_cpp made, and is called only if the page needs it."""
    bring(terminal, page)
    for block in page.blocks:
        print(block.where)
        if block.excuse:
            continue
        if is_commands(block):
            for command, shown in steps_of(block):
                terminal.run(command, shown)
        elif block.language == "cpp":
            run_cpp(terminal, block, cpp_program())
        elif block.file:
            assert is_used(block, page), f"{block.where}: no command uses {block.file}"
            if waits_for_its_folder(block, page):
                terminal.write(block.file, block.text)
        else:
            assert block.language in RUNNERS, \
                f"{block.where}: name the block's file, or write <!-- not run: REASON --> above it"
            RUNNERS[block.language](terminal, block)
    terminal.stop_server()
