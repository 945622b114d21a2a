"""A refusal as a Python exception."""

from __future__ import annotations

import re

# Py4J, Spark Connect and a stream each put the message after words of their own.
_MESSAGE = re.compile(r"(?:Refusal[:)] |with exception: )(MERGE_[A-Z_]+): (.*)")


class Refusal(Exception):
    """A job that must not go ahead. `code` is stable, and `detail` says what to do."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.code}: {self.detail}"

    @classmethod
    def behind(cls, error: BaseException) -> Refusal | None:
        """The refusal that has caused one of Spark's errors, such as the end of a stream."""
        found = _MESSAGE.search(str(error))
        return cls(*found.groups()) if found else None
