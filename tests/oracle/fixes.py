"""Whether `check --fix` ever costs a skill its place, or its restriction, in a real loader."""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.oracle import contents
from tests.oracle.sandbox import write


def fixed(cases):
    """Each case that the safe fixes change, with what it becomes."""
    with tempfile.TemporaryDirectory() as scratch:
        files = {case: Path(scratch, "skills", case.folder, case.file_name) for case in cases}
        for case, file in files.items():
            write(file, case.content)
        command = [sys.executable, "-m", "skills_ls", "check", "--fix", "skills"]
        subprocess.run(command, cwd=scratch, capture_output=True, check=False)
        after = {case: case._replace(content=file.read_bytes()) for case, file in files.items()}
    return {case: new for case, new in after.items() if new != case}


def losses(assistant, tools, changes, before):
    """For each change what the loader loses by it, or None."""
    after = contents.ask(assistant, tools, list(changes.values()))
    return [
        (loss := _loss(before[case], real))
        and f"{assistant} loses {loss} of {case.content.decode()!r}\n  now {new.content.decode()!r}"
        for (case, new), real in zip(changes.items(), after, strict=True)
    ]


def _loss(before, after):
    if before and not after:
        return "all"
    return "the restriction" if before and before[2] is False and after[2] else None
