"""What `status --usage` adds to the report."""

from collections import Counter
from datetime import datetime

from skills_ls.managing.use import day
from skills_ls.operations.status import AssistantStatus, SkillStatus, StatusResult
from skills_ls.text.words import count, series

_MOST_USED = 3


def use_by_assistant(result: StatusResult) -> list[str]:
    """A sentence or three for each. Empty if use was not asked for."""
    return [
        f"{assistant['title']} {_summary(assistant, result['skills'])}"
        for assistant in result["assistants"]
        if "logs" in assistant
    ]


def use_of_skill(skill: SkillStatus, assistant: AssistantStatus) -> str | None:
    if "logs" not in assistant:
        return None
    if (logs := assistant["logs"]) is None:
        return "its use is unknown, as it has no log that can be read"
    uses = skill["uses"][assistant["id"]]
    if uses["last"] is None:
        if skill["states"][assistant["id"]] in ("not-found", "shadowed"):
            return None  # another copy may have the uses
        return f"not used since {_day(logs['since'])}"
    counts = {"the model": uses["model"], "you": uses["user"]}
    by = series([f"{count(times, 'time')} by {who}" for who, times in counts.items() if times])
    return f"used {by}, last on {_day(uses['last'])}"


def _summary(assistant: AssistantStatus, skills: list[SkillStatus]) -> str:
    if (logs := assistant["logs"]) is None:
        return "has no log that can be read, so its use is unknown."
    totals = Counter[str]()
    for skill in skills:
        uses = skill["uses"][assistant["id"]]
        totals[skill["name"]] += uses["model"] + uses["user"]
    used = +totals
    most = series([f"`{name}` ({times:,})" for name, times in used.most_common(_MOST_USED)])
    summary = f"has used {len(used) or 'none'} of them since {_day(logs['since'])}"
    if used:
        summary += f", most of all {most}" if len(used) > _MOST_USED else f": {most}"
    skipped = {"record": logs["skippedRecords"], "log": logs["skippedLogs"]}
    if unread := [count(number, noun) for noun, number in skipped.items() if number]:
        summary += f". {series(unread)} could not be read"
    return f"{summary}."


def _day(time: str) -> str:
    return day(datetime.fromisoformat(time))
