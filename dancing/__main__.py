"""`python -m dancing`."""

import sys

from dancing.cli import main

if __name__ == "__main__":
    sys.exit(main())
