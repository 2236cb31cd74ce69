#!/usr/bin/env python3
"""Plays one game of Teeko between two programs, and writes each position to teeko.log."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

ENVIRONMENT = Path(__file__).resolve().parent.parent / ".venv"

if __name__ == "__main__":
    python = ENVIRONMENT / "bin" / "python"
    if python.exists() and Path(sys.executable).parent != python.parent:
        os.execv(python, [str(python), *sys.argv])
    if not find_spec("bw"):
        sys.exit(f"teeko-engine.py: run `make setup` in {ENVIRONMENT.parent} first")

    from bw.cli.teeko_engine import main

    main()
