import os
import subprocess
import sys

import pytest

from tests.support import ROOT, article

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and a POSIX shell")

LONG = article("<p>One more line of soundings." * 9000).encode()


def extract(shell, tmp_path, **environment):
    script = shell.replace("READER", f"'{sys.executable}' -B -m reader extract -")
    environment = os.environ | {"PYTHONPATH": str(ROOT), **environment}
    return subprocess.run(["bash", "-c", script], input=LONG, capture_output=True, cwd=tmp_path, env=environment)


@pytest.mark.parametrize(
    ("shell", "unbuffered"),
    [
        ("READER > /dev/full", ""),
        ("READER >&-", ""),
        ("ulimit -f 10; READER > page.md", "1"),
        ("set -o pipefail; READER | true", "1"),
    ],
)
def test_output_that_cannot_be_written_is_one_line_and_a_failure(tmp_path, shell, unbuffered):
    done = extract(shell, tmp_path, PYTHONUNBUFFERED=unbuffered)
    (line,) = done.stderr.decode().splitlines()
    assert done.returncode == 1 and "standard output" in line


def test_a_pipe_that_does_not_block_gets_everything():
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    command = [sys.executable, "-m", "reader", "extract", "-"]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=writing) as process,
        os.fdopen(reading, "rb", 0) as output,
    ):
        os.close(writing)
        process.stdin.write(LONG)
        process.stdin.close()
        text = b"".join(iter(lambda: output.read(64), b""))
    assert (process.returncode, text.count(b"soundings")) == (0, 9000)
