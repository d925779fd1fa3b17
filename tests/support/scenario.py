"""The skills of the one scenario that every host is put through."""

import base64

from tests.support.trees import add_skill, write

PICTURE = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)


def lay_out_scenario(project):
    """`deploy` is the user's alone. `zebra` is found only by a search, and needs approval, as do
    `wipe`, which the user declines, and `survey`, which forks.
    """
    write(project, {"skills-ls.toml": 'catalogBudget = 900\npinned = ["survey", "wipe"]\n'})
    for number in range(40):
        add_skill(project, f"filler-{number}")
    add_skill(
        project,
        "deploy",
        "Deploys the site.",
        "disable-model-invocation: true",
        "allowed-tools: Bash(echo *)",
        "disallowed-tools: Bash(rm *)",
        body="Deploy to $ARGUMENTS from !`echo main`.\n",
    )
    add_skill(project, "wipe", "Wipes the disk.", "allowed-tools: Bash", body="Wipe it all.\n")
    add_skill(
        project,
        "survey",
        "Surveys the herd.",
        "context: fork",
        "allowed-tools: Bash(echo *)",
        body="Look around.\n",
    )
    zebra = add_skill(
        project,
        "zebra",
        "Counts stripes.",
        "allowed-tools: Bash(python3 count.py *) Bash(python count.py *)",
        body="Count them one by one. See stripes.png, and run count.py.\n",
    )
    script = "import sys\nprint('Counted', len(sys.argv) - 1, 'argument')\n"
    write(zebra.parent, {"stripes.png": PICTURE, "count.py": script})
