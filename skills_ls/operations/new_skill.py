"""What an editor asks while the user types the name of a new skill."""

import os
from dataclasses import dataclass
from typing import Annotated, TypedDict

from skills_ls.ide.new_skills import clash, refusal
from skills_ls.operations.request import About, Request
from skills_ls.text.escape import printable
from skills_ls.text.words import collapse, composed
from skills_ls.workspace.state import Workspace


class Objection(TypedDict):
    problem: str | None


@dataclass(frozen=True, kw_only=True)
class CheckNewSkill(Request[Objection]):
    """Why a skill could not be created in `folder` or, without one, in the user's home."""

    name: Annotated[str, About("its name")]
    description: Annotated[str, About("its description")] = ""

    def run(self, workspace: Workspace) -> Objection:
        snapshot, name = workspace.snapshot, composed(self.name)
        folder = os.path.realpath(self.folder) if self.folder else None
        problem = refusal(name, collapse(self.description)) or clash(snapshot, name, folder)
        return {"problem": problem and printable(f"{problem[0].upper()}{problem[1:]}.")}
