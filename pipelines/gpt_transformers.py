"""The same as `python -m plypipe.gpt`, with no need to install the package."""

import runpy
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "python"))
runpy.run_module("plypipe.gpt", run_name="__main__")
