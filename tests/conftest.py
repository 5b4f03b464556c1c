import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # some tests import onnxruntime themselves

ROOT = Path(__file__).parent.parent
DATA_DIRECTORY = Path(os.environ.get("ARGXAI_DATA", ROOT.parent / "shared" / "data"))

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="Fail if a test is skipped and the data sets exist.")


def pytest_sessionfinish(session):
    """Fail the run under `--fail-on-skip` if `DATA_DIRECTORY` exists and a test or module was skipped."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if not (reporter and session.config.getoption("--fail-on-skip") and DATA_DIRECTORY.is_dir()):
        return
    if skipped_count := len(reporter.stats.get("skipped", [])):
        reporter.write_line(f"\nERROR: {skipped_count} skipped, although the data sets exist.", red=True)
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def data_dir():
    if not DATA_DIRECTORY.is_dir():
        pytest.skip(f"the public data sets are not at {DATA_DIRECTORY}; set ARGXAI_DATA")
    return DATA_DIRECTORY


@pytest.fixture(scope="module")
def browser():
    from support.browser import launch_chromium

    with launch_chromium() as browser_instance:
        yield browser_instance


@pytest.fixture(scope="session")
def tloc():
    import argxai

    return argxai.load_pack("tloc")
