import sys as _sys
from importlib import machinery as _machinery
from types import ModuleType as _ModuleType


class _Bundled:
    """Imports the solution's own modules from the texts below."""

    modules: "dict[str, tuple[bool, str | bytes]]" = {
        # modules
    }

    def find_spec(self, name: str, *_: object) -> "_machinery.ModuleSpec | None":
        if name not in self.modules:
            return None
        return _machinery.ModuleSpec(name, self, is_package=self.modules[name][0])  # type: ignore[arg-type]

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: _ModuleType) -> None:
        name = module.__name__
        module.__file__ = name + ".py"
        code = compile(self.modules[name][1], name + ".py (bundled)", "exec", dont_inherit=True)
        exec(code, module.__dict__)


# Where their files would have been found: after the modules that are built in.
_sys.meta_path.insert(_sys.meta_path.index(_machinery.PathFinder), _Bundled())
