"""`reader crawl`."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from reader._cli.common import emit, flags, note, report, run, settings_flags, take_settings
from reader._declared import describe
from reader._errors import ReaderError, UsageError
from reader._reader import Reader
from reader._site.kept.keeping import keep_site
from reader._site.kept.options import WAITING, CrawlOptions


@click.command("crawl")
@click.argument("url")
@click.option("--output", "-o", type=click.Path(file_okay=False, path_type=Path), help="Also write Markdown here.")
@click.option("--format", "-f", type=click.Choice(["text", "json"]), default="text", help="The report's format.")
@flags(describe(CrawlOptions).values())
@settings_flags
def command(url: str, output: Path | None, format: str, **arguments: Any) -> None:
    """Keep a whole site, for use without the network. Run it again to resume or refresh."""

    async def job(reader: Reader) -> int:
        options = reader.options(arguments, CrawlOptions)
        try:
            with _ProgressBars() as bars:
                crawled = await keep_site(reader.pipeline, url, options, output, bars.show)
        except UsageError:
            raise
        except ReaderError as error:
            report(error, as_json=format == "json")
            return 1
        emit(crawled.to_json() if format == "json" else crawled.render())
        return 1 if crawled.failed or crawled.partial or not crawled.finished else 0

    sys.exit(run(take_settings(arguments), job))


class _ProgressBars(ExitStack):
    """One for each stage, on a terminal. A bar's length grows as pages are found."""

    _stage = ""

    def show(self, stage: str, done: int, total: int) -> None:
        if stage == WAITING and self._stage != WAITING:
            self._stage = stage
            note("Waiting for another crawl of this site to end.")
        if not total or not sys.stderr.isatty():
            return
        if stage != self._stage:
            self.close()
            self._stage = stage
            self._bar = self.enter_context(click.progressbar(length=total, label=stage, file=sys.stderr, show_pos=True))
        self._bar.length, self._bar.finished = total, False
        self._bar.update(done - self._bar.pos)
