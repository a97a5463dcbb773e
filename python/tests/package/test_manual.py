# SPDX-License-Identifier: MPL-2.0
"""The examples in the manual run, and their assertions hold."""

import re


def test_the_examples(pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "python.md").read_text(encoding="utf-8")
    examples = re.findall(r"^```python\n(.*?)^```", manual, re.MULTILINE | re.DOTALL)
    assert examples
    exec("".join(examples), {})
