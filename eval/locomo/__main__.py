import sys

from eval.locomo.cli import main

sys.exit(main())
