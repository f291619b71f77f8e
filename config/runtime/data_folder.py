"""Making the data folder and the sockets' folder, closed to other users."""

import os
import secrets
import stat
from pathlib import Path

from config import folders
from config.runtime import CannotStart
from config.runtime.process import locked


def prepare_data_folder() -> Path:
    """Returns the folder for locks, pid files and logs."""
    data = folders.data_folder()
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        (data / "run").mkdir(mode=0o700, exist_ok=True)
        if (owner := (data / "run").stat().st_uid) != os.geteuid():
            # Under sudo we would leave files there that their owner can no longer open.
            raise CannotStart(f"The data folder {data} belongs to user {owner}. Run Phasemark as that user.")
        with locked(data / "run" / "key.lock"):
            if not folders.secret_key_file().exists():
                draft = data / "run" / "secret-key"
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(50))
                draft.replace(folders.secret_key_file())
    except OSError as error:
        raise CannotStart(
            f"The data folder {data} cannot be used: {error.strerror}. Name another in PHASEMARK_DATA_DIR."
        ) from error
    return data / "run"


def prepare_socket_folder(server: str) -> Path:
    """The sockets ask for no password, so their folder is what keeps other users out."""
    shared = folders.socket_folder()
    shared.mkdir(mode=0o700, exist_ok=True)
    found = shared.lstat()
    if found.st_uid != os.geteuid() or not stat.S_ISDIR(found.st_mode):
        raise CannotStart(f"{shared} belongs to someone else. Have it removed, and start again.")
    shared.chmod(0o711 if folders.AS_ROOT else 0o700)
    (shared / server).mkdir(mode=0o700, exist_ok=True)
    return shared / server
