"""How the host-side code is started, once the runner role has installed it."""

from typing import List

PACKAGE = "perflab_agent"


def command(python: str, folder: str, module: str) -> List[str]:
    """The command that runs main() of one module of the package that is installed in a folder."""
    start = f"import sys; sys.path[0] = sys.argv[1]; from {PACKAGE}.{module} import main; main()"
    return [python, "-S", "-E", "-c", start, folder]
