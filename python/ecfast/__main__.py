# SPDX-License-Identifier: MPL-2.0
"""`python -m ecfast` is the `ecfast` command."""

import sys

from ecfast.cli import main

sys.exit(main())
