"""A spam filter whose whole model is a folder of text files that a person can read and edit."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from keyword_filter.errors import FilterError
from keyword_filter.settings import Reading, Settings

if TYPE_CHECKING:
    from keyword_filter.filter import KeywordFilter

__all__ = ["FilterError", "KeywordFilter", "Reading", "Settings"]
__version__ = "2.0.0"


def import_on_first_use(package: str, modules: list[str]) -> Callable[[str], object]:
    """A `__getattr__` for a package, so that a command waits only for the modules that it uses."""

    def module(name: str) -> object:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return import_module(f"{package}.{name}")

    return module


def __getattr__(name: str) -> object:
    # Imported on first use, so that `--help` does not wait for numpy.
    if name == "KeywordFilter":
        from keyword_filter.filter import KeywordFilter

        return KeywordFilter
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
