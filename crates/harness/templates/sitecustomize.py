"""Makes Python compile the user's modules afresh.

Python trusts bytecode whose source has the same size and the same second of
change, and bytecode whose source is gone. Installed modules keep theirs, since
compiling them would add to the time of every run.
"""

import os
import sys

# Unlike importlib.machinery, this is loaded already.
from _frozen_importlib_external import SourceFileLoader, SourcelessFileLoader

LIBRARY = os.path.dirname(os.__file__) + os.sep
INSTALLED = {"site-packages", "dist-packages", "lib_pypy"}


def is_installed(path: str) -> bool:
    return path.startswith(LIBRARY) or not INSTALLED.isdisjoint(path.split(os.sep))


def restrict(loader: type, method: str) -> None:
    """Has a method that takes a path fail for any file of the user's."""
    original = getattr(loader, method)

    def restricted(self: object, path: str) -> object:
        if not is_installed(path):
            raise OSError(path + " is old bytecode, whose source is missing")
        return original(self, path)

    setattr(loader, method, restricted)


# A loader that cannot tell a source's age looks for no bytecode.
restrict(SourceFileLoader, "path_stats")
restrict(SourcelessFileLoader, "get_data")

# This file hides the system's own, which runs next. Python lets that be absent.
sys.path.remove(os.path.dirname(__file__))
del sys.modules[__name__]
__import__(__name__)
