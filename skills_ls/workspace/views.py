"""What is derived from a snapshot, computed once and dropped with it."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import wraps
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar, cast
from weakref import WeakKeyDictionary, ref

from skills_ls.disk.files import read_saved
from skills_ls.index.listings import overflows
from skills_ls.index.placement import Found, Root
from skills_ls.index.snapshot import CatalogCut, Snapshot
from skills_ls.runtime import catalog, tool

if TYPE_CHECKING:
    from skills_ls.runtime.search import SearchIndex
    from skills_ls.workspace.state import Workspace

P = ParamSpec("P")
T = TypeVar("T")

_MOST_VARIANTS = 16


def _per_snapshot(
    compute: Callable[Concatenate[Snapshot, P], T],
) -> Callable[Concatenate[Snapshot, P], T]:
    results = WeakKeyDictionary[Snapshot, dict[Hashable, T]]()

    @wraps(compute)
    def cached(snapshot: Snapshot, /, *args: P.args, **kwargs: P.kwargs) -> T:
        known = results.setdefault(snapshot, {})
        key = (*args, *kwargs.items())
        if key in known:
            return known[key]
        result = compute(snapshot, *args, **kwargs)
        if len(known) < _MOST_VARIANTS:
            known[key] = result
        return result

    return cast("Callable[Concatenate[Snapshot, P], T]", cached)


catalog_of = _per_snapshot(catalog.build_catalog)
tool_of = _per_snapshot(tool.build_tool)
revision_of = _per_snapshot(catalog.revision)


def default_revision(snapshot: Snapshot) -> str:
    return revision_of(snapshot, _default_catalog(snapshot))


@_per_snapshot
def cuts_of(snapshot: Snapshot) -> dict[str, CatalogCut]:
    """What the budget does to the default catalog, by name."""
    default = _default_catalog(snapshot)
    cuts: dict[str, CatalogCut] = dict.fromkeys(default.shortened, "shortened")
    return cuts | dict.fromkeys(default.omitted, "omitted")


@_per_snapshot
def entries_of(snapshot: Snapshot) -> dict[str, catalog.CatalogEntry]:
    """What the default catalog really holds, by location."""
    return {entry.location: entry for entry in _default_catalog(snapshot).entries}


def _default_catalog(snapshot: Snapshot) -> catalog.Catalog:
    budget = snapshot.plan.settings.catalog_budget
    return catalog_of(snapshot, catalog.Wording(), budget, frozenset())


def catalog_cut(snapshot: Snapshot, name: str) -> CatalogCut | None:
    return cuts_of(snapshot).get(name)


_search_indexes = WeakKeyDictionary["Workspace", dict[bool, tuple[ref[Snapshot], "SearchIndex"]]]()
_one_index_at_a_time = threading.Lock()


def search_index_of(workspace: "Workspace", snapshot: Snapshot, of_all: bool) -> "SearchIndex":
    """Of the skills that the model may invoke, or of all. Only a search ever builds it.

    It outlives its snapshot, so that the next one need not read every skill again.
    """
    from skills_ls.runtime.search import SearchIndex  # its patterns are slow to compile

    with _one_index_at_a_time:
        indexes = _search_indexes.setdefault(workspace, {})
        made_from, index = indexes.get(of_all, (None, None))
        if not (index and index.is_current and made_from and made_from() is snapshot):
            skills = snapshot.skills if of_all else catalog.offered(snapshot)
            index = SearchIndex(skills, _text_and_source, earlier=index)
            indexes[of_all] = ref(snapshot), index
        return index


def _text_and_source(path: str) -> tuple[str, str]:
    saved = read_saved(path)
    return saved.document.text, saved.source


@_per_snapshot
def with_nested(snapshot: Snapshot, roots: tuple[Root, ...], found: tuple[Found, ...]) -> Snapshot:
    """The snapshot if these roots, which hold these skills, came before all others."""
    merged = {skill.identity: skill for skill in snapshot.found}
    for skill in found:
        others = merged[skill.identity].placements if skill.identity in merged else ()
        merged[skill.identity] = skill._replace(placements=skill.placements + others)
    plan = replace(snapshot.plan, roots=roots + snapshot.plan.roots)
    return replace(snapshot, plan=plan, found=tuple(merged.values()))


def warm(snapshot: Snapshot) -> None:
    """Do now, in the background, what the next keystroke or request would wait for."""
    snapshot.warm()
    cuts_of(snapshot)
    overflows(snapshot)
