"""Lays skills out in many places, and asks which of them the real assistants find and keep."""

import subprocess
from itertools import combinations, product

from skills_ls.assistants import PROFILES, Place, overlooks, winners
from skills_ls.spec.roots import SERVED_PROJECT_ROOTS, SERVED_USER_ROOTS
from tests.oracle.assistants import DISCOVERERS
from tests.oracle.sandbox import sandbox, write

# A winner that changes between runs is no winner.
RUNS = 3
AT_THE_TOP = ("cline",)
"""Those that read only the repository's own roots, wherever they start."""
SHAPES = [
    *({"folders": ("group",) * depth + ("*",)} for depth in (1, 2, 4, 5, 6, 7)),
    {"folders": ()},
    {"folders": (".*",)},
    {"folders": (".group", "*")},
    {"folders": ("outer", "*"), "inside_skill": True},
    {"linked_folder": True},
    {"linked_file": True},
]


def survey(assistant, tools):
    """Rows of `places` that hold skills of one name, with the indexes of those that it keeps."""
    singles = [[place] for place in _places(assistant)]
    # To some assistants a skill file directly in a root makes the whole root one skill.
    rows = _ask(assistant, tools, [group for group in singles if group[0].folders], runs=1)
    rows += _ask(assistant, tools, [group for group in singles if not group[0].folders], runs=1)
    usual = [place for row in rows if row["kept"] and _is_usual(place := Place(**row["places"][0]))]
    pairs = [*combinations(usual, 2), *zip(usual, usual, strict=True)]
    return rows + _ask(assistant, tools, pairs, RUNS)


def disagreement(assistant, row):
    profile = PROFILES[assistant]
    places = [Place(**place) for place in row["places"]]
    found = [index for index, place in enumerate(places) if not overlooks(profile, place)]
    kept = winners(profile, [places[index] for index in found])
    real = row["kept"]
    if profile.search.clash_by_folder and places[0] in places[1:]:
        kept = range(len(found))  # Two copies in one root have different folders.
    if assistant == "claude-code" and places[0].level < 0:
        found = kept = []  # It reads such a root only once it works on a file there.
    if kept is None:  # We say that it keeps one, but not which.
        agrees = real is None or (len(real) == 1 and real[0] in found)
    else:
        agrees = real == [found[index] for index in kept]
    return None if agrees else f"{assistant} keeps {real} of {places}; we find {found}, keep {kept}"


def _places(assistant):
    searches = [profile.search for profile in PROFILES.values()]
    project = [*SERVED_PROJECT_ROOTS, *(root for search in searches for root in search.project)]
    user = [*SERVED_USER_ROOTS, *(root for search in searches for root in search.user)]
    roots = dict.fromkeys([*product(["project"], project), *product(["user"], user)])
    for area, root in roots:
        usual = Place(area, root, ("*",))
        yield usual
        if area == "project" and assistant not in AT_THE_TOP:
            yield from (usual._replace(level=level) for level in (-1, 1, 2))
        if not overlooks(PROFILES[assistant], usual):
            yield from (usual._replace(**shape) for shape in SHAPES)
    yield Place("elsewhere", "", ("*",))


def _is_usual(place):
    return place == Place(place.area, place.root, ("*",), level=place.level) and place.level in (
        0,
        1,
    )


def _ask(assistant, tools, groups, runs):
    answers = []
    for _ in range(runs):
        with sandbox(tools) as box:
            listed = DISCOVERERS[assistant](box, _lay_out(box, groups, assistant in AT_THE_TOP))
        answers.append({skill.description for skill in listed})
    rows = []
    for number, group in enumerate(groups):
        kept = [[i for i in range(len(group)) if f"{number}/{i}" in answer] for answer in answers]
        is_steady = kept.count(kept[0]) == runs
        rows.append({"places": list(map(_stored, group)), "kept": kept[0] if is_steady else None})
    return rows


def _stored(place):
    defaults = Place._field_defaults
    return {key: value for key, value in place._asdict().items() if defaults.get(key) != value}


def _lay_out(box, groups, at_the_top):
    repository = box.root / "repository"
    workspace = repository if at_the_top else repository / "apps" / "web"
    workspace.mkdir(parents=True)
    subprocess.run(box.command("git", "init", "-q", repository), check=True)
    levels = {-1: workspace / "below", 0: workspace, 1: workspace.parent, 2: repository}
    for number, group in enumerate(groups):
        for index, place in enumerate(group):
            base = box.home if place.area == "user" else levels[place.level]
            own_name = f"skill-{number}-{index}"
            # Some assistants compare folders, so those are alike too where they can be.
            name = own_name if place in group[:index] else f"skill-{number}"
            folder = base.joinpath(place.root, *(f.replace("*", name) for f in place.folders))
            text = f"---\nname: skill-{number}\ndescription: {number}/{index}\n---\nBody.\n"
            _put(place, folder, text, box.root / "targets" / own_name)
    return workspace


def _put(place, folder, text, target):
    if place.inside_skill:
        write(
            folder.parent / "SKILL.md",
            "---\nname: outer\ndescription: Holds another.\n---\nBody.\n",
        )
    is_linked = place.linked_folder or place.linked_file
    write((target if is_linked else folder) / "SKILL.md", text)
    if is_linked:
        link = folder if place.linked_folder else folder / "SKILL.md"
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(target if place.linked_folder else target / "SKILL.md")
