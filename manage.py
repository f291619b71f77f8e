#!/usr/bin/env python3
"""The `phasemark` command, from a checkout. Outside a virtual environment it uses the one that `make` installs."""

import os
import sys
from importlib.metadata import distribution
from pathlib import Path

if __name__ == "__main__":
    installed = Path(__file__).resolve().parent / ".venv" / "bin" / "phasemark"
    if sys.prefix == sys.base_prefix and installed.exists():
        os.execv(installed, [installed, *sys.argv[1:]])
    try:
        from config.cli import main

        distribution("phasemark")
    except ModuleNotFoundError:
        sys.exit("Phasemark is not installed. Run: make install")
    main()
