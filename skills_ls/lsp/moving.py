"""The code action that moves a section of the body to `references/`."""

from lsprotocol import types

from skills_ls.ide.extraction import FOLDER, Section, extract, movable_sections, obstacle
from skills_ls.ide.pointers import pointers
from skills_ls.lsp.applying import spanning_action
from skills_ls.lsp.session import Session
from skills_ls.text.edits import Span
from skills_ls.text.escape import printable
from skills_ls.text.words import collapse, shorten
from skills_ls.workspace.buffers import Buffer

_MOST_OFFERS = 3


async def move_largest(ls: Session, buffer: Buffer, kind: str) -> list[types.CodeAction]:
    skill, files = ls.checked_skill(buffer), ls.files()
    largest: list[Section] = []
    for section in sorted(
        movable_sections(buffer.document), key=lambda s: s.span.start - s.span.end
    ):
        is_part = any(taken.span.touches(section.span.start) for taken in largest)
        if len(largest) < _MOST_OFFERS and not is_part and not obstacle(skill, section, files):
            largest.append(section)
    return await _moves(ls, buffer, largest, kind)


async def move_at(
    ls: Session, buffer: Buffer, lines: Span, is_asked: bool, kind: str
) -> list[types.CodeAction]:
    """The section whose heading is on the first line or, if the user asks, the innermost there."""
    sections = movable_sections(buffer.document)
    here = [s for s in sections if (s.span if is_asked else s.heading.span).touches(lines.start)]
    if here and (reason := obstacle(ls.checked_skill(buffer), here[-1], ls.files())):
        if not ls.client.can("text_document.code_action.disabled_support"):
            return []
        disabled = types.CodeActionDisabled(printable(reason))
        return [types.CodeAction(title=_title(here[-1]), kind=kind, disabled=disabled)]
    return await _moves(ls, buffer, here[-1:], kind)


async def _moves(
    ls: Session, buffer: Buffer, sections: list[Section], kind: str
) -> list[types.CodeAction]:
    if not sections:
        return []
    await ls.settled()
    snapshot = ls.skills.snapshot
    skill, files = buffer.checked_skill(snapshot), await ls.files_to_edit(snapshot)
    if files.text(skill.identity) != buffer.document.text:
        return []  # the user has typed on

    def plan() -> list[types.CodeAction]:
        incoming = list(pointers(snapshot, files, skill.identity))
        actions = []
        for section in sections:
            file, edits = extract(skill, section, files, incoming)
            action = types.CodeAction(title=_title(section), kind=kind)
            actions.append(spanning_action(ls, files, action, edits, file))
        return list(filter(None, actions))

    return await ls.off_loop(plan)


def _title(section: Section) -> str:
    return printable(f'Move "{shorten(collapse(section.heading.title), 40)}" to {FOLDER}/')
