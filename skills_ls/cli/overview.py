"""The list of commands in `--help`, grouped by the job that each is for."""

from collections.abc import Mapping

_JOBS = {
    "look after your own skills": ("status", "link", "disable", "enable"),
    "write skills": ("check", "new", "compat", "preview", "rule", "eval", "trigger-tests", "pack"),
    "decide whom to trust": ("audit", "trust"),
    "find and fetch skills": ("list", "search", "sync", "schema"),
}
_ANY_OTHER = "give skills to an assistant"


def overview(summaries: Mapping[str, str]) -> str:
    """`summaries` has a line for each command."""
    placed = {name for names in _JOBS.values() for name in names}
    groups = {**_JOBS, _ANY_OTHER: tuple(name for name in summaries if name not in placed)}
    width = max(map(len, summaries))
    sections = []
    for job, names in groups.items():
        lines = (f"  {name:<{width}}  {summaries[name]}\n" for name in names if name in summaries)
        sections.append(f"commands to {job}:\n{''.join(lines)}")
    return "\n".join(sections)
