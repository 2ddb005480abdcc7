import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from importlib.util import find_spec
from itertools import count, islice
from pathlib import Path

import pytest

import thence
from thence import cluster, workers
from thence.cli.main import app
from thence.pipeline import analyst

pytestmark = pytest.mark.skipif(
    not find_spec("ray") or sys.platform == "win32", reason="needs the ray extra, and POSIX"
)
THENCE = [sys.executable, "-m", "thence"]


def unused_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.fixture(scope="module", autouse=True)
def home():
    """Keeps Ray on loopback and out of the user's folders. Its sockets need a short path."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, pytest.MonkeyPatch.context() as patch:
        # Without this file, a head asks the clouds' metadata addresses where it runs.
        Path(folder, "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
        patch.setenv("HOME", folder)
        patch.setenv("RAY_TMPDIR", folder)
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        patch.setenv("RAY_AUTH_MODE", "token")
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())
        patch.delenv("RAY_ADDRESS", raising=False)
        yield Path(folder)


@pytest.fixture(scope="module")
def head(home):
    import ray

    port, log = unused_port(), home / "head.log"
    options = f"""start --head --block --node-ip-address 127.0.0.1 --port {port} --num-cpus 2
        --object-store-memory 100000000 --include-dashboard false --disable-usage-stats
        --dashboard-agent-listen-port 0 --min-worker-port 0 --max-worker-port 0"""
    with log.open("wb") as file:
        command = [sys.executable, "-u", "-m", "ray.scripts.scripts", *options.split()]
        started = subprocess.Popen(command, stdout=file, stderr=file, start_new_session=True)
    import psutil  # Ray brings it

    process = psutil.Process(started.pid)
    try:
        deadline = time.monotonic() + 90
        while "Ray runtime started" not in log.read_text():
            assert started.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield f"127.0.0.1:{port}", process
    finally:
        ray.shutdown()
        family = [process, *process.children(recursive=True)] if started.poll() is None else []
        for member in family:
            with suppress(psutil.Error):
                member.kill()
        psutil.wait_procs(family, 2)


def kill_a_busy_worker(head, command):
    import psutil

    while command.poll() is None:
        for process in head.children(recursive=True):
            with suppress(psutil.Error):
                if "ray::Map(_run)" in " ".join(process.cmdline()):
                    time.sleep(0.3)
                    process.send_signal(signal.SIGKILL)
                    return True
        time.sleep(0.02)
    return False


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("127.0.0.1:{closed}", "no Ray cluster answers"),
        ("127.0.0.1:{silent}", "no Ray cluster answers"),
        ("ray://127.0.0.1:{closed}", "give HOST:PORT"),
        ("local", "give HOST:PORT"),
    ],
)
def test_a_wrong_address_fails_at_once(address, message, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = address.format(closed=unused_port(), silent=server.getsockname()[1])
        with pytest.raises(thence.ThenceError, match=message):
            thence.Cluster(address)


def test_the_command_says_so_in_one_line_and_makes_no_file(examples, tmp_path):
    options = ["--db", tmp_path / "a.db", "--ray", f"127.0.0.1:{unused_port()}"]
    done = subprocess.run([*THENCE, "add", examples, *options], capture_output=True, timeout=30)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, b"", 1)
    assert not list(tmp_path.iterdir())


def test_a_missing_extra_gives_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(thence.ThenceError, match=r"pip install '\.\[ray\]'"):
        thence.Cluster()


def test_the_command_gives_the_same_lines_though_a_worker_is_killed(head, examples, tmp_path):
    file, out = examples / "stories.jsonl", tmp_path / "out.jsonl"
    with out.open("wb") as stream:
        arguments = [*THENCE, "analyze", file, "--ray", "auto"]
        given = {**os.environ, "RAY_ADDRESS": head[0]}
        command = subprocess.Popen(
            arguments, stdout=stream, stderr=subprocess.PIPE, text=True, env=given
        )
    try:
        killed = kill_a_busy_worker(head[1], command)
        errors = command.communicate(timeout=90)[1].splitlines()
    finally:
        command.kill()
    assert [line for line in errors if not line.startswith(("Articles", "thence: Ray:"))] == []
    assert (killed, command.returncode) == (True, 0)
    expected = [document.to_dict() for document in thence.analyze_many(thence.read(file), 1)]
    assert list(map(json.loads, out.read_bytes().splitlines())) == expected


@pytest.fixture
def small_rounds(head, monkeypatch):
    monkeypatch.setattr(cluster, "ROUND", 2)
    monkeypatch.setattr(workers, "_PARTITION", (10_000, 1))
    return thence.Cluster(head[0])


def test_adding_gives_the_same_collection_though_a_worker_dies_midway(
    small_rounds, news, examples, tmp_path, monkeypatch
):
    each, mark = workers._each, tmp_path / "died"

    def dying(work, jobs):
        records = each(work, jobs)
        if jobs[0].document.id == "nepal-2" and not mark.exists():
            mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return records

    monkeypatch.setattr(workers, "_each", dying)
    db, file = str(tmp_path / "news.db"), str(examples / "stories.jsonl")
    assert not app(["add", file, "--db", db, "--ray", small_rounds.address], standalone_mode=False)
    assert mark.exists()
    with thence.Collection(db) as collection:
        assert list(collection) == list(news)
        assert collection.stories() == news.stories()


def test_input_is_drawn_as_needed_and_a_worker_keeps_its_reader(small_rounds):
    def work(number):
        reader = analyst()
        time.sleep(0.4 * (number % 4 == 0))  # later ones finish first
        return number, vars(reader).setdefault("first", (os.getpid(), number))

    numbers = count()
    results = list(islice(workers.in_workers(work, numbers, lambda _: 1, small_rounds), 16))
    assert [number for number, _ in results] == list(range(16))
    assert next(numbers) <= 16 + 2 * 4
    readers = {reader for _, reader in results}
    assert len(readers) == len(dict(readers)) <= 4


def test_a_workers_error_is_the_callers(head):
    def work(_):
        raise thence.ModelError("damaged")

    with pytest.raises(thence.ModelError) as caught:
        list(workers.in_workers(work, [1], int, thence.Cluster(head[0], workers=1)))
    assert str(caught.value) == "damaged"


def test_a_worker_that_lacks_the_code_fails_in_one_line(head):
    driver = os.getpid()

    def load():
        if os.getpid() != driver:
            raise ModuleNotFoundError("No module named 'thence'")
        return str

    class Work:
        def __reduce__(self):
            return load, ()

    with pytest.raises(thence.ThenceError, match=r"No module named 'thence'.*every machine"):
        list(workers.in_workers(Work(), [1], int, thence.Cluster(head[0])))
