"""Reads a query and a sweep from a TOML file. Its keys are the command's options."""

import tomllib
from collections.abc import Mapping
from typing import Any

import msgspec

from signet import files
from signet.measure.explore import space
from signet.measure.explore.query import Query
from signet.measure.explore.space import Build
from signet.spec.errors import InputError

_MAX_FILE_BYTES = 1 << 16


def load(name: str | None, options: Mapping[str, Any]) -> tuple[Query, list[Build]]:
    """An option takes the place of the file's key."""
    try:
        settings = {} if name is None else _read(name)
        if options.keys() & {"alg", "level"}:
            settings = {key: v for key, v in settings.items() if key not in ("alg", "level")}
        settings |= options
        builds = space.sweep(settings.pop("preset", None), _values(settings.pop("sweep", {})))
        if "operation" in settings:
            settings["operation"] = [str(each).lower() for each in _listed(settings["operation"])]
        for key in settings.keys() & {"minimize", "part"}:
            settings[key] = str(settings[key]).lower()
        return msgspec.convert(settings, Query), builds
    except (ValueError, RecursionError) as error:
        source = "" if name is None else f"{files.input_label(name)}: "
        raise InputError(f"{source}{error}".replace("`$.", "`")) from None


def _read(name: str) -> dict[str, Any]:
    data = files.read_limited(name, _MAX_FILE_BYTES)
    if len(data) > _MAX_FILE_BYTES:
        raise InputError(f"it is over {_MAX_FILE_BYTES:,} bytes, the limit for a query")
    settings = {}
    for key, value in tomllib.loads(data.decode("utf-8-sig")).items():
        if (plain := key.lower().replace("-", "_")) in settings:
            raise InputError(f"{key} is given twice")
        settings[plain] = value
    return settings


def _values(table: object) -> dict[str, list[int]]:
    if not isinstance(table, dict):
        raise InputError("sweep must be a table of parameters and their values")
    values: dict[str, list[int]] = {}
    for name, listed in table.items():
        if not _listed(listed):
            raise InputError(f"the sweep has no value for {name}")
        for parameter, value in (space.parameter(name, each) for each in _listed(listed)):
            values.setdefault(parameter, []).append(value)
    return values


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]
