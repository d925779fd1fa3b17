"""`status` for a person: the assistants and what needs attention, or one skill's story."""

import os
import sys
from collections import Counter
from collections.abc import Iterable
from shutil import get_terminal_size

from skills_ls.cli.reports.use import use_by_assistant, use_of_skill
from skills_ls.cli.terminal import pad, painter, shown_path, width, wrap
from skills_ls.managing.attention import link_command, some_names
from skills_ls.operations.status import AssistantStatus, Attention, SkillStatus, StatusResult
from skills_ls.text.command_lines import check_command, command_line
from skills_ls.text.escape import printable
from skills_ls.text.paths import from_home
from skills_ls.text.words import collapse, count, first_few, series, shorten

_MOST_OF_A_KIND = 6
_WIDEST = 110
_STYLES = {"full": "good", "dropped": "error", "omitted": "warning", "not-found": "warning"}
_SCOPES = {"project": "in the project", "user": "in your home", "plugin": "from plugins"}


def overview(result: StatusResult) -> str:
    paint, skills = painter(sys.stdout), result["skills"]
    if not skills:
        return "No assistant finds a skill here or in your home. `skills-ls new NAME` makes one."
    scopes = Counter(_SCOPES.get(skill["scope"], "elsewhere") for skill in skills)
    places = series([f"{number:,} {where}" for where, number in scopes.most_common()])
    lines = [*_table(result["assistants"]), "", f"{count(len(skills), 'skill')}: {places}.", ""]
    if use := use_by_assistant(result):
        wrapped = (line for each in use for line in _wrapped(each, "- ", "  "))
        lines += [paint("bold", "Use"), *wrapped, ""]
    if attention := _attention(_with_one_not_found(result)):
        lines += attention
    else:
        lines += [paint("good", "Nothing needs attention."), ""]
    lines.append(paint("dim", "`skills-ls status NAME` tells one skill's story."))
    return "\n".join(lines)


def stories(result: StatusResult, home: str | None) -> str:
    if not result["skills"]:
        return "No assistant looks where that skill lies. `skills-ls link` makes it reach one."
    return "\n\n".join(_story(skill, result["assistants"], home) for skill in result["skills"])


def _table(assistants: list[AssistantStatus]) -> list[str]:
    paint, first = painter(sys.stdout), max(len(each["title"]) for each in assistants)
    lines = [paint("bold", f"{'':{first}}  LISTED   CUT  TOKENS IN EVERY PROMPT")]
    for each in assistants:
        title = f"{each['title']:{first}}"
        if each["listed"] is None:
            lines.append(f"{title}  {paint('dim', 'What it sends to its model was not measured.')}")
            continue
        cut = f"{each['cut']:4,}"
        cut = paint("warning", cut) if each["cut"] else cut
        budget, size = each["budget"], each["size"] or 0
        share = paint("dim", f"  needs {size / budget:.0%} of its budget") if budget else ""
        lines.append(f"{title}  {each['listed']:6,}  {cut}  {each['tokens']:6,}{share}")
    if any(each["budget"] for each in assistants):
        lines.append(paint("dim", "An assistant's built-in skills take part of its budget too."))
    return lines


def _with_one_not_found(result: StatusResult) -> list[Attention]:
    """An editor has a button for each assistant. Here one command serves them all."""
    concerns = result["attention"]
    lacking = {each["targets"][0]: each for each in concerns if each["kind"] == "not-found"}
    if len(lacking) < 2:
        return concerns
    titles = {each["id"]: each["title"] for each in result["assistants"]}

    def names_for(ids: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(name for id in ids for name in lacking[id]["names"]))

    first, *others = lacking
    parts = [f"{titles[first]} does not find {count(len(lacking[first]['names']), 'skill')}"]
    parts += (f"{titles[id]} {len(lacking[id]['names']):,}" for id in others)
    message = f"{series(parts)}: {some_names(names_for(lacking))}."
    with_room = [id for id in lacking if lacking[id]["command"]]
    if full := [titles[id] for id in lacking if id not in with_room]:
        message += f" Make room in {series(full)} before you link more there."
    command = link_command(names_for(with_room), with_room) if with_room else None
    merged: Attention = {**lacking[first], "message": message, "command": command}
    kept = (each for each in concerns if each is lacking[first] or each["kind"] != "not-found")
    return [merged if each is lacking[first] else each for each in kept]


def _attention(concerns: list[Attention]) -> list[str]:
    paint, lines, seen = painter(sys.stdout), list[str](), Counter[str]()
    totals = Counter(concern["kind"] for concern in concerns)
    for concern in concerns:
        kind = concern["kind"]
        seen[kind] += 1
        if seen[kind] > _MOST_OF_A_KIND:
            continue
        lines += _wrapped(concern["message"], "- ", "  ")
        if concern["command"]:
            lines.append(f"    {paint('info', printable(concern['command']))}")
        if seen[kind] == _MOST_OF_A_KIND and totals[kind] > _MOST_OF_A_KIND:
            lines.append(f"- {totals[kind] - seen[kind]:,} more like these are in --json.")
    return [paint("bold", "Needs attention"), *lines, ""] if lines else []


def _story(skill: SkillStatus, assistants: list[AssistantStatus], home: str | None) -> str:
    def shown(path: str) -> str:
        whole = os.path.dirname(path) if skill["kind"] == "skill" else path
        return printable(from_home(shown_path(whole), home))

    paint = painter(sys.stdout)
    lines = [f"{paint('bold', printable(skill['name']))}  {shown(skill['location'])}"]
    if skill["description"]:
        lines += _wrapped(shorten(collapse(skill["description"]), 300), "  ", "  ")
    if skill["origin"]:
        lines.append(f"  From {printable(skill['origin'])}")
    lines += (f"  Linked as {shown(link)}" for link in skill["links"])
    for copy in skill["copies"]:
        differs = copy["differs"]
        how = f"differs in {printable(first_few(differs, 5))}" if differs else "is identical"
        lines.append(f"  Its copy in {shown(copy['location'])} {how}")
    lines.append(f"  Its body takes {count(skill['bodyTokens'], 'token')} when it is used")
    lines.append("")
    first = max(width(each["title"]) for each in assistants)
    for assistant in assistants:
        id = assistant["id"]
        state, tokens = skill["states"][id], skill["tokensIn"][id]
        cost = f"{count(tokens, 'token')} in every prompt" if tokens else None
        notes = "; ".join(filter(None, (cost, skill["reasons"].get(id))))
        label = paint(_STYLES.get(state, "dim"), f"{state:9}")
        lines.append(f"  {pad(assistant['title'], first)}  {label}  {printable(notes)}".rstrip())
        if use := use_of_skill(skill, assistant):
            lines.append(f"  {'':{first}}  {'':9}  {use}")
        if command := _remedy(skill, id, home):
            lines.append(f"  {'':{first}}  {'':9}  {paint('info', printable(command))}")
    return "\n".join(lines)


def _remedy(skill: SkillStatus, target: str, home: str | None) -> str | None:
    state = skill["states"][target]
    is_linkable = skill["kind"] == "skill" and skill["scope"] != "plugin" and not skill["copies"]
    if state == "not-found" and is_linkable:
        return command_line("link", [skill["name"]], [target])
    if state == "off":
        return command_line("enable", [skill["name"]], [target])
    return check_command(skill["location"], home, [target]) if state == "dropped" else None


def _wrapped(text: str, first: str, rest: str) -> list[str]:
    columns = min(get_terminal_size((100, 0)).columns, _WIDEST)
    return wrap(printable(text), columns, first, rest)
