# SPDX-License-Identifier: MPL-2.0
"""All the generated code that ships is proved, and has the committed digests.

With --write it records the digests, once all is proved.
"""

from ecfast._toolbox.processes import results_of
from ecfast.gen.output.digests import PROVED
from ecfast.prove import Task
from shipped import proofs_and_digests


def test_all_that_ships_is_proved(pytestconfig, note):
    tasks, digests = proofs_and_digests()
    assert all(tasks.values())
    distinct = list(dict.fromkeys(task for each in tasks.values() for task in each))
    with results_of(Task.run, distinct) as results:
        proved = list(results)  # a task that fails raises
    note(f"{len(proved)} proofs hold")
    if pytestconfig.getoption("write"):
        PROVED.write_text(digests)
    assert PROVED.read_text() == digests, "run `ci/check proofs --write`"
