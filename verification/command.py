"""How every long check ends as a command."""

import sys
from collections.abc import Callable
from typing import NoReturn

from signet.spec.errors import SignetError


def exit_with(main: Callable[[], int | None]) -> NoReturn:
    try:
        sys.exit(main())
    except SignetError as error:
        sys.exit(f"error: {error}")
