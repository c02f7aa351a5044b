"""Compiles a program and imports its libraries once, and forks a copy for each input.

docs/architecture.md has the protocol.
"""

from __future__ import annotations

import atexit
import builtins
import gc
import mmap
import os
import signal
import sys

# Each module that is loaded makes every fork slower, so these are only for the type checker.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import NoReturn

HEADER = 3
OUT_OF_TIME = 256
RESIDENT_UNIT = 1 if sys.platform == "darwin" else 1024


def import_libraries() -> None:
    """The user's own modules are left alone, since they may read the input as they load."""
    own_folders = sys.path[:1] + os.environ.get("PYTHONPATH", "").split(os.pathsep)
    for name in os.environ["JUDGE_IMPORTS"].split():
        stems = [os.path.join(folder, name.partition(".")[0]) for folder in own_folders]
        if not any(os.path.exists(stem) or os.path.exists(stem + ".py") for stem in stems):
            try:
                __import__(name)
            except ImportError:
                pass


def run(code: CodeType) -> NoReturn:
    """Does what Python does with a program, up to the slow clearing of its modules."""
    main = sys.modules["__main__"] = type(sys)("__main__")
    main.__file__ = sys.argv[0]
    status = 0
    try:
        exec(code, main.__dict__)
    except SystemExit as request:
        status = request.code if isinstance(request.code, int) else int(request.code is not None)
    except BaseException:
        status = 1
    try:
        if "threading" in sys.modules:
            sys.modules["threading"]._shutdown()
        atexit._run_exitfuncs()
        if not sys.stdout.closed:
            sys.stdout.flush()
        # This closes the files that the program has left open.
        main.__dict__.clear()
        for stream in (sys.stdout, sys.__stdout__):
            if stream and not stream.closed:
                stream.flush()
    except BaseException:
        status = status or 120
    os._exit(status & 0xFF)


def redirect(stream: int, path: str, flags: int) -> None:
    file = os.open(path, flags)
    os.dup2(file, stream)
    os.close(file)


def serve() -> None:
    del sys.argv[0]
    sys.path[0] = os.path.dirname(sys.argv[0])
    with open(sys.argv[0], "rb") as source:
        code = compile(source.read(), sys.argv[0], "exec", dont_inherit=True)
    requests, replies = os.dup(0), open(os.dup(1), "wb")
    redirect(0, os.environ["JUDGE_INPUT"], os.O_RDONLY)
    redirect(1, os.environ["JUDGE_OUTPUT"], os.O_WRONLY | os.O_APPEND)
    redirect(2, os.devnull, os.O_WRONLY)
    import_libraries()

    blank = bytes(8 * (HEADER + int(os.environ["JUDGE_PROBES"])))
    shared = mmap.mmap(-1, len(blank))
    reply = memoryview(shared).cast("q")
    vars(builtins)["judge_counts"] = reply[HEADER:]
    # The frames of this file are not to count against the program.
    sys.setrecursionlimit(sys.getrecursionlimit() + 3)
    if hasattr(gc, "freeze"):
        gc.freeze()
    replies.write(b"!")
    replies.flush()

    while True:
        # The copy is made before it is asked for, while the harness is busy with the last one.
        copy = os.fork()
        if copy == 0:
            request = memoryview(os.read(requests, 16)).cast("q")
            if not request:
                os._exit(0)
            shared[:] = blank
            if len(reply) > HEADER:
                reply[HEADER] = request[1]
            os.lseek(0, 0, os.SEEK_SET)
            signal.setitimer(signal.ITIMER_PROF, request[0] / 1e6)
            run(code)
        _, status, used = os.wait4(copy, 0)
        reply[0] = -os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)
        if reply[0] == -signal.SIGPROF:
            reply[0] = OUT_OF_TIME
        reply[1] = int(1e6 * (used.ru_utime + used.ru_stime))
        reply[2] = used.ru_maxrss * RESIDENT_UNIT
        replies.write(shared)
        replies.flush()


serve()
