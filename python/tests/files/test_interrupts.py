# SPDX-License-Identifier: MPL-2.0
"""An interrupt or a kill ends every process that a long command has started.

Each of them holds a pipe open, so the end of that pipe shows that all have gone.
"""

import os
import select
import signal
import subprocess
import sys

import pytest

PATIENCE = 30  # far less than the work would take

STEP = """
from ecfast._toolbox.steps import run_step
script = "exec 5> alive; (trap '' INT {deaf}; echo >&5; sleep 600) & sleep 600"
run_step("Sleeping", ["sh", "-c", script], cwd=".", log=None)
"""

# The signal then comes while the program runs, but before its parent has heard so.
SLOW_START = """
import subprocess
start = subprocess.Popen.__init__
def slowly(self, command, **options):
    start(self, command, **options)
    time.sleep(600 * ("alive" in command[-1]))
subprocess.Popen.__init__ = slowly
"""

WORKERS = """
from ecfast._toolbox.processes import results_of
alive = os.open("alive", os.O_WRONLY)
def work(_):
    time.sleep(1)  # while the pool fills its queue again
    os.write(alive, b"x")
    time.sleep(600)
with results_of(work, range(100)) as results:
    list(results)
"""

# The pool's own thread then learns of the interrupt only once the workers have gone.
SLOW_POOL = """
from multiprocessing import connection
wait = connection.wait
def slowly(objects, timeout=None):
    wait(objects, timeout)
    time.sleep(0.5 * (timeout is None))
    return wait(objects, timeout)
connection.wait = slowly
"""

COMMAND = """
import os, signal, sys, time
from ecfast.cli import curves, main
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
curves._run = lambda _: exec(sys.argv[1], globals())
sys.exit(main(["curves"]))
"""


@pytest.mark.parametrize(
    ("work", "number"),
    [
        (STEP.format(deaf="TERM"), signal.SIGINT),
        (STEP.format(deaf=""), signal.SIGKILL),
        (SLOW_START + STEP.format(deaf="TERM"), signal.SIGINT),
        (SLOW_START + STEP.format(deaf="TERM"), signal.SIGKILL),
        (WORKERS, signal.SIGINT),
        (WORKERS, signal.SIGKILL),
        (SLOW_POOL + WORKERS, signal.SIGINT),
        (SLOW_POOL + WORKERS, signal.SIGKILL),
    ],
    ids=[
        f"{work}, {how}"
        for work in ("step", "start", "workers", "late pool")
        for how in ("interrupt", "kill")
    ],
)
def test_no_process_is_left(work, number):
    os.mkfifo("alive")
    command = [sys.executable, "-c", COMMAND, work]
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process,
        open("alive", "rb", buffering=0) as alive,  # noqa: PTH123
    ):
        assert alive.read(1)
        process.send_signal(number)
        while select.select([alive], [], [], PATIENCE)[0]:
            if not alive.read(100):
                break
        else:
            process.kill()
            pytest.fail("a process is still running")
        errors = process.stderr.read().removeprefix("Sleeping\n")
    expected = (130, "ecfast: interrupted\n") if number == signal.SIGINT else (-number, "")
    assert (process.returncode, errors) == expected
