"""Time each built-in pack and each dialogue move through Python, the command line, REST and the workbench.

    python -m benchmarks.interfaces

The cases are the packs' examples. The workbench latency is measured from selecting an example to the first frame after
the response, which contains the argument map and either the next question or the figure.
"""

import json
import subprocess
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import httpx
from playwright.sync_api import Page

import argxai
from benchmarks.paths import ARGXAI_EXECUTABLE
from benchmarks.server import open_browser_page, run_server
from benchmarks.timing import measure_milliseconds

EXAMPLES = {
    "tloc": "close_call",
    "dermatology": "close_call",
    "murmur": "simulated_AS",
    "auscultation": "simulated",
    "ecg": "simulated",
}
# Each move's CLI arguments and keyword arguments.
MOVES: dict[str, tuple[list[str], dict[str, Any]]] = {
    "predict": ([], {}),
    "why": (["epilepsy"], {"hypothesis": "epilepsy"}),
    "what-if": (["sweating=present"], {"changes": {"sweating": "present"}}),
    "challenge": (["--doubt", "eyes_closed"], {"challenges": [{"finding": "eyes_closed"}]}),
    "next": ([], {}),
    "sufficient": ([], {}),
    "positions": ([], {}),
}
_SELECT_EXAMPLE_SCRIPT = """(select, example) => new Promise((resolve) => {
  const [start, result] = [performance.now(), document.querySelector("#result")];
  const observer = new MutationObserver(() => {
    if (result.ariaBusy !== "false") return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
  });
  observer.observe(result, { attributeFilter: ["aria-busy"] });
  select.value = example;
  select.dispatchEvent(new Event("change"));
})"""


def measure_warm_median(job: Callable[[], object], run_count: int) -> float:
    job()
    return median(measure_milliseconds(job) for _ in range(run_count))


def time_python_cli_and_rest(
    client: httpx.Client, pack_name: str, move: str, cli_arguments: list[str], fields: dict[str, Any]
) -> str:
    pack = argxai.load_pack(pack_name)
    files = pack.list_example_files()[EXAMPLES[pack_name]]
    if not pack.modality.has_recordings:
        request_content = {"json": json.loads(files[0].read_bytes()) | fields}
    else:
        request_content = {"files": [("file", (path.name, path.read_bytes())) for path in files]}
    times = [
        measure_warm_median(partial(getattr(pack, move.replace("-", "_")), EXAMPLES[pack_name], **fields), 15),
        measure_warm_median(
            partial(subprocess.check_output, [ARGXAI_EXECUTABLE, move, pack_name, EXAMPLES[pack_name], *cli_arguments]),
            5,
        ),
        measure_warm_median(
            lambda: client.post(f"/v1/packs/{pack_name}/{move}", **request_content).raise_for_status(), 15
        ),
    ]
    return "".join(f"{duration:10.1f}" for duration in times)


def time_workbench(page: Page, url: str, pack_name: str) -> float:
    page.goto("about:blank")
    page.goto(f"{url}/#{pack_name}/case", wait_until="networkidle")
    return median(
        [page.get_by_label("Example").evaluate(_SELECT_EXAMPLE_SCRIPT, EXAMPLES[pack_name]) for _ in range(8)][1:]
    )


def main() -> None:
    print(f"{'Median ms':24}{'Python':>10}{'cold CLI':>10}{'REST':>10}{'workbench':>10}")
    with run_server() as (client, _), open_browser_page() as page:
        for pack_name in EXAMPLES:
            times = time_python_cli_and_rest(client, pack_name, "explain", [], {})
            print(
                f"{'explain ' + pack_name:24}{times}{time_workbench(page, str(client.base_url), pack_name):10.1f}",
                flush=True,
            )
        for move, (cli_arguments, fields) in MOVES.items():
            print(
                f"{move + ' tloc':24}{time_python_cli_and_rest(client, 'tloc', move, cli_arguments, fields)}",
                flush=True,
            )


if __name__ == "__main__":
    main()
