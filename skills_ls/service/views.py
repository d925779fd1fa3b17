"""What is derived from a snapshot, computed once and dropped with it."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar, cast
from weakref import WeakKeyDictionary

from skills_ls.index.snapshot import CatalogCut, Snapshot
from skills_ls.runtime import catalog, tool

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


@_per_snapshot
def cuts_of(snapshot: Snapshot) -> dict[str, CatalogCut]:
    """What the budget does to the default catalog, by name."""
    budget = snapshot.plan.settings.catalog_budget
    default = catalog_of(snapshot, "xml", "tool", budget, catalog.INSTRUCTIONS["tool"])
    cuts: dict[str, CatalogCut] = dict.fromkeys(default.shortened, "shortened")
    return cuts | dict.fromkeys(default.omitted, "omitted")


def catalog_cut(snapshot: Snapshot, name: str) -> CatalogCut | None:
    return cuts_of(snapshot).get(name)


def warm(snapshot: Snapshot) -> None:
    """Do now, in the background, what the next keystroke or request would wait for."""
    snapshot.warm()
    cuts_of(snapshot)
    revision_of(snapshot)
