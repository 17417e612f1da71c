import os
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

from editor_support import DAVE
from support import BIN, ROOT, check_json


def documented(language):
    return re.search(f"```{language}\n(.*?)```", (ROOT / "docs/reference/server.md").read_text(), re.DOTALL)[1]


@pytest.mark.skipif(not shutil.which("nvim") and not os.environ.get("CI"), reason="needs nvim")
def test_the_documented_lines_give_a_working_editor(tmp_path):
    file, script = tmp_path / "my puzzle.logic", tmp_path / "test.lua"
    file.write_bytes(DAVE.replace("fact f1: Smart(dave)\n", "").replace("\n", "\r\n").encode())
    script.write_text(documented("lua") + Path(__file__).with_name("smoke.lua").read_text())
    env = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "XDG_STATE_HOME": str(tmp_path)}
    command = ["nvim", "--headless", "--clean", "-n", "-l", script, file]
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    assert b"plan " in file.read_bytes() and b"\n" not in file.read_bytes().replace(b"\r\n", b"")
    assert [result["answer"] for result in check_json(file)[0]["results"]] == ["true"]


def test_the_lines_for_helix_name_the_installed_command():
    settings = tomllib.loads(documented("toml"))
    (server,) = settings["language"][0]["language-servers"]
    assert shutil.which(settings["language-server"][server]["command"], path=BIN)
