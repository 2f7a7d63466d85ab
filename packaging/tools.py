"""The programs that build and install the packages, kept in a cache folder outside the checkout."""

import os
import subprocess
import sysconfig
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
DIST = PROJECT / "dist"
BINARY = "kb.exe" if os.name == "nt" else "kb"


def install() -> Path:
    """Gives the folder that holds them."""
    home = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "kb-packaging"
    venv.create(home, with_pip=True)
    programs = Path(sysconfig.get_path("scripts", "venv", {"base": str(home)}))
    subprocess.run([programs / "pip", "install", "--quiet", "--requirement", PROJECT / "packaging/requirements.txt"], check=True)
    return programs
