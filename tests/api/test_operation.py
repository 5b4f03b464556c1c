"""API keys, host checks, limits, logs, workers, startup and shutdown."""

import json
import shutil
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from argxai.api.pack_loading import load_served_packs
from argxai.api.settings import load_settings
from argxai.packs.loading import find_pack_directory, shipped_packs
from argxai.schema.errors import OptionError, PackError
from support.networks import write_random_pack
from support.problems import assert_problem_response
from support.server import ARGXAI_EXECUTABLE, build_environment, find_free_port, run_server, wait_until

EXPLAIN_PATH = "/v1/packs/tloc/explain"
CASE = {"findings": {"sweating": "present"}}
AUDIO_FILES = {"file": ("jane-doe.wav", (Path(__file__).parents[2] / "examples/murmur/simulated_AS.wav").read_bytes())}
ORIGIN = "https://ward.example.org"


def sum_metric(client, name, **labels):
    samples = (
        sample for family in text_string_to_metric_families(client.get("/metrics").text) for sample in family.samples
    )
    return sum(sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items())


def list_spawned_children(process):
    return [child for child in psutil.Process(process.pid).children() if "spawn_main" in " ".join(child.cmdline())]


@contextmanager
def suspend_process(process):
    process.suspend()
    try:
        yield
    finally:
        if process.is_running():
            process.resume()


def test_foreign_host_header_is_rejected_on_loopback(client):
    for host in ("rebound.example.org", "localhost.example.org:8000", "127.0.0.1@example.org"):
        assert_problem_response(client.get("/v1/packs", headers={"Host": host}), 400, "Host")
    assert all(client.get("/healthz", headers={"Host": host}).is_success for host in ("LOCALHOST:1", "[::1]:8000"))


def test_cors_is_disabled_by_default(client):
    assert "access-control-allow-origin" not in client.post(EXPLAIN_PATH, json=CASE, headers={"Origin": ORIGIN}).headers


def test_request_id_is_generated_or_propagated_and_logged(server, client):
    request_ids = {
        client.get("/healthz", headers={"X-Request-ID": provided_id}).headers["x-request-id"]
        for provided_id in ("", "a b")
    }
    assert len(request_ids) == 2 and "a b" not in request_ids
    assert client.get("/nowhere", headers={"X-Request-ID": "ward-7.1"}).headers["x-request-id"] == "ward-7.1"
    wait_until(lambda: "id=ward-7.1 method=GET route=other pack=- status=404" in server.log)


def test_logs_metrics_and_temporary_files_contain_no_patient_data(server, client):
    client.post(EXPLAIN_PATH, json=CASE)
    client.post(f"{EXPLAIN_PATH}?name=jane-doe", json={"findings": {"sweating": "jane-doe"}})
    client.get("/v1/packs/jane-doe")
    client.get("/jane-doe/sweating")
    client.post("/v1/packs/murmur/explain", files={"file": ("jane-doe.wav", b"jane-doe" * 300_000)})
    client.post("/v1/packs/ecg/explain", files={"file": ("jane-doe.hea", b"jane-doe sweating")})
    client.post(
        "/v1/packs/ecg/explain", content=b"jane-doe", headers={"content-type": "multipart/form-data; boundary=b"}
    )
    client.post("/v1/packs/tloc/batch", files={"file": ("jane-doe.csv", b"sweating,jane-doe\njane-doe,1\n")})
    remaining_files = [path for path in server.temporary_directory.rglob("*") if path.is_file()]
    assert {path.suffix for path in remaining_files} == {".db"}  # the counters
    for text in (client.get("/metrics").text, server.log, *(path.read_text("latin-1") for path in remaining_files)):
        assert "jane-doe" not in text and "sweating" not in text
    assert (
        sum_metric(client, "argxai_requests_total", route="/v1/packs/{pack}/explain", pack="murmur", status="422") >= 1
    )


def test_oversized_body_is_rejected_before_upload(server):
    with socket.create_connection(("127.0.0.1", httpx.URL(server.url).port)) as connection:
        request_head = (
            f"POST {EXPLAIN_PATH} HTTP/1.1\r\nHost: localhost\r\n"
            "Content-Type: application/json\r\nContent-Length: 40000000"
        )
        connection.sendall(f"{request_head}\r\n\r\n".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
    chunked_response = server.client.post(
        EXPLAIN_PATH, content=iter([b" " * 2**20] * 3), headers={"content-type": "application/json"}
    )
    assert "2 MB" in assert_problem_response(chunked_response, 413, "body")["detail"]


@pytest.fixture(scope="module")
def restricted_server(tmp_path_factory):
    pack_directory = tmp_path_factory.mktemp("own") / "pack"
    write_random_pack(pack_directory, seed=1)
    settings = {
        "ARGXAI_API_KEYS": "first, second",
        "ARGXAI_CORS_ORIGINS": ORIGIN,
        "ARGXAI_ALLOWED_HOSTS": "cds.example.org",
        "ARGXAI_MAX_QUEUE": "2",
        "ARGXAI_MAX_SLOW_QUEUE": "1",
        "ARGXAI_MAX_UPLOAD_MB": "1",
    }
    with run_server("--only", "tloc", "--only", "murmur", "--pack", pack_directory, **settings) as server:
        server.client.headers["X-API-Key"] = "second"
        yield server


def test_only_selected_packs_are_served(restricted_server):
    assert [summary["id"] for summary in restricted_server.client.get("/v1/packs").json()] == [
        "tloc",
        "murmur",
        "random",
    ]


def test_every_route_except_probes_requires_api_key(restricted_server):
    with httpx.Client(base_url=restricted_server.url, trust_env=False) as anonymous:
        for path, operations in anonymous.get("/openapi.json").json()["paths"].items():
            for method, operation in operations.items():
                response = anonymous.request(method, path.format(pack="tloc", name="a"), headers={"X-API-Key": "secon"})
                if path in ("/healthz", "/readyz"):
                    assert response.is_success and "security" not in operation
                else:
                    assert assert_problem_response(response, 401, "Authorization") and operation["security"]
        assert anonymous.post(EXPLAIN_PATH, json=CASE, headers={"Authorization": "Bearer first"}).is_success


def test_configured_origin_and_host_are_allowed(restricted_server):
    preflight_headers = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "content-type,x-api-key",
    }
    assert restricted_server.client.options(EXPLAIN_PATH, headers={"Origin": ORIGIN, **preflight_headers}).is_success
    assert not restricted_server.client.options(
        EXPLAIN_PATH, headers={"Origin": "https://other.example.org", **preflight_headers}
    ).is_success
    rejected = restricted_server.client.post(
        EXPLAIN_PATH, json={}, headers={"Origin": ORIGIN, "Host": "cds.example.org"}
    )
    assert (rejected.status_code, rejected.headers["access-control-allow-origin"]) == (422, ORIGIN)


def test_oversized_upload_returns_413(restricted_server):
    assert_problem_response(
        restricted_server.client.post("/v1/packs/murmur/explain", files={"file": ("a.wav", bytes(2**20))}), 413, "body"
    )


def test_full_inline_queue_returns_503(restricted_server):
    body = json.dumps(CASE)
    request_head = (
        f"POST {EXPLAIN_PATH} HTTP/1.1\r\nHost: localhost\r\nX-API-Key: first\r\nContent-Type: application/json"
    )
    with ExitStack() as stack:
        address = ("127.0.0.1", httpx.URL(restricted_server.url).port)
        connections = [stack.enter_context(socket.create_connection(address)) for _ in range(8)]
        for connection in connections:  # so that each has been accepted
            connection.sendall(b"HEAD /nowhere HTTP/1.1\r\nHost: localhost\r\n\r\n")
            connection.recv(4096)
        with suspend_process(psutil.Process(restricted_server.process.pid)):
            for connection in connections:
                connection.sendall(f"{request_head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        statuses = sorted(connection.recv(12)[-3:] for connection in connections)
    assert statuses == [b"200"] * 2 + [b"503"] * 6


def test_blocked_worker_process_does_not_delay_findings_and_is_replaced(restricted_server):
    [process] = list_spawned_children(restricted_server.process)
    with ThreadPoolExecutor() as pool, suspend_process(process):
        futures = [
            pool.submit(restricted_server.client.post, "/v1/packs/murmur/predict", files=AUDIO_FILES) for _ in range(2)
        ]
        [rejected] = wait_until(lambda: [future for future in futures if future.done()])
        assert (
            "queue" in assert_problem_response(rejected.result(), 503)["detail"]
            and rejected.result().headers["retry-after"]
        )
        assert restricted_server.client.post(EXPLAIN_PATH, json=CASE).is_success
        [blocked] = [future for future in futures if not future.done()]
        process.kill()
        assert "replaced" in assert_problem_response(blocked.result(), 503)["detail"]
    assert restricted_server.client.post("/v1/packs/murmur/predict", files=AUDIO_FILES).json()["top"] == "AS"


def test_job_is_killed_on_timeout():
    with run_server("--only", "tloc", ARGXAI_SLOW_SECONDS="0.01") as server:
        assert (
            "0.01 s"
            in assert_problem_response(server.client.post("/v1/packs/tloc/batch", json={"cases": [CASE]}), 503)[
                "detail"
            ]
        )
        assert list_spawned_children(server.process) == []


def test_killed_worker_is_replaced_and_shutdown_completes_active_requests():
    with run_server("--only", "tloc", workers=2) as server:
        client = server.client
        client.headers["Connection"] = "close"
        wait_until(lambda: sum_metric(client, "argxai_worker_starts_total") == 2)
        list_spawned_children(server.process)[0].kill()
        assert all(client.post(EXPLAIN_PATH, json=CASE).is_success for _ in range(5))
        wait_until(lambda: sum_metric(client, "argxai_worker_starts_total") == 3)
        assert sum_metric(client, "argxai_requests_total", pack="tloc", status="200") == 5

        with client.stream("POST", "/v1/packs/tloc/batch", json={"cases": [CASE] * 150}) as response:
            descendants = psutil.Process(server.process.pid).children(recursive=True)
            for process in (server.process, *descendants):  # as systemd does
                process.send_signal(signal.SIGTERM)
            assert ["verdict" in json.loads(line) for line in response.iter_lines()] == [True] * 150
        assert server.process.wait(60) == 0
        wait_until(
            lambda: not any(child.is_running() and child.status() != psutil.STATUS_ZOMBIE for child in descendants)
        )
        assert list(server.temporary_directory.iterdir()) == []


@pytest.mark.parametrize("workers", ["1", "2"])
def test_invalid_pack_fails_startup_with_its_error(tloc, tmp_path, workers):
    pack_directory = shutil.copytree(tloc.directory, tmp_path / "clinic")
    (pack_directory / "rules.yaml").write_text(
        (pack_directory / "rules.yaml").read_text().replace("palpitations", "palpitatons")
    )
    command = [
        ARGXAI_EXECUTABLE,
        "serve",
        "--pack",
        pack_directory,
        "--port",
        str(find_free_port()),
        "--workers",
        workers,
    ]
    result = subprocess.run(command, capture_output=True, text=True, env=build_environment(), timeout=120)
    assert result.returncode == 1
    assert (
        result.stderr.count("palpitatons") == 1 and "rules.yaml" in result.stderr and "Traceback" not in result.stderr
    )


def test_recordings_pack_with_unknown_explainer_is_not_served(tmp_path):
    pack_directory = shutil.copytree(find_pack_directory("ecg"), tmp_path / "clinic")
    (pack_directory / "pack.yaml").write_text(
        (pack_directory / "pack.yaml").read_text().replace("native_guide:", "native_gide:")
    )
    with pytest.raises(PackError, match="native_gide"):
        load_served_packs(load_settings(only=[str(pack_directory)]))


def test_user_pack_overrides_builtin_pack_but_not_another_user_pack(tloc, tmp_path):
    first, second = (str(shutil.copytree(tloc.directory, tmp_path / name)) for name in ("first", "second"))
    packs = load_served_packs(load_settings(packs=[first]))
    assert sorted(packs) == shipped_packs() and packs["tloc"].directory.name == "first"
    with pytest.raises(PackError, match="both have the id 'tloc'"):
        load_served_packs(load_settings(packs=[first, second]))


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "ward.example.org", ""])
def test_non_loopback_host_requires_api_key(monkeypatch, host):
    monkeypatch.setenv("ARGXAI_API_KEY", " ")
    monkeypatch.setenv("ARGXAI_API_KEYS", ",")
    with pytest.raises(OptionError, match="ARGXAI_API_KEY"):
        load_settings(host=host)
    assert load_settings(host=host, api_key="secret").accepted_keys == [b"secret"]


def test_invalid_setting_error_names_its_variable(monkeypatch):
    monkeypatch.setenv("ARGXAI_MAX_QUEUE", "many")
    with pytest.raises(OptionError, match="ARGXAI_MAX_QUEUE"):
        load_settings()
