"""The one error that users are meant to see."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """Something that the user can mend. Its message says what, and needs no traceback."""


@contextmanager
def exit_on_input_error() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        raise SystemExit(2) from None
