"""Where Phasemark keeps things on this machine."""

import hashlib
import os
from pathlib import Path

import platformdirs

# PostgreSQL refuses to run as root, and the account that runs it instead cannot see into root's home.
AS_ROOT = os.geteuid() == 0


def data_folder() -> Path:
    default = "/var/lib/phasemark" if AS_ROOT else platformdirs.user_data_dir("phasemark")
    return Path(os.environ.get("PHASEMARK_DATA_DIR") or default).expanduser().resolve()


def cache_folder() -> Path:
    return Path("/var/cache/phasemark" if AS_ROOT else platformdirs.user_cache_dir("phasemark"))


def socket_folder() -> Path:
    """Outside the data folder, because a socket's path may have only 107 bytes."""
    return Path("/tmp") / f"phasemark-{os.geteuid()}-{hashlib.sha256(bytes(data_folder())).hexdigest()[:12]}"


def secret_key_file() -> Path:
    return data_folder() / "secret-key"
