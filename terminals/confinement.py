"""Tells one sandbox from another, so that an agent cannot have a host outside its own run a command."""

import os
import re
import sys


def confinement() -> str:
    """Equal for two processes under the same limits. Only Linux shows them."""
    if sys.platform != "linux":
        return ""
    with open("/proc/self/status", encoding="utf-8", errors="replace") as status:
        limits = re.findall(r"^(?:NoNewPrivs|Seccomp\w*):.*", status.read(), re.MULTILINE)
    return " ".join([*limits, *(os.readlink(f"/proc/self/ns/{kind}") for kind in ("mnt", "net", "pid"))])
