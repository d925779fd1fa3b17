"""`check` against the recorded verdicts of `claude plugin validate` 2.1.358."""

import json

import pytest

from tests.oracle.manifest_slips import MARKETPLACE, slips
from tests.oracle.validator import RECORDED
from tests.support.doors import run_json
from tests.support.trees import write

# The validator passes these, but `claude plugin install` does not.
FAIL_TO_INSTALL = {
    f"{MARKETPLACE} plugins.0.source {path}" for path in ("./missing", "./skills/pdf/SKILL.md")
}


@pytest.fixture(scope="module")
def errors(tmp_path_factory):
    """By slip, the file and line of each error."""
    folder, all_slips = tmp_path_factory.mktemp("slips"), list(slips())
    for number, slip in enumerate(all_slips):
        write(folder / str(number), slip.files)
    found = {slip: [] for slip in all_slips}
    for each in run_json("check", cwd=folder, status=1)["diagnostics"]:
        number, _, path = each["path"].partition("/")
        if each["severity"] == "error":
            found[all_slips[int(number)]].append((path, each["line"]))
    return found


def test_what_it_fails_is_an_error_on_the_line_of_the_slip(errors):
    failing = json.loads(RECORDED.read_text())
    assert len(failing) > 200
    wrong = {
        slip.id: places
        for slip, places in errors.items()
        if slip.id in failing
        and not any(path == slip.path and line in slip.lines for path, line in places)
    }
    assert wrong == {}


def test_what_it_accepts_has_no_error(errors):
    failing = json.loads(RECORDED.read_text())
    assert {
        s.id for s, places in errors.items() if places and s.id not in failing
    } == FAIL_TO_INSTALL
