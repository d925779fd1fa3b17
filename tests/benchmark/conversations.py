"""What one event of a conversation costs in a large library, beside a small one."""

from skills_ls import Skills
from tests.benchmark.measures import in_turn, row, served
from tests.benchmark.workspaces import typical_skill

MAKE = {"command": "make all"}


def conversation(workspace):
    name = typical_skill(workspace(100)).parent.name
    activate = {"name": name}
    sizes = (10_000, 100)

    def in_python(size):
        chat = Skills(workspace(size), trust=True).conversation(confirm=lambda _: True)
        assert not chat.call("activate_skill", activate)["isError"]
        return lambda: chat.call("activate_skill", activate), lambda: chat.authorize("Bash", MAKE)

    def over_lsp(daemon):
        state = daemon.command("conversation", event="start")["state"]
        state = daemon.command("conversation", event="user", text=f"/{name}", state=state)["state"]

        def event(kind, tool, given):
            return lambda: daemon.command(
                "conversation", event=kind, tool=tool, input=given, state=state
            )

        return event("call", "activate_skill", activate), event("authorize", "Bash", MAKE)

    with served(workspace(10_000)) as many, served(workspace(100)) as few:
        doors = {"Python": map(in_python, sizes), "LSP": map(over_lsp, (many, few))}
        for door, works in doors.items():
            for event, pair in zip(("call", "authorize"), zip(*works, strict=True), strict=True):
                times = in_turn(200, *pair)
                yield row(f"A `{event}` event among 10,000, {door}", *times, "among 100", 2)
