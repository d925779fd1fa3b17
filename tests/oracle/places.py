"""Lays skills out in many places, and asks which of them the real assistants find and keep."""

import subprocess
from itertools import combinations, product

from skills_ls.assistants import PROFILES, Place, overlooks, winners
from skills_ls.spec.roots import SERVED_PROJECT_ROOTS, SERVED_USER_ROOTS
from tests.oracle.assistants import DISCOVERERS
from tests.oracle.sandbox import sandbox, write

# A winner that changes between runs is no winner.
RUNS = 3
SHAPES = [
    *({"folders": ("group",) * depth + ("*",)} for depth in (1, 2, 4, 5, 6, 7)),
    {"folders": ()},
    {"folders": (".*",)},
    {"folders": (".group", "*")},
    {"folders": ("outer", "*"), "inside_skill": True},
    {"linked_folder": True},
    {"linked_file": True},
]


def survey(tools):
    """Rows of `places` that hold skills of one name, with the indexes that each assistant keeps."""
    singles = [[place] for place in _places()]
    rows = _ask(tools, singles, runs=1)
    usual = [row for row in rows if _is_usual(Place(**row["places"][0]))]
    pairs = [
        [Place(**first["places"][0]), Place(**second["places"][0])]
        for first, second in [*combinations(usual, 2), *zip(usual, usual, strict=True)]
        if any(first["kept"][assistant] and second["kept"][assistant] for assistant in DISCOVERERS)
    ]
    return rows + _ask(tools, pairs, RUNS)


def disagreement(assistant, row):
    profile = PROFILES[assistant]
    places = [Place(**place) for place in row["places"]]
    found = [index for index, place in enumerate(places) if not overlooks(profile, place)]
    kept = winners(profile, [places[index] for index in found])
    real = row["kept"][assistant]
    if kept is None:  # We say that it keeps one, but not which.
        agrees = real is None or (len(real) == 1 and real[0] in found)
    else:
        agrees = real == [found[index] for index in kept]
    return None if agrees else f"{assistant} keeps {real} of {places}; we find {found}, keep {kept}"


def _places():
    roots = [*product(["project"], SERVED_PROJECT_ROOTS), *product(["user"], SERVED_USER_ROOTS)]
    for area, root in roots:
        usual = Place(area, root, ("*",))
        yield usual
        if area == "project":
            yield from (usual._replace(level=level) for level in (-1, 1, 2))
        if any(not overlooks(PROFILES[assistant], usual) for assistant in DISCOVERERS):
            yield from (usual._replace(**shape) for shape in SHAPES)
    yield Place("elsewhere", "", ("*",))


def _is_usual(place):
    return place == Place(place.area, place.root, ("*",), level=place.level) and place.level in (
        0,
        1,
    )


def _ask(tools, groups, runs):
    rows = [{"places": [_stored(place) for place in group], "kept": {}} for group in groups]
    for assistant, discover in DISCOVERERS.items():
        answers = []
        for _ in range(runs):
            with sandbox(tools) as box:
                listed = discover(box, _lay_out(box, groups))
            answers.append({skill.description for skill in listed})
        for number, row in enumerate(rows):
            indexes = range(len(row["places"]))
            kept = [[i for i in indexes if f"{number}/{i}" in answer] for answer in answers]
            row["kept"][assistant] = kept[0] if kept.count(kept[0]) == runs else None
    return rows


def _stored(place):
    defaults = Place._field_defaults
    return {key: value for key, value in place._asdict().items() if defaults.get(key) != value}


def _lay_out(box, groups):
    repository = box.root / "repository"
    workspace = repository / "apps" / "web"
    workspace.mkdir(parents=True)
    subprocess.run(box.command("git", "init", "-q", repository), check=True)
    levels = {-1: workspace / "below", 0: workspace, 1: workspace.parent, 2: repository}
    for number, group in enumerate(groups):
        for index, place in enumerate(group):
            base = box.home if place.area == "user" else levels[place.level]
            own_name = f"skill-{number}-{index}"
            folder = base.joinpath(place.root, *(f.replace("*", own_name) for f in place.folders))
            text = f"---\nname: skill-{number}\ndescription: {number}/{index}\n---\n"
            _put(place, folder, text, box.root / "targets" / own_name)
    return workspace


def _put(place, folder, text, target):
    if place.inside_skill:
        write(folder.parent / "SKILL.md", "---\nname: outer\ndescription: Holds another.\n---\n")
    is_linked = place.linked_folder or place.linked_file
    write((target if is_linked else folder) / "SKILL.md", text)
    if is_linked:
        link = folder if place.linked_folder else folder / "SKILL.md"
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(target if place.linked_folder else target / "SKILL.md")
