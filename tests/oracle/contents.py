"""What the real loaders make of skill files, and whether we predict it."""

import re
from typing import NamedTuple

from skills_ls.assistants import PROFILES
from skills_ls.assistants.prediction import Predictor
from skills_ls.syntax.document import decode
from tests.oracle.assistants import LOADERS
from tests.oracle.sandbox import sandbox, write

BATCH = 1500  # Codex stops scanning a root after 2,000 folders.
# OpenCode would evaluate such frontmatter as a program.
SCRIPTED = re.compile(rb"(\xef\xbb\xbf)*---[^\n]*?(js|javascript)\b", re.I)


class Case(NamedTuple):
    folder: str
    content: bytes
    file_name: str = "SKILL.md"


def ask(assistant, tools, cases):
    """Each case's `[name, description]` in the real loader, by folder; None if it is dropped."""
    if scripted := [case.folder for case in cases if SCRIPTED.match(case.content)]:
        raise ValueError(f"frontmatter in JavaScript is never given to a loader: {scripted}")
    answers = {}
    for start in range(0, len(cases), BATCH):
        pending = cases[start : start + BATCH]
        # Most loaders keep one skill a name, so ask again about those that one may have hidden.
        while pending and (loaded := _load(assistant, tools, pending)):
            answers |= loaded
            pending = [case for case in pending if case.folder not in loaded]
    return {case.folder: answers.get(case.folder) for case in cases}


def disagreement(assistant, case, real):
    """How our prediction differs from the real answer, whitespace aside; None if it does not."""
    document = decode(case.content)
    ours = Predictor(document, case.folder, case.file_name).predict(PROFILES[assistant])
    if ours.verdict == "unknown" and document.fault and document.fault.kind == "utf-16":
        return None  # We read only UTF-8, and say so.
    predicted = None if ours.verdict == "dropped" else [ours.name, ours.description]
    if ours.verdict != "unknown" and _squeezed(predicted) == _squeezed(real):
        return None
    return (
        f"{assistant} on {case.folder}: {case.content.decode(errors='replace')[:700]!r}\n"
        f"  real: {real or 'dropped'}\n"
        f"  ours: {ours.verdict} {predicted or [reason.message for reason in ours.reasons]}"
    )


def _load(assistant, tools, cases):
    with sandbox(tools) as box:
        workspace = box.root / "workspace"
        for case in cases:
            write(workspace / ".agents/skills" / case.folder / case.file_name, case.content)
        listed = LOADERS[assistant](box, workspace)
    return {skill.path.parent.name: [skill.name, skill.description] for skill in listed}


def _squeezed(answer):
    return answer and [" ".join((text or "").split()) for text in answer]
