"""The names that configs use. Importing this registers them, but loads no implementation."""

from . import classic, core, li2012, transformer  # noqa: F401
