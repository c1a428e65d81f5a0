"""Real kills, of a fork of this process."""

import os
import signal

from tests.support import require


def dies(work):
    """Whether a process that does `work` is killed on the way. It must not fail otherwise."""
    require(hasattr(os, "fork"), "this system cannot fork")
    if not (child := os.fork()):
        try:
            work()
            os._exit(0)
        finally:
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code <= 0
    return code < 0


def killed_by_writing(size, work):
    """The system kills it when any file reaches `size` bytes."""

    def limited():
        import resource

        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        work()

    return dies(limited)
