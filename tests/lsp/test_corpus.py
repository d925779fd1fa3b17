"""Every public skill goes through a real server."""

import re
import shutil

from tests.support.doors import Daemon, about

SUBSTITUTED = re.compile(r"\\?\$[\w{][\w\[\]}-]*|\{baseDir\}|<(?=\s*/?\s*skill_)")


def squeezed(text):
    return " ".join((text or "").split())


def test_every_skill_is_checked_and_read_as_the_real_loaders_read_it(
    corpus, corpus_verdicts, capfd
):
    with Daemon(corpus) as daemon:
        listed = {skill["location"]: skill for skill in daemon.command("list")["skills"]}
        agreed = 0
        for row in corpus_verdicts:
            file = corpus / row["path"]
            daemon.open(file)
            daemon.diagnostics(file)
            for method in ("documentSymbol", "documentLink", "foldingRange", "codeLens"):
                assert daemon.request(f"textDocument/{method}", about(file)) is not None
            daemon.close(file)
            daemon.notifications.clear()
            codex, gemini = (row["loaders"][key] for key in ("codex", "gemini-cli"))
            real = squeezed(codex["description"])
            if codex["loaded"] and real == squeezed(gemini["description"]):
                assert squeezed(listed[str(file)]["description"]) == real
                agreed += 1
    assert agreed > 1000
    assert "Traceback" not in capfd.readouterr().err


def test_every_loadable_skill_activates_with_its_body_intact(corpus, corpus_verdicts, project):
    # As commands they are named by their files, so that no two clash; as skills, most of them too.
    (project / ".claude/commands").mkdir(parents=True)
    for number, row in enumerate(corpus_verdicts):
        shutil.copyfile(corpus / row["path"], project / f".claude/commands/{number}.md")
    folders = [str((corpus / row["path"]).parent) for row in corpus_verdicts]
    with Daemon(project, trust=True, options={"paths": folders}) as daemon:
        skills = [
            skill for skill in daemon.command("list")["skills"] if skill["status"] == "active"
        ]
        for skill in skills:
            invoker = "user" if skill["userInvocable"] else "model"
            asked = daemon.command("activate", name=skill["name"], invokedBy=invoker)
            if asked["status"] == "needs-approval":
                asked = daemon.command("activate", name=skill["name"], approved=asked["digest"])
            with open(skill["location"], encoding="utf-8-sig") as file:
                body = re.split(r"(?m)^--- *$", file.read(), maxsplit=2)[-1]
            rest = asked["content"]
            for piece in SUBSTITUTED.split(body.strip()):
                assert piece in rest, skill["location"]
                rest = rest.partition(piece)[2] if piece else rest
    assert len(skills) > 1950
