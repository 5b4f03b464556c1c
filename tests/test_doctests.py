"""The examples in docstrings give the output that they show."""

import doctest
from importlib import import_module

import pytest

from support.manual import ROOT

# Only modules that contain an example are imported, since importing all of them would load torch.
MODULE_NAMES = sorted(
    ".".join((package_name, *path.relative_to(ROOT / directory).with_suffix("").parts)).removesuffix(".__init__")
    for directory, package_name in {"argxai": "argxai", "api": "argxai.api"}.items()
    for path in (ROOT / directory).rglob("*.py")
    if ">>> " in path.read_text("utf-8")
)


def test_modules_with_doctests_are_found():
    assert "argxai.pack" in MODULE_NAMES


@pytest.mark.parametrize("module_name", MODULE_NAMES)
def test_doctests_pass(module_name):
    results = doctest.testmod(import_module(module_name))
    assert results.attempted > 0
    assert results.failed == 0
