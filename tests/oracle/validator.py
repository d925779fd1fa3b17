"""Asks `claude plugin validate` about planted slips, or about whole repositories.

python -m tests.oracle.validator CLAUDE                 records its verdicts on the slips
python -m tests.oracle.validator CLAUDE REPOSITORY...   lists the files on which the two differ
"""

import json
import re
import sys
from pathlib import Path

from tests.oracle.manifest_slips import MARKETPLACE, slips
from tests.oracle.sandbox import sandbox
from tests.support.doors import run_json
from tests.support.trees import write

RECORDED = Path(__file__).parent / "recorded" / "validator.json"


def failing_files(claude, folder):
    """The files in which it finds an error. It does not look into a marketplace's plugins."""
    with sandbox(Path(claude).parent) as box:
        report = json.loads(box.run(claude, "plugin", "validate", folder, "--json", may_say="{"))
    for part in filter(None, [report["manifest"], *report["contents"]]):
        if any(not re.match(r"plugins\[\d+\] plugin\.json", e["path"]) for e in part["errors"]):
            yield Path(part["file"])


def record(claude):
    failing = []
    for slip in slips():
        with sandbox(Path(claude).parent) as box:
            folder = write(box.root / "market", slip.files)
            if any(failing_files(claude, folder if slip.path == MARKETPLACE else folder / "forms")):
                failing.append(slip.id)
    RECORDED.write_text(json.dumps(failing, indent=0) + "\n")


def compare(claude, repository):
    manifests = [*repository.glob(MARKETPLACE), *repository.rglob(".claude-plugin/plugin.json")]
    # Given a folder, it reads the marketplace there and not the plugin.
    targets = [
        path if (path.parent / "marketplace.json").exists() else path.parent.parent
        for path in manifests
    ]
    theirs = {file for target in targets for file in failing_files(claude, target)}
    found = run_json("check", cwd=repository, status=None)["diagnostics"]
    ours = {repository / each["path"] for each in found if each["severity"] == "error"}
    print(f"{repository.name}: {len(manifests)} manifests, {len(ours & theirs)} files fail in both")
    for file in sorted(ours ^ theirs):
        print(f"  only {'here' if file in ours else 'there'}: {file.relative_to(repository)}")


if __name__ == "__main__":
    for each in sys.argv[2:]:
        compare(sys.argv[1], Path(each).resolve())
    if not sys.argv[2:]:
        record(sys.argv[1])
