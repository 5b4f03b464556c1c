"""Run every speed and memory benchmark sequentially, each with its peer. This takes about 25 minutes.

    python -m benchmarks [NAME ...]

ARGXAI_DATA locates the public data sets. The accuracy benchmarks require training, and are run separately.
"""

import subprocess
import sys
from pathlib import Path

from benchmarks.paths import DATA_DIRECTORY

ECG_PEER_PYTHON = Path(__file__).parents[1] / ".venv-tsinterpret" / "bin" / "python"

BENCHMARKS: list[tuple[str, list[str | Path]]] = [
    ("explanation", []),
    ("dialogue", []),
    ("links", []),
    ("records", []),
    ("interfaces", []),
    ("argumentation", []),
    ("scaling", []),
    ("inference", [DATA_DIRECTORY / "networks"]),
    ("black_box", [DATA_DIRECTORY]),
    ("trees", []),
    ("batch", []),
    ("murmur_fit", [DATA_DIRECTORY]),
    ("murmur_speed", []),
    ("ecg_speed", ["peer", ECG_PEER_PYTHON]),
    ("ecg_speed", ["twelve"]),
    ("auscultation_speed", []),
    ("embeddings", []),
    ("studies", ["--simulations", "0"]),
    ("service", []),
]


def main() -> None:
    failed_names = []
    for name, arguments in BENCHMARKS:
        if sys.argv[1:] and name not in sys.argv[1:]:
            continue
        print(f"\n## {name}", flush=True)
        if missing_paths := [
            argument for argument in arguments if isinstance(argument, Path) and not argument.exists()
        ]:
            print(f"Skipped: {missing_paths[0]} is missing.")
        elif subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments]).returncode:
            failed_names.append(name)
    sys.exit(f"Failed: {', '.join(failed_names)}" if failed_names else None)


if __name__ == "__main__":
    main()
