"""Run each page's `sh` and `python` blocks in order, in a temporary directory with `examples/` and the public `data/`.

A line `argxai serve ...` starts a real server on a free port, whose URL then replaces `localhost:8000`. Before any such
line, the URL is that of a server of the built-in packs.
"""

import os
import re
import shlex
import shutil
import subprocess
from contextlib import ExitStack

import pytest

from support.manual import PAGES, ROOT, list_code_fences
from support.server import ARGXAI_EXECUTABLE, build_environment, run_server

SEPARATELY_TESTED_PAGES = {"docs/tutorial.md"}  # tests/studies/test_tutorial.py
ADDRESS_PATTERN = re.compile(r"(?:http://)?(?:localhost|127\.0\.0\.1):8000")
SERVE_COMMAND_PATTERN = re.compile(r"^argxai serve\b(.*)\n", re.MULTILINE)


@pytest.fixture(scope="module")
def default_server():
    with run_server() as server:
        yield server


@pytest.fixture
def working_directory(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / ".curlrc").write_text('fail-with-body\nsilent\nshow-error\nnoproxy = "*"\n')
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run_shell(script):
    path = f"{ARGXAI_EXECUTABLE.parent}{os.pathsep}{os.environ['PATH']}"
    variables = build_environment(PATH=path, CURL_HOME=".", OMP_NUM_THREADS="1")
    command = ["bash", "-e", "-o", "pipefail", "-c", script]
    result = subprocess.run(command, env=variables, stdin=subprocess.DEVNULL, capture_output=True, timeout=600)
    assert result.returncode == 0, script + (result.stdout[-1000:] + result.stderr[-3000:]).decode(errors="replace")
    return result.stdout.decode(errors="replace")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if list_code_fences(page, "sh", "python") and page not in SEPARATELY_TESTED_PAGES]
)
def test_page_code_blocks_run(page, working_directory, request):
    blocks = list_code_fences(page, "sh", "python")
    if any(re.search(r"(?<![\w/])data/", block.content) for block in blocks):
        (working_directory / "data").symlink_to(request.getfixturevalue("data_dir"))
    server, namespace = None, {"__name__": "__main__"}

    def substitute_server_url(code):
        return ADDRESS_PATTERN.sub(lambda _: (server or request.getfixturevalue("default_server")).url, code)

    with ExitStack() as exit_stack:
        for block in blocks:
            if block.info == "python":
                line_padding = "\n" * (block.map[0] + 1)  # so that a traceback gives the page's own line
                exec(compile(line_padding + substitute_server_url(block.content), ROOT / page, "exec"), namespace)
                continue
            initial_script, *serve_segments = SERVE_COMMAND_PATTERN.split(block.content)
            run_shell(substitute_server_url(initial_script))
            for serve_arguments, script in zip(serve_segments[::2], serve_segments[1::2], strict=True):
                exit_stack.close()
                options = shlex.split(serve_arguments, comments=True)
                assert "--host" not in options, "Tests stay on loopback: fence this as text."
                reused_server = not options and request.getfixturevalue("default_server")
                server = reused_server or exit_stack.enter_context(run_server(*options))
                run_shell(substitute_server_url(script))


@pytest.mark.parametrize("page", ["README.md", "docs/semantics.md"])
def test_transcript_matches_command_output(page, working_directory):
    [transcript, *_] = (block.content for block in list_code_fences(page, "console") if block.content.startswith("$ "))
    command, expected_output = transcript.removeprefix("$ ").split("\n", 1)
    assert expected_output.split() == run_shell(command).split()
