from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.entries import parsed, skill_span
from skills_ls.rules.examples import as_file, pdf_skill
from skills_ls.rules.rule import Finding, Rule
from skills_ls.rules.spelling import is_misspelt
from skills_ls.spec.agents import IGNORED_IN_PLUGINS
from skills_ls.text.words import series


def check(agent: CheckedSkill) -> Iterator[Finding]:
    frontmatter = parsed(agent)
    if frontmatter is None or not agent.targets:
        return
    host = series([profile.in_sentence for profile in agent.targets])
    if agent.publications:
        for entry in filter(None, map(frontmatter.get, IGNORED_IN_PLUGINS)):
            message = f"{host} ignores `{entry.name}` in a plugin's agent"
            yield Finding(entry.key.span, message)
        return
    name, description = agent.document.field("name"), agent.document.field("description")
    # With neither, it is a note that lies among the agents.
    for key, value, other in ("name", name, description), ("description", description, name):
        if other and not value and not is_misspelt(agent, key):
            yield Finding(skill_span(agent), f"{host} skips this agent: it has no `{key}`")
    if name and (":" in name or name.startswith("-")):
        yield Finding(
            skill_span(agent), f"{host} skips an agent whose name holds `:` or starts with `-`"
        )


RULE = Rule(
    id="agent-invalid",
    severity="warning",
    doc="""Claude Code skips this agent, or ignores one of its fields.

By its manual for 2.1.283, an agent in `.claude/agents` needs a `name` without `:` and a
`description`, and nobody is told if it lacks one. In a plugin, an agent's `permissionMode`,
`hooks`, `mcpServers` and `initialPrompt` have no effect.""",
    check=check,
    bad=as_file(".claude/agents/clerk.md", "---\ndescription: Files forms.\n---\nFile them.\n"),
    good=as_file(".claude/agents/clerk.md", pdf_skill(name="clerk")),
    reads=("agent",),
)
