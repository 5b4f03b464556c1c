"""The locations of the public data sets and of the `argxai` command."""

import os
import sys
from pathlib import Path

DATA_DIRECTORY = Path(os.environ.get("ARGXAI_DATA", Path(__file__).parents[2] / "shared" / "data"))
ARGXAI_EXECUTABLE = str(Path(sys.executable).with_name("argxai"))
