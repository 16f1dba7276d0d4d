"""`python -m signet` is the `signet` command."""

import sys

from signet.cli import main

sys.exit(main())
