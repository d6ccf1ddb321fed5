"""The package as it is installed: its command, its types and its manual."""

import os
import re
import shlex
import signal
import subprocess
import sys
import sysconfig
import venv
from fractions import Fraction
from importlib import metadata
from pathlib import Path

import pytest

import trick

ROOT = Path(__file__).parents[2]
COMMAND = Path(sysconfig.get_path("scripts")) / "trick"


def run(*words, **options):
    return subprocess.run(words, capture_output=True, encoding="utf-8", check=False, **options)


def check_the_readmes_first_example(scripts, folder):
    example = re.search(r"^\$ trick (.*)\n(.*)", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE)
    flag, code = shlex.split(example[1])
    assert run(scripts / "trick", flag, code, cwd=folder).stdout == f"{example[2]}\n"
    program = f"import trick; print(trick.Session().eval({code!r}))"
    assert run(scripts / "python", "-c", program, cwd=folder).stdout == f"{example[2]}\n"
    script = ROOT / "scripts/twenty_one.trick"
    printed = run(scripts / "trick", "--seed", "0", script, cwd=folder).stdout
    assert printed == script.with_suffix(".out").read_text("utf-8")


def test_the_readmes_first_example(tmp_path):
    check_the_readmes_first_example(COMMAND.parent, tmp_path)


@pytest.mark.builds
def test_an_install_from_git(tmp_path):
    venv.create(tmp_path, with_pip=True)
    scripts = tmp_path / COMMAND.parent.name
    subprocess.run([scripts / "pip", "install", f"git+{ROOT.as_uri()}#subdirectory=python"], cwd=tmp_path, check=True)
    check_the_readmes_first_example(scripts, tmp_path)


def test_all_have_one_version():
    assert run(COMMAND, "--version").stdout == f"trick {trick.__version__}\n"
    assert metadata.version("trick-lang") == trick.__version__


def test_the_command_has_its_statuses_and_counts_its_memory():
    assert [run(COMMAND, *words).returncode for words in (["-e", "1 / 0"], ["--nonsense"])] == [1, 2]
    assert run(COMMAND, input="[é: 1] | keys").stdout == '["é"]\n'
    hoard = "".join(f"let d{n} = shuffle 1..100_000;" for n in range(40))
    assert "memory limit" in run(COMMAND, "--max-memory", "8M", "-e", hoard).stderr


@pytest.mark.skipif(os.name != "posix", reason="it dies by the signal only on Unix")
def test_ctrl_c_ends_the_command():
    endless = "1; 1..1_000_000_000_000 | count { it < 0 }"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([COMMAND, "--timeout", "60", "-e", endless], **pipes) as command:
        assert command.stdout.readline() == b"1\n"
        command.send_signal(signal.SIGINT)
        assert b"trick::interrupted" in command.stderr.read()
    assert command.returncode == -signal.SIGINT


def test_the_stubs_match_the_module(tmp_path):
    checked = run(sys.executable, "-m", "mypy.stubtest", "trick._native", cwd=tmp_path)
    assert checked.returncode == 0, checked.stdout


@pytest.mark.parametrize("page", ["README.md", "python/README.md", "docs/python.md"])
def test_the_manuals_examples(page):
    """A `# =>` line gives the value of the line above it."""
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    names = {"Fraction": Fraction, "Card": trick.Card}
    source, claims = re.subn(r"^(.+)\n# => (.*)", r"assert (\1) == (\2)", "".join(blocks), flags=re.MULTILINE)
    exec(source, names)
    assert claims > 0
