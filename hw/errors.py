"""The root of this package's errors."""


class HardwareError(Exception):
    """Something is missing or broken. The message says what, and what to do about it."""

    def __str__(self) -> str:
        """The very text that was given, so that it stays translatable."""
        return self.args[0] if self.args and isinstance(self.args[0], str) else super().__str__()
