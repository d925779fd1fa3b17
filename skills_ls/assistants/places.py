"""Whether an assistant looks in a place, and which of several copies it keeps."""

from collections.abc import Sequence

from skills_ls.assistants.causes import Cause
from skills_ls.assistants.model import Place, Reason
from skills_ls.assistants.profile import Profile, Search
from skills_ls.text.words import count, series


def overlooks(profile: Profile, place: Place) -> Reason | None:
    """Why the assistant does not find a skill there; None if it does."""
    search = profile.search
    place = _as_seen(search, place)
    if not search.anywhere and not reads_root(search, place):
        return _outside_roots(search, place)
    if variable := dict(place.left_by).get(profile.id):
        message = f"it does not read `~/{place.root}` while `{variable}` is set"
        return Reason(Cause.NOT_DISCOVERED, "dropped", message, f"Unset `{variable}`.")
    in_root = not search.anywhere and place.area in ("project", "user")
    depth = len(place.folders)
    links = search.linked_folders
    follows_links = place.area == "user" if links == "at home" else links
    move_up = "Move the skill's folder directly under the root."
    obstacles = (
        (
            in_root and place.level > 0,
            _holds(search.parents, place),
            "roots above the folder that it starts in",
            "Move the skill into the workspace's own root.",
        ),
        (
            in_root and place.level < 0,
            place.root in search.subfolders,
            "roots below the folder that it starts in",
            "Move the skill into the workspace's own root.",
        ),
        (
            (in_root or place.area == "plugin")
            and search.depth is not None
            and depth > search.depth,
            False,
            f"skills more than {count(search.depth or 0, 'folder')} below a root",
            move_up,
        ),
        (
            in_root and not depth,
            search.root_file,
            "a skill file directly in a root",
            "Give the skill a folder of its own.",
        ),
        (
            in_root and any(folder.startswith(".") for folder in place.folders),
            _holds(search.hidden_folders, place),
            "folders whose name starts with a dot",
            "Rename the folder.",
        ),
        (place.inside_skill, search.inside_skills, "a skill inside another", move_up),
        (place.linked_folder, follows_links, "a linked folder", "Copy the folder there."),
        (
            place.linked_file,
            search.linked_files,
            "a `SKILL.md` that is a link",
            "Link the skill's folder instead.",
        ),
    )
    met = [
        (passes, what, fix) for applies, passes, what, fix in obstacles if applies and not passes
    ]
    if not met:
        return None
    passes, what, remedy = min(met, key=lambda obstacle: obstacle[0] is None)
    if passes is None:
        message = f"nothing says that it reads {what}"
        return Reason(Cause.NOT_DISCOVERED, "unknown", message, remedy, certain=False)
    return Reason(Cause.NOT_DISCOVERED, "dropped", f"it does not read {what}", remedy)


def clash_key(profile: Profile, name: str, place: Place) -> str:
    """What the assistant compares to tell that two skills are one."""
    return place.folders[-1] if profile.search.clash_by_folder and place.folders else name


def winners(profile: Profile, places: Sequence[Place]) -> tuple[int, ...] | None:
    """Of clashing skills that the assistant finds, those it keeps; None if there is no telling."""
    search = profile.search
    if len(places) < 2 or search.clash == "all":
        return tuple(range(len(places)))
    if search.clash is None:
        return None
    # A plugin's skill, and one that applies to a subfolder, get a prefix and so stay.
    aside = [i for i, place in enumerate(places) if place.area == "plugin" or place.level < 0]
    ranks = {i: _rank(search, place) for i, place in enumerate(places) if i not in aside}
    strongest = min(ranks.values(), default=None)
    best = [index for index, rank in ranks.items() if rank == strongest]
    return tuple(sorted(best + aside)) if len(best) < 2 else None


def reads_root(search: Search, place: Place) -> bool:
    return search.plugins if place.area == "plugin" else place.root in _roots(search, place)


def _roots(search: Search, place: Place) -> tuple[str, ...]:
    return {"project": search.project, "user": search.user}.get(place.area, ())


def _as_seen(search: Search, place: Place) -> Place:
    """A visible folder such as `skills/` is a root only to an assistant that says so."""
    is_own = place.area == "elsewhere" and place.root in search.project
    return place._replace(area="project") if is_own else place


def _holds(answer: bool | tuple[str, ...] | None, place: Place) -> bool | None:
    return place.root in answer if isinstance(answer, tuple) else answer


def _rank(search: Search, place: Place) -> tuple[bool, int, int]:
    """Lower wins. Nothing orders two copies in one root."""
    place = _as_seen(search, place)
    roots = (*_roots(search, place), place.root)
    distance = place.level if search.nearest_wins else 0
    return place.area != search.clash, roots.index(place.root), distance


def _outside_roots(search: Search, place: Place) -> Reason:
    home = "~/" if place.area == "user" else ""
    roots = [f"`{home}{root}`" for root in (search.user if home else search.project)]
    if place.area == "plugin":
        message = "it does not read Claude Code's installed plugins"
    elif place.root and place.area != "elsewhere":
        message = f"it does not read `{home}{place.root}`"
    else:
        message = "the skill is outside the folders that it reads"
    return Reason(
        Cause.NOT_DISCOVERED, "dropped", message, f"Put the skill in {series(roots, 'or')}."
    )
