"""`launch.py MODULE:FUNCTION ARGUMENT...` calls the function, then runs `skillgauge ARGUMENT...`."""

import pkgutil
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
    pkgutil.resolve_name(sys.argv[1])()
    from skillgauge.cli import main

    sys.exit(main(sys.argv[2:]))
