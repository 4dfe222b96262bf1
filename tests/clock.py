"""A clock that a test moves by hand."""

from datetime import UTC, datetime


class Clock:
    """Takes the place of the time by which services are paced and rested."""

    def __init__(self, monkeypatch):
        self.now = datetime(2030, 1, 7, 8, tzinfo=UTC).timestamp()
        monkeypatch.setattr("reader._cache.rests.time", self)

    def time(self):
        return self.now
