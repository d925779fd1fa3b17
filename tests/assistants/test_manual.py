"""docs/compatibility.md, generated from the profiles and the recorded figures."""

import textwrap
from pathlib import Path

from skills_ls.assistants import PROFILES
from skills_ls.assistants.prediction import Predictor
from skills_ls.spec.fields import FIELDS
from skills_ls.syntax.document import decode
from skills_ls.text.words import series
from tests.oracle import records
from tests.oracle.assistants import LOADERS
from tests.oracle.edge_cases import edge_cases
from tests.support.generated import check_generated

PAGE = """\
<!-- Generated from skills_ls/assistants/profiles by tests/assistants/test_manual.py. -->
# Will it load?

Assistants disagree on which skills they load, and few say when they drop one. `skills-ls compat`
predicts what each does with yours.

```sh
skills-ls compat                              # every skill
skills-ls compat deploy --target claude-code  # one skill, by name or path, in one assistant
```

Several skills make a grid, whose columns are [your assistants](status.md). Each reason follows
once, with its skills and its remedy, which is a link where an assistant does not look there. One
skill is shown in every assistant. Yours come first, with the skill's targets: those that `targets`
names, or else those that read its root or its plugin.

| Verdict | Meaning |
|---|---|
| `loads` | It loads as written. |
| `altered` | It loads, but with a name, description or invocation setting other than you wrote. |
| `dropped` | It does not load. |
| `unknown` | There is no evidence, or the file is past the limits of what skills-ls reads. |

The verdict is about the file's content. `found` is about its place: whether the assistant looks
there, and no other copy wins. `modelInvocable` says whether the model is offered the skill when a
session starts. It is `null` where that is unknown, or there is no model.

An assistant can load a skill and lose its restrictions. Claude Code reads no field of this one, so
the model may deploy unasked. `check` reports an error on the hint, and `--fix` quotes it.

```yaml
description: >
  Deploys to production.
argument-hint: [region] [version]
disable-model-invocation: true
```

What only {mild} drops or loses
is a warning, unless `targets` names it.

A **measured** profile is tested against the real program. A **documented** one follows a manual or
published source, at the release, commit or date given, and has not been run. Documented profiles
assume that CRLF line ends read as LF does.

{overview}

## Everyday slips

An assistant that a row does not name loads the skill as written.

{slips}

## Where each looks

These are the defaults; an assistant's own settings can add folders. `?` means unknown.

{roots}

{search}

Claude Code and Copilot compare folder names, and the others the declared `name`. Where one copy
wins, roots rank in the order listed; between copies in one root the winner is unknown. In Claude
Code, Copilot CLI and pi, a root wins over the same root in a parent folder. Only Claude Code reads
its installed plugins. skills-ls [serves a fixed list of roots](configuration.md), not all of these.

## Fields and the body

{fields}

## Each assistant

{assistants}

## Accuracy

A prediction agrees if the verdict, the name and the description are the real loader's, whitespace
aside. For Claude Code, Copilot CLI, Qwen Code, pi and OpenClaw, `modelInvocable` must be right too.
`unknown` counts as a miss, except on the one edge case that is UTF-16. The loaders run on Linux x64
with a scratch home, an empty environment and no network, some of them beside a stand-in model.

{figures}

- **Edge cases** hold one slip each.
- **Public skills** come from eight repositories on GitHub.
- **Generated files** mix slips, key orders, line ends and scripts. The generator was used in
  writing the profiles, but this seed, {seed}, was not. **Mistyped** ones also have a keystroke or
  two added or lost.
- **After `--fix`** counts the generated files that the safe fixes change. It agrees if the loader
  loses neither a skill nor a `disable-model-invocation` that it had before.
- **Places** vary the root, the depth and links, and pair skills of one name. Where skills-ls names
  no winner, it agrees if the assistant keeps one of the copies.

## Following a new release

Change `version` in the assistant's file in `skills_ls/assistants/profiles/`, then run:

```sh
python -m tests.oracle --record --corpus DIR
```

It needs Linux x64, `npm`, `micromamba`, `git`, `ip` and `unshare`. It installs the loaders (about
3 GB, in `ORACLES_HOME` or your cache folder), generates files from a new seed, and prints each
disagreement. `--only ID` runs one loader, `--seed` repeats a run and `--count` sets its size.
`--record` keeps the figures and a sample of the answers for the ordinary tests;
`UPDATE_GENERATED=1 pytest` then rewrites this page.

To add an assistant, add a file to that folder that defines `PROFILE`.
"""
SLIPS = {
    "colon": "`description: Use when: asked`",
    "colon-multiline-second": "The same, on a wrapped line",
    "hash": "`description: Fixes issue #12`",
    "start-backtick": "A description that starts with a backtick",
    "hint-one-bracket": "`argument-hint: [a]`",
    "hint-two-brackets": "`argument-hint: [a] [b]`",
    "block-and-bad-hint": "The same, beside a description in a `\\|` or `>` block",
    "dashes-in-value": "`---` inside the description",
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
    "fixed": "After `--fix`",
    "places": "Places",
}
ANSWERS = {True: "yes", False: "no", None: "?"}
CLASHES = {"project": "project wins", "user": "user wins", "all": "keeps both", None: "no telling"}
ALL = list(PROFILES.values())
SEARCHERS = [profile for profile in ALL if not profile.search.anywhere]


def test_the_page_is_current():
    recorded = {name: records.read(name) for name in PROFILES if name in LOADERS}
    seeds = sorted({str(record["seed"]) for record in recorded.values()})
    page = PAGE.format(
        overview=table(
            ["Assistant", "Id", "Release", "Evidence"],
            ([title(p), f"`{p.id}`", p.version, p.evidence] for p in ALL),
        ),
        slips=table(["", "Dropped by", "Altered by", "Unknown"], slip_rows()),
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
            ["Agreement on", *SETS.values()],
            (figure_row(name, record["figures"]) for name, record in recorded.items()),
        ),
        mild=series([p.title for p in ALL if p.warns_unless_named], "or"),
        seed=", ".join(seeds),
    )
    check_generated(Path(__file__).parents[2] / "docs" / "compatibility.md", page)


def slip_rows():
    cases = {case.folder: case for case in edge_cases()}
    for folder, label in SLIPS.items():
        document = decode(cases[folder].content)
        predictor = Predictor(document, folder)
        titles = {"loads": [], "dropped": [], "altered": [], "unknown": []}
        for profile in ALL:
            titles[predictor.predict(profile).verdict].append(profile.title)
        yield [
            label,
            *(", ".join(titles[verdict]) for verdict in ("dropped", "altered", "unknown")),
        ]


def search_row(profile):
    search = profile.search
    given = search.parents, search.linked_folders, search.linked_files
    answers = (codes(a) if isinstance(a, tuple) else ANSWERS.get(a, a) for a in given)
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


def figure_row(assistant, figures):
    cells = (
        "{:,} of {:,}".format(*figures[name]) if name in figures else "not run" for name in SETS
    )
    return [title(PROFILES[assistant]), *cells]


def title(profile):
    return profile.title.replace("the ", "The ")


def codes(words):
    return ", ".join(f"`` {word} ``" if "`" in word else f"`{word}`" for word in words) or "nothing"


def table(header, rows):
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])
