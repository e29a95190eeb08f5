"""What a check of a large file found, kept in the user's cache for as long as the file is unchanged, as git does."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path

from platformdirs import user_cache_path

_LARGE, _SLOTS = 1 << 21, 4096
# A file that changed within this many seconds could change again, and keep its times.
_SETTLED = 2


def remembered(check: Callable[[Path], str]) -> Callable[[Path], str]:
    @wraps(check)
    def once(path: Path) -> str:
        own = path.stat()
        if own.st_size < _LARGE or time.time() - own.st_ctime < _SETTLED:
            return check(path)
        key = repr((own.st_dev, own.st_ino, own.st_size, own.st_mtime_ns, own.st_ctime_ns))
        slot = user_cache_path("adika") / f"{check.__name__}-{own.st_ino % _SLOTS}"
        with suppress(OSError, ValueError):
            # The key comes last, so an entry that was cut short is not believed.
            found, stored = slot.read_text().split("\n")
            if stored == key:
                return found
        found = check(path)
        with suppress(OSError):
            slot.parent.mkdir(parents=True, exist_ok=True)
            slot.write_text(f"{found}\n{key}")
        return found

    return once
