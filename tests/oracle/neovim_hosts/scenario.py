import base64
import json
import os
import re
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.editors.conftest import project, start, trusted  # noqa: F401
from tests.support.models import scripted_model
from tests.support.scenario import PICTURE, lay_out_scenario
from tests.support.trees import add_skill, write

PLUGINS = Path(os.environ["NEOVIM_PLUGINS"])


class Host(NamedTuple):
    folder: str
    shell: str
    command_key: str = "command"
    has_forks: bool = True
    has_images: bool = False
    has_grants: bool = True
    has_summary: bool = True

    def bash(self, command):
        return self.shell, {self.command_key: command, "path": "."}

    def says(self, text):
        return [("attempt_completion", {"result": text})] if "avante" in self.folder else text


HOSTS = {
    "codecompanion": Host("codecompanion.nvim", "run_command", "cmd", has_images=True),
    "copilotchat": Host(
        "CopilotChat.nvim", "bash", has_forks=False, has_grants=False, has_summary=False
    ),
    "avante": Host("avante.nvim", "bash"),
}


def activate(name):
    return "activate_skill", {"name": name}


def script_for(host):
    """Each reply of the model, by the name of the request that it answers."""
    return {
        "typed": [host.bash("echo shipped"), host.bash("rm kept.txt")],
        "granted": host.says("Deployed."),
        "next turn": [("search_skills", {"query": "zebra stripes"})],
        "found": [activate("wipe"), activate("wipe"), activate("zebra"), activate("zebra")],
        "loaded": [
            ("read_skill_resource", {"name": "zebra", "path": "stripes.png"}),
            ("run_skill_script", {"name": "zebra", "path": "count.py", "arguments": ["둘"]}),
            activate("web"),
        ],
        "used": [activate("survey")],
        **(
            {"in the fork": [host.bash("echo surveyed")], "fork ran": host.says("Three zebras.")}
            if host.has_forks
            else {}
        ),
        "after the fork": [host.bash("echo again")],
        "ran again": host.says("Counted."),
        **({"summary asked": "So far, so good."} if host.has_summary else {}),
        "compacted": host.says("Going on."),
        "restarted": [activate("zebra"), activate("deploy")],
        "last": host.says("Done."),
    }


@pytest.mark.parametrize("name", HOSTS)
def test_the_scenario(start, trusted, monkeypatch, name):  # noqa: F811
    host, questions = HOSTS[name], []
    lay_out_scenario(trusted)
    add_skill(trusted / "pkg", "web", body="Build the site.")
    write(trusted, {"kept.txt": "", "pkg/page.txt": ""})
    for variable in ("NO_PROXY", "no_proxy"):
        monkeypatch.setenv(variable, "127.0.0.1")
    script = script_for(host)

    def open_chat(url, saved=None):
        nvim = start(trusted, trusted / "pkg/page.txt")
        for folder in ("plenary.nvim", "nui.nvim", host.folder):
            nvim.lua("vim.opt.runtimepath:append((...))", str(PLUGINS / folder))
        driver = str(Path(__file__).with_name(f"{name}.lua"))
        nvim.lua("local driver, url = ...; assert(loadfile(driver))(url)", driver, url)
        nvim.lua("host.open(...)", *filter(None, [saved]))
        return nvim

    def take_turn(nvim, code, *arguments):
        def has_ended():
            if shown := nvim.lua("return questions[1] and questions[1].shown"):
                questions.append(shown["prompt"])
                nvim.choose("No" if "wipe" in shown["prompt"] else "Allow")
            return nvim.lua("return host.turns") > before

        before = nvim.lua("return host.turns")
        nvim.lua(code, *arguments)
        nvim.until(has_ended)

    with scripted_model(script.values()) as (url, requests):
        nvim = open_chat(url)
        take_turn(nvim, "host.say(...)", "/deploy prod")
        add_skill(trusted, "newcomer")
        take_turn(nvim, "host.say(...)", "Count the stripes.")
        take_turn(nvim, "host.compact()")
        take_turn(open_chat(url, nvim.lua("return host.save()")), "host.say(...)", "Finish.")
    sent = {
        step: json.dumps(request["messages"], ensure_ascii=False)
        for step, request in zip(script, requests, strict=True)
    }

    assert "Deploy to prod from main" in sent["typed"]
    assert "shipped" in sent["granted"] and "forbids" in sent["granted"]
    assert (trusted / "kept.txt").exists()
    assert "zebra" not in json.dumps(requests[0]["tools"]) and "Counts stripes" in sent["found"]
    assert sent["loaded"].count("The user declined") == 2 and "Wipe it all" not in sent["loaded"]
    assert sent["loaded"].count("Count them one by one") == 1
    picture = base64.b64encode(PICTURE).decode()
    assert (picture if host.has_images else "cannot show it") in sent["used"]
    assert "Counted 1 argument" in sent["used"] and "Build the site" in sent["used"]
    assert ("Look around" in sent["after the fork"]) != host.has_forks
    if host.has_forks:
        assert "Look around" in sent["in the fork"] and "stripes." not in sent["in the fork"]
        assert "surveyed" in sent["fork ran"] and "Three zebras" in sent["after the fork"]
    assert "Counted 1 argument" not in sent["compacted"]
    for step in ("compacted", "restarted"):
        assert "Count them one by one" in sent[step] and "Deploy to $ARG" in sent[step]
    assert sent["last"].count("already in this conversation") >= 2
    asked = [re.search(r'"\w+"|command', question)[0] for question in questions]
    assert asked == ['"wipe"', '"zebra"', '"survey"', *["command"] * host.has_grants]
