import json
import subprocess
import sys
from pathlib import Path

from support.server import run_server

EXAMPLE_PATH = Path(__file__).parents[3] / "examples/murmur/simulated_AS.wav"
NO_TORCH_SCRIPT = "import sys; sys.modules['torch'] = None; from argxai.cli.main import main; main()"


def test_cli_without_torch_matches_api_explanation_and_figure(tmp_path):
    command = ["explain", "murmur", EXAMPLE_PATH, "--format", "json", "--figure", tmp_path / "diagram.svg"]
    cli_output = subprocess.run(
        [sys.executable, "-c", NO_TORCH_SCRIPT, *command], capture_output=True, check=True
    ).stdout
    complete_upload, truncated_upload = (
        {"file": (EXAMPLE_PATH.name, content)}
        for content in (EXAMPLE_PATH.read_bytes(), EXAMPLE_PATH.read_bytes()[:9000])
    )
    with run_server("--only", "murmur") as server:
        api_explanation = server.client.post("/v1/packs/murmur/explain", files=complete_upload).json()
        api_figure = server.client.post("/v1/packs/murmur/figure", files=complete_upload).content
        child_explanation = server.client.post(
            "/v1/packs/murmur/explain", files=complete_upload, data={"age": "6"}
        ).json()
        error_response = server.client.post("/v1/packs/murmur/explain", files=truncated_upload)
    assert api_explanation["verdict"]["hypothesis"] == "AS"
    assert api_explanation == json.loads(cli_output)
    assert api_figure == (tmp_path / "diagram.svg").read_bytes()
    assert child_explanation["verdict"]["reasons"][0]["code"] == "child"
    assert (error_response.status_code, "truncated" in error_response.json()["detail"]) == (422, True)
