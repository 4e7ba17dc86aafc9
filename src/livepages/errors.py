"""The error that an author sees."""


class PageError(Exception):
    """Something on a page cannot be shown. `line` counts from 1."""

    def __init__(self, line: int, reason: str, page: str = "page") -> None:
        super().__init__(line, reason, page)
        self.line = line
        self.reason = reason
        self.page = page

    def __str__(self) -> str:
        return f"{self.page}:{self.line}: {self.reason}"
