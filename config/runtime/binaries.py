"""PostgreSQL and Redis from conda-forge, installed once for each user.

The machine's own are never used: a data folder would be tied to whichever major version happened to be there.
"""

import asyncio
import os
import shutil
import sys
from pathlib import Path

from config.folders import cache_folder
from config.runtime import CannotStart
from config.runtime.process import locked

PACKAGES = ["postgresql 17.*", "redis-server"]


def server_binaries() -> Path:
    prefix = cache_folder() / "postgresql-17"
    marker = prefix / "installed"
    if not marker.exists():
        mask = os.umask(0o022)  # as root, another account runs them
        try:
            prefix.parent.mkdir(parents=True, exist_ok=True)
            with locked(prefix.parent / "install.lock"):
                if not marker.exists():
                    _install(prefix)
                    marker.touch()
        except OSError as error:
            raise CannotStart(
                f"PostgreSQL and Redis cannot be installed in {prefix}: {error.strerror}.\n"
                "Make it writable, or set DATABASE_URL and REDIS_URL to use servers of your own."
            ) from error
        finally:
            os.umask(mask)
    return prefix / "bin"


def _install(prefix: Path) -> None:
    """In place, because the programs have their path baked in."""
    import rattler

    async def download() -> None:
        records = await rattler.solve(
            ["conda-forge"],
            PACKAGES,
            gateway=rattler.Gateway(cache_dir=downloads),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=downloads, show_progress=False)

    print("Downloading PostgreSQL and Redis. This happens once.", file=sys.stderr, flush=True)
    downloads = prefix.parent / "downloads"
    shutil.rmtree(prefix, ignore_errors=True)
    try:
        asyncio.run(download())
    except Exception as error:  # rattler's errors share no base class
        raise CannotStart(
            f"PostgreSQL and Redis could not be downloaded from conda-forge: {error}\n"
            "Try again with a network, or set DATABASE_URL and REDIS_URL to use servers of your own."
        ) from error
    shutil.rmtree(downloads, ignore_errors=True)
