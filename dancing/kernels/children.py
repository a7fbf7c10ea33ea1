"""Starting our own code in a new interpreter, without running any of the caller's."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path
from typing import Any


def start_python(
    module: str, argument: str, *, keep: int | None = None, **options: Any
) -> subprocess.Popen[bytes]:
    """Run `module.main(argument)`, out of reach of Ctrl-C, with the handle `keep` left open."""
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
        if keep is not None:
            os.set_handle_inheritable(keep, True)
            options["startupinfo"] = subprocess.STARTUPINFO(lpAttributeList={"handle_list": [keep]})
    else:
        options |= {"start_new_session": True, "pass_fds": () if keep is None else (keep,)}
    home = str(Path(__file__).parents[2])
    folders = [folder for folder in sys.path if isinstance(folder, str)]
    if home not in folders:
        folders.insert(0, home)
    code = f"import sys; sys.path[:] = sys.argv[2:]; from {module} import main; main(sys.argv[1])"
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, **options}
    options["env"] = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen([sys.executable, "-c", code, argument, *folders], **options)
