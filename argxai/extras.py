"""The guard for imports of optional dependencies."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from argxai.schema.errors import MissingExtra

# The top-level modules that each extra in pyproject.toml provides.
EXTRA_MODULES = {
    "cds": ("cryptography",),
    "cluster": ("dask", "distributed"),
    "embeddings": ("sklearn",),
    "lightgbm": ("lightgbm",),
    "lime": ("lime",),
    "networks": ("pgmpy",),
    "parquet": ("pyarrow",),
    "pyarg": ("py_arg",),
    "sklearn": ("skops",),
    "shap": ("shap",),
    "studies": ("statsmodels",),
    "train": ("torch", "transformers"),
    "umap": ("numba", "umap"),
    "xgboost": ("xgboost",),
}


@contextmanager
def guard_optional_imports(feature: str, *, alternative: str | None = None) -> Iterator[None]:
    """Convert a failed import of an optional dependency into an error that gives the install command.

    The extra is looked up from the name of the missing module. onnxruntime is optional too, because it has no build
    for Python 3.15. Any other `ModuleNotFoundError` propagates unchanged.

    Args:
        feature: The subject of the error message, such as "Reading Parquet".
        alternative: A sentence that says how to proceed without the dependency.

    Raises:
        MissingExtra: If the `with` block imports an optional dependency that is not installed.
        ModuleNotFoundError: If the missing module is not an optional dependency.
    """
    try:
        yield
    except ModuleNotFoundError as error:
        module_name = (error.name or "").partition(".")[0]
        extra = next((extra for extra, modules in EXTRA_MODULES.items() if module_name in modules), None)
        if extra:
            problem = f"{feature} needs the '{extra}' extra."
            remedy = f'In a clone of argxai, run: pip install ".[{extra}]"'
        elif module_name != "onnxruntime":
            raise
        elif sys.version_info >= (3, 15):
            problem = f"{feature} needs onnxruntime, which has no build for Python 3.15 or later."
            remedy = "Use Python 3.14. In a clone of argxai, run: python3.14 -m venv .venv && .venv/bin/pip install ."
        else:
            problem = f"{feature} needs onnxruntime, which is not installed."
            remedy = "Run: pip install onnxruntime"
        raise MissingExtra(problem, cure=f"{alternative} {remedy}" if alternative else remedy) from None
