"""What the real loaders make of skill files, and whether we predict it."""

import re
from typing import NamedTuple

from skills_ls.assistants import PROFILES
from skills_ls.assistants.prediction import Predictor
from skills_ls.syntax.document import decode
from tests.oracle.assistants import LOADERS
from tests.oracle.sandbox import sandbox, write

BATCH = 1500  # Codex stops scanning a root after 2,000 folders.
COPILOT_CLI_BATCH = 500  # A longer listing overfills its model's context.
# OpenCode would evaluate such frontmatter as a program.
SCRIPTED = re.compile(rb"(\xef\xbb\xbf)*---[^\n]*?(js|javascript)\b", re.I)


class Case(NamedTuple):
    folder: str
    content: bytes
    file_name: str = "SKILL.md"


def ask(assistant, tools, cases):
    """Each case's name, description and whether the model is offered it; None if it is dropped."""
    if scripted := [case.folder for case in cases if SCRIPTED.match(case.content)]:
        raise ValueError(f"frontmatter in JavaScript is never given to a loader: {scripted}")
    answers = {}
    for pending in _batches(assistant, cases):
        # Most loaders keep one skill a name, so ask again about those that one may have hidden.
        while pending and (loaded := _load(assistant, tools, pending)):
            answers |= loaded
            pending = [case for case in pending if case not in loaded]
    return [answers.get(case) for case in cases]


def disagreement(assistant, case, real):
    """How our prediction differs from the real answer, whitespace aside; None if it does not."""
    document = decode(case.content)
    ours = Predictor(document, case.folder, case.file_name).predict(PROFILES[assistant])
    if (
        ours.verdict in ("unknown", "altered")
        and document.fault
        and document.fault.kind == "utf-16"
    ):
        return None  # We read only UTF-8, and say so.
    predicted = [ours.name, ours.description, ours.model_invocable]
    if ours.verdict != "unknown" and _agrees(
        None if ours.verdict == "dropped" else predicted, real
    ):
        return None
    return (
        f"{assistant} on {case.folder}: {case.content.decode(errors='replace')[:700]!r}\n"
        f"  real: {real or 'dropped'}\n"
        f"  ours: {ours.verdict} {predicted} {[reason.message for reason in ours.reasons]}"
    )


def _batches(assistant, cases):
    """No two of a batch share a folder or, as Claude Code would rename one, a name."""
    batches, size = [], COPILOT_CLI_BATCH if assistant == "copilot-cli" else BATCH
    for case in cases:
        names = {case.folder}
        if assistant == "claude-code":
            names.add(decode(case.content).field("name") or case.folder)
        batch = next((b for b in batches if len(b[0]) < size and not b[1] & names), None)
        if not batch:
            batches.append(batch := ([], set()))
        batch[0].append(case)
        batch[1].update(names)
    return [members for members, _ in batches]


def _load(assistant, tools, cases):
    with sandbox(tools) as box:
        workspace = box.root / "workspace"
        root = workspace / (".claude/skills" if assistant == "claude-code" else ".agents/skills")
        for case in cases:
            write(root / case.folder / case.file_name, case.content)
        listed = {skill.path.parent.name: skill for skill in LOADERS[assistant](box, workspace)}
    return {case: list(listed[case.folder][1:]) for case in cases if case.folder in listed}


def _agrees(predicted, real):
    if not (predicted and real):
        return predicted == real
    is_shown = real[0] is not None
    same_texts = not is_shown or _squeezed(predicted[:2]) == _squeezed(real[:2])
    return same_texts and real[2] in (None, predicted[2])


def _squeezed(texts):
    return [" ".join(str(text or "").split()) for text in texts]
