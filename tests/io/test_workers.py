import os
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path

import pytest

from argxai.io.workers import WorkerPool


def test_a_worker_runs_its_initializer_and_ignores_sigint(tmp_path):
    with WorkerPool(1, partial(os.chdir, tmp_path)) as pool:
        worker_pid = pool.submit(os.getpid).result()
        os.kill(worker_pid, signal.SIGINT)
        assert pool.submit(os.getpid).result() == worker_pid
        assert pool.submit(Path.cwd).result() == tmp_path.resolve()
        temporary_directory = Path(pool.submit(tempfile.gettempdir).result())
    assert not temporary_directory.exists()


def test_kill_workers_stops_a_running_job_and_removes_its_files():
    pool = WorkerPool(1)
    temporary_directory = Path(pool.submit(tempfile.mkdtemp).result()).parent
    future = pool.submit(time.sleep, 600)
    while not future.running():
        time.sleep(0.01)
    pool.kill_workers()
    pool.kill_workers()
    with pytest.raises(BrokenProcessPool):
        future.result(60)
    assert not temporary_directory.exists()


def test_a_worker_exits_and_removes_its_files_when_its_parent_is_killed():
    script = """if True:
        import os, signal, tempfile
        from argxai.io.workers import WorkerPool
        print((pool := WorkerPool(1)).submit(tempfile.mkdtemp).result(), flush=True)
        os.kill(os.getpid(), signal.SIGKILL)
    """
    # The worker inherits stdout, so this returns only after it has exited.
    process = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120, check=False)
    assert process.returncode == -signal.SIGKILL
    assert not Path(process.stdout.strip()).parent.exists()
