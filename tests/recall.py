"""How many deleted files `file-not-found` notices: `python -m tests.recall FOLDER...`.

Each skill is copied once for each bundled file that its body refers to, without that file. The
references are found by plain search, so that the code under test does not choose its own exam.
"""

import argparse
import json
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

MOST_FILES = 200  # of one skill, to keep the copies small


class Case(NamedTuple):
    skill: Path
    deleted: str
    kept: list[str]


def is_referenced(file, body):
    """By a link, after a placeholder for the skill's folder, or as a path with a folder in it."""
    leads = [r"\]\((?:\./)?", r"(?<!\$)\{baseDir\}/", r"\$\{CLAUDE_SKILL_DIR\}/"]
    if "/" in file:
        leads.append(r"(?<![\w/.-])(?:\./)?")
    pattern = rf"(?:{'|'.join(leads)}){re.escape(file)}(?![A-Za-z0-9_/-]|\.\w)"
    return file in body and bool(re.search(pattern, body))


def cases_in(folder):
    for skill in sorted(path for path in folder.rglob("SKILL.md") if not path.is_symlink()):
        paths = (path for path in skill.parent.rglob("*") if path.is_file())
        files = sorted(path.relative_to(skill.parent).as_posix() for path in paths)
        files = [file for file in files if not file.endswith("SKILL.md")]
        body = skill.read_text("utf-8", "replace").split("\n---", 1)[-1]
        for file in files if len(files) <= MOST_FILES else ():
            if is_referenced(file, body):
                yield Case(skill, file, [other for other in files if other != file])


def write_copy(case, folder):
    """The other files are empty. A folder that loses its last file goes too, as in git."""
    for file in ("SKILL.md", *case.kept):
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).touch()
    (folder / "SKILL.md").write_bytes(case.skill.read_bytes())


def missed_by(program, scratch, copies):
    command = [program, "check", "--format", "json", *{str(copy.parents[1]) for copy in copies}]
    report = json.loads(subprocess.run(command, capture_output=True, cwd=scratch).stdout)
    reported = {
        ((scratch / found["path"]).parent, found["message"].split("`")[1])
        for found in report["diagnostics"]
        if found["rule"] == "file-not-found"
    }
    return [case for copy, case in copies.items() if (copy, case.deleted) not in reported]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--program", action="append", help="a skills-ls to score; may be repeated")
    parser.add_argument("--list", action="store_true", help="print each file that is missed")
    arguments = parser.parse_args()
    cases = [case for folder in arguments.folders for case in cases_in(folder)]
    if not cases:
        parser.error("no skill in these folders refers to a bundled file")
    with tempfile.TemporaryDirectory() as name:
        scratch, copies = Path(name).resolve(), {}
        for number, case in enumerate(cases):
            # In batches, as one scan takes only so many folders.
            copy = scratch / f"batch-{number // 500}" / str(number) / case.skill.parent.name
            write_copy(case, copy)
            copies[copy] = case
        for program in arguments.program or ["skills-ls"]:
            missed = missed_by(program, scratch, copies)
            found = len(cases) - len(missed)
            print(f"{program}: {found:,} of {len(cases):,} found ({found / len(cases):.1%})")
            for case in missed if arguments.list else ():
                print(f"  {case.skill}: {case.deleted}")


if __name__ == "__main__":
    main()
