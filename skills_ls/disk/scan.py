"""Makes a snapshot: walks a plan's roots, then reads the skills that it met."""

from collections.abc import Callable, Iterator

from skills_ls.disk.cache import DiskCache
from skills_ls.disk.files import unreadable
from skills_ls.disk.walk import Walk
from skills_ls.index.placement import Found
from skills_ls.index.snapshot import Plan, Snapshot
from skills_ls.index.summary import Summary, summarize
from skills_ls.spec import limits
from skills_ls.text.guard import guarded

Progress = Callable[[int], None]
"""Called now and then with the number of skills found so far."""

_SKILLS_PER_REPORT = 500


def scan(plan: Plan, cache: DiskCache, progress: Progress | None = None) -> Snapshot:
    walk = Walk(cache, plan.boundary)
    # An untrusted root must not use up the folder limit before the trusted ones are read.
    for root in sorted(plan.roots, key=lambda root: not root.trusted):
        walk.search(root)
    plugins, other_files = walk.other_files.result()
    found = tuple(_read_skills(walk, plan, cache, progress))
    cache.drop_unused()
    return Snapshot(plan, found, tuple(walk.warnings), walk.complete, plugins, other_files)


def is_mere_document(path: str, summary: Summary) -> bool:
    """Outside the roots, a `skill.md` that does not look like a skill is just a document."""
    return not path.endswith(limits.SKILL_FILE) and not (summary.name and summary.description)


def _read_skills(
    walk: Walk, plan: Plan, cache: DiskCache, progress: Progress | None
) -> Iterator[Found]:
    rank = {root: rank for rank, root in enumerate(plan.roots)}
    cache.read_ahead(path for path, routes in walk.routes.items() if routes[0].root.kind == "skill")
    for number, (identity, routes) in enumerate(walk.routes.items(), 1):
        if progress and number % _SKILLS_PER_REPORT == 0:
            progress(number)
        with guarded("scan", identity):
            shelf = cache.skills if routes[0].root.kind == "skill" else cache.commands
            error = walk.broken_links.get(identity)
            summary = summarize(unreadable(error)) if error else shelf[identity]
            kept = [
                route
                for route in routes
                if not (route.root.scope == "library" and is_mere_document(route.path, summary))
            ]
            if kept:
                yield Found(identity, summary, tuple(sorted(kept, key=lambda r: rank[r.root])))
