"""The memory and processor time within which the command must answer or refuse any input."""

import resource

from harness import IS_SANITIZED


def capped():
    """For `preexec_fn`."""
    # A sanitizer reserves terabytes of address space, and takes many times as long.
    if not IS_SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
