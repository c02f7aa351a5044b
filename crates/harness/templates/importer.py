import sys as _sys
from importlib.machinery import ModuleSpec as _ModuleSpec


class _Bundled:
    """Imports the solution's own modules from the texts below."""

    modules: dict = {
        # modules
    }

    def find_spec(self, name: str, path: object = None, target: object = None) -> object:
        if name not in self.modules:
            return None
        return _ModuleSpec(name, self, is_package=self.modules[name][0])

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: object) -> None:
        name = module.__name__
        exec(compile(self.modules[name][1], name, "exec"), module.__dict__)


_sys.meta_path.insert(0, _Bundled())

