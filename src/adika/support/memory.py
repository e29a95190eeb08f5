"""Giving freed memory back to the system."""

import ctypes


def release_memory() -> None:
    """glibc keeps tens of megabytes that were freed, and does not use them for an array that is larger still."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
