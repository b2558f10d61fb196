"""Keeps the import paths of earlier releases working. No other code of ours uses them.

`table` says where everything went. `adapters`, with `bot.compat`, stands in for what was replaced.
This lives in `storage` because a program may import `storage` without `bot`.
"""

import functools
import inspect
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from storage.compat.table import ARGUMENTS, MOVED

_ORIGINALS: dict[tuple[ModuleType, str], Any] = {}


class _OldModule(ModuleType):
    """Reads and assigns through to the new module, so that patching an old name still works."""

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return [it for it in dir(self) if not it.startswith("_")]
        if name.startswith("__"):
            raise AttributeError(name)
        if f"{self.__name__}.{name}" in MOVED:
            return import_module(f"{self.__name__}.{name}")
        found, package = getattr(*self._new_place(name)), ".".join(self.__name__.split(".")[:2])
        return _with_old_arguments(found, package) if inspect.isfunction(found) else found

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("__") or isinstance(value, _OldModule):
            super().__setattr__(name, value)
        else:
            place = self._new_place(name)
            _ORIGINALS.setdefault(place, getattr(*place, None))
            setattr(*place, value)

    def __delattr__(self, name: str) -> None:
        """That is how a patch is lifted from a name that the module itself never held."""
        setattr(*(place := self._new_place(name)), _ORIGINALS.pop(place))

    def __dir__(self) -> list[str]:
        own = (it.partition(":")[2] for it in MOVED if it.startswith(f"{self.__name__}:"))
        return [*dir(import_module(MOVED[self.__name__])), *own]

    def _new_place(self, name: str) -> tuple[ModuleType, str]:
        module, _, name = MOVED.get(f"{self.__name__}:{name}", f":{name}").partition(":")
        return import_module(module or MOVED[self.__name__]), name


@functools.cache
def _with_old_arguments(function: Callable[..., Any], package: str) -> Callable[..., Any]:
    new_names = ARGUMENTS.get(package, {})
    signature, old_names = inspect.signature(function), {new: old for old, new in new_names.items()}
    if old_names.keys().isdisjoint(signature.parameters):
        return function

    def call(*arguments: Any, **keywords: Any) -> Any:
        return function(*arguments, **{new_names.get(key, key): it for key, it in keywords.items()})

    async def call_and_wait(*arguments: Any, **keywords: Any) -> Any:
        return await call(*arguments, **keywords)

    wrapper: Any = call_and_wait if inspect.iscoroutinefunction(function) else call
    functools.update_wrapper(wrapper, function)
    parameters = [
        it.replace(name=old_names.get(key, key)) for key, it in signature.parameters.items()
    ]
    wrapper.__signature__ = signature.replace(parameters=parameters)
    return wrapper  # type: ignore[no-any-return]


class _Finder(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in MOVED:
            return None
        return ModuleSpec(name, self, is_package=any(it.startswith(f"{name}.") for it in MOVED))

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _OldModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        import_module(MOVED[module.__name__])


# First, or a folder that an upgrade left holding only `__pycache__` would pass for the package.
sys.meta_path.insert(0, _Finder())
