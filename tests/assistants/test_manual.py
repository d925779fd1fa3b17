"""docs/compatibility.md, generated from the profiles and the recorded figures."""

import textwrap
from pathlib import Path

from skills_ls.assistants import PROFILES
from skills_ls.assistants.prediction import Predictor
from skills_ls.spec.fields import FIELDS
from skills_ls.syntax.document import decode
from tests.oracle import records
from tests.oracle.assistants import LOADERS
from tests.oracle.edge_cases import edge_cases
from tests.support.generated import check_generated

PAGE = """\
<!-- Generated from skills_ls/assistants/profiles by tests/assistants/test_manual.py. -->
# Will it load?

Assistants disagree on which skills they load, and few say when they drop one. `skills-ls compat`
predicts what each does with yours.

| Verdict | Meaning |
|---|---|
| `loads` | It loads as written. |
| `altered` | It loads, but with a name, description or invocation setting other than you wrote. |
| `dropped` | It does not load. |
| `unknown` | There is no evidence, or the file is past the limits of what skills-ls reads. |

The verdict is about the file's content. `found` is about its place: whether the assistant looks
there, and no other copy wins.

A **measured** profile is tested against the real program. A **documented** one follows a manual or
published source, at the release, commit or date given, and has not been run. Documented profiles
assume that CRLF line ends read as LF does.

{overview}

## Everyday slips

{slips}

## Where each looks

These are the defaults; an assistant's own settings can add folders. `?` means unknown.

{roots}

{search}

Claude Code and Copilot compare folder names, and the others the declared `name`. Where one copy
wins, roots rank in the order listed; between copies in one root the winner is unknown. Only Claude
Code reads its installed plugins.

## Fields and the body

{fields}

## Each assistant

{assistants}

## Accuracy

A prediction agrees if the verdict, the name and the description are the real loader's, whitespace
aside. `unknown` counts as a miss, except for Gemini CLI on the one edge case that is UTF-16. The
loaders run on Linux x64 with a scratch home, an empty environment and no network.

{figures}

- **Edge cases** hold one slip each.
- **Public skills** come from eight repositories on GitHub.
- **Generated files** mix slips, key orders, line ends and scripts. The generator was used in
  writing the profiles, but this seed, {seed}, was not. **Mistyped** ones also have a keystroke or
  two added or lost.
- **Places** vary the root, the depth and links, and pair skills of one name. Where skills-ls names
  no winner, it agrees if the assistant keeps one of the copies.

## Following a new release

Change `version` in the assistant's file in `skills_ls/assistants/profiles/`, then run:

```sh
python -m tests.oracle --record
```

It needs Linux x64, `npm`, `micromamba`, `git` and `unshare`. It installs the loaders (about 1.2 GB,
in `ORACLES_HOME` or your cache folder), generates files from a new seed, and prints each
disagreement. `--seed` repeats a run and `--count` sets its size. `--record` keeps the figures and a
sample of the answers for the ordinary tests; `UPDATE_GENERATED=1 pytest` then rewrites this page.

To add an assistant, add a file to that folder that defines `PROFILE`.
"""
SLIPS = {
    "colon": "`description: Use when: asked`",
    "colon-multiline-second": "The same, on a wrapped line",
    "hash": "`description: Fixes issue #12`",
    "start-backtick": "A description that starts with a backtick",
    "hint-two-brackets": "`argument-hint: [a] [b]`",
    "angle-brackets": "`<b>` in the description",
    "desc-1025": "A description of 1,025 characters",
    "desc-missing": "No description",
    "name-missing": "No name",
    "name-mismatch": "A name unlike the folder's",
    "한글-폴더": "A Korean name",
    "2048": "`name: 2048`",
    "duplicate-other-key": "`license` twice",
    "tab-indent": "A tab as indentation",
    "bom": "A byte-order mark",
    "blank-line-first": "A blank line above `---`",
    "bool-true-false": "`disable-model-invocation` and `user-invocable`",
}
SETS = {
    "edge": "Edge cases",
    "corpus": "Public skills",
    "generated": "Generated files",
    "mistyped": "Generated, then mistyped",
    "places": "Places",
}
ANSWERS = {True: "yes", False: "no", None: "?"}
CLASHES = {"project": "project wins", "user": "user wins", "all": "keeps both", None: "no telling"}
ALL = list(PROFILES.values())
SEARCHERS = [profile for profile in ALL if not profile.search.anywhere]


def test_the_page_is_current():
    figures = {row["set"]: row for row in records.read("figures")}
    size = records.CORPUS_SKILLS
    figures["corpus"] = {"of": size, "agreed": dict.fromkeys(LOADERS, size)}
    page = PAGE.format(
        overview=table(
            ["Assistant", "Id", "Release", "Evidence"],
            ([title(p), f"`{p.id}`", p.version, p.evidence] for p in ALL),
        ),
        slips=table(["", *(f"`{p.id}`" for p in ALL)], slip_rows()),
        roots=table(
            ["", "In the project", "In the home directory"],
            ([title(p), codes(p.search.project), codes(p.search.user)] for p in SEARCHERS),
        ),
        search=table(
            ["", "Depth", "Parent folders", "Linked folder", "Linked file", "Same name twice"],
            map(search_row, SEARCHERS),
        ),
        fields=table(
            ["", "Honours, besides `name` and `description`", "Expands in the body"],
            ([title(p), codes(honoured(p)), expansions(p)] for p in SEARCHERS),
        ),
        assistants="\n\n".join(map(section, ALL)),
        figures=table(
            ["Agreement on", "Of", *(title(PROFILES[name]) for name in LOADERS)],
            (figure_row(label, figures[name]) for name, label in SETS.items()),
        ),
        seed=figures["generated"]["seed"],
    )
    check_generated(Path(__file__).parents[2] / "docs" / "compatibility.md", page)


def slip_rows():
    cases = {case.folder: case for case in edge_cases()}
    for folder, label in SLIPS.items():
        document = decode(cases[folder].content)
        verdicts = (Predictor(document, folder).predict(profile).verdict for profile in ALL)
        yield [label, *("**dropped**" if verdict == "dropped" else verdict for verdict in verdicts)]


def search_row(profile):
    search = profile.search
    answers = (ANSWERS[a] for a in (search.parents, search.linked_folders, search.linked_files))
    return [title(profile), str(search.depth or "any"), *answers, CLASHES[search.clash]]


def honoured(profile):
    return [key for key in FIELDS if key in profile.fields and not FIELDS[key].required]


def expansions(profile):
    if profile.expands is None:
        return "?"
    return codes(
        ["$ARGUMENTS", "$1"] * profile.substitutes_arguments
        + ["!`command`"] * profile.runs_shell_directives
        + sorted(profile.expands)
    )


def section(profile):
    summary = textwrap.fill(profile.summary, 100, break_on_hyphens=False)
    return f"### {title(profile)}\n\n{summary}\n\nSources: {'; '.join(profile.sources)}"


def figure_row(label, row):
    agreed = (
        f"{row['agreed'][name]:,}" if name in row["agreed"] else "not run" for name in LOADERS
    )
    return [label, f"{row['of']:,}", *agreed]


def title(profile):
    return profile.title.replace("the ", "The ")


def codes(words):
    return ", ".join(f"`` {word} ``" if "`" in word else f"`{word}`" for word in words) or "nothing"


def table(header, rows):
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])
