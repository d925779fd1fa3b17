"""What a rename changes, and what only looks like its target."""

import json
import unicodedata

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.support.trees import add_skill, skill, texts, write

SKILLS = ".agents/skills"


async def rename(editor, files, path, cursor_after, name):
    write(editor.project, files)
    await editor.open(files[path].replace(cursor_after, f"{cursor_after}‸", 1), path)
    editor.apply(await editor.ask("rename", new_name=name))
    return texts(editor.project)


async def assert_renames(editor, workspace, old, new, root=SKILLS):
    after = await rename(editor, workspace(old), f"{root}/{old}/SKILL.md", "name: ", new)
    assert after == workspace(new)


async def test_a_real_path_stays_unless_its_words_make_it_a_command(editor):
    def workspace(name):
        return {
            f"{SKILLS}/{name}/SKILL.md": skill(name, "Writes."),
            "docs/guide.md": "",
            "AGENTS.md": "Guides live in `/docs`. Use `/docs` for guides. 문서는 /docs에 있다.\n"
            f"Run `/{name}`, or use /{name} to look. The /{name} command. `/{name} search x`.\n"
            f"/{name}를 실행한다. ${name}\n",
        }

    await assert_renames(editor, workspace, "docs", "manual")


@pytest.mark.parametrize("info", ["text", "Markdown", "md title=Usage"])
async def test_a_mention_in_a_block_of_prose_is_renamed(editor, info):
    def workspace(name):
        return {
            f"{SKILLS}/{name}/SKILL.md": skill(name, "Writes."),
            "AGENTS.md": f"```{info}\n${name} the notes\n```\n",
        }

    await assert_renames(editor, workspace, "draft", "write")


def plugin(name):
    root = "${CLAUDE_PLUGIN_ROOT}"
    hook = {"type": "command", "command": f'"{root}"/skills/{name}/go.sh $a /a'}
    listings = [
        {"name": "p", "source": "./p", "skills": [f"./skills/{name}"], "keywords": ["a"]},
        {"name": "q", "source": "./q", "skills": ["./skills/a"]},
        {"name": "far", "source": {"source": "github", "repo": "x/y"}, "skills": ["./p/skills/a"]},
        {"name": "a", "source": f"./p/skills/{name}", "description": f"Adds /p:{name}."},
    ]
    return {
        ".claude-plugin/marketplace.json": json.dumps({"name": "m", "plugins": listings}),
        "p/.claude-plugin/plugin.json": json.dumps({"name": "p", "skills": [f"./skills/{name}/"]}),
        "p/.cursor-plugin/plugin.json": json.dumps({"name": "p", "skills": f"skills/{name}"}),
        "p/hooks/hooks.json": json.dumps({"hooks": {"Stop": [{"hooks": [hook]}]}}, indent="\t"),
        f"p/skills/{name}/SKILL.md": skill(name, "Does."),
        f"p/skills/{name}/go.sh": "",
        "p/skills/b/SKILL.md": skill(
            "b",
            None,
            f"allowed-tools: Skill(p:{name}) Skill(q:a)",
            body=f"/p:{name}, /{name}, p:{name}, {root}/skills/{name}/x.md; /q:a, `npm run p:a`.",
        ),
        "p/agents/c.md": f"---\nname: c\nskills: [b, {name}]\ntools: a\n---\nUse /{name}.\n",
        "p/agents/d.md": f"---\nname: a\nskills:\n  - p:{name}\n  - q:a\n---\n",
        "p/commands/go.md": f"Run /{name} on `{root}/skills/{name}/go.sh`.",
        "q/.claude-plugin/plugin.json": json.dumps({"name": "q", "skills": ["./skills/a"]}),
        "q/skills/a/SKILL.md": skill("a", "Other."),
        "q/agents/c.md": f"---\nskills: a\n---\n/a, {root}/skills/a/SKILL.md, /p:{name}\n",
        "README.md": f"Run `/p:{name}`. The site is at /a.",
        ".claude/settings.json": json.dumps({"permissions": {"deny": [f"Skill(p:{name})"]}}),
        "data.json": json.dumps(["p/skills/a"]),
    }


async def test_rename_follows_a_skill_through_its_plugin_and_spares_its_namesake(editor):
    await assert_renames(editor, plugin, "a", "z", root="p/skills")


async def test_a_plugin_may_have_no_manifest_but_its_entry_in_a_marketplace(editor):
    def workspace(name):
        listings = [
            {"name": "p", "source": "./", "skills": [f"./skills/{name}"]},
            {"name": "q", "source": "./", "skills": ["./skills/b"]},
        ]
        return {
            ".claude-plugin/marketplace.json": json.dumps({"plugins": listings}),
            f"skills/{name}/SKILL.md": skill(name, "Does."),
            "skills/b/SKILL.md": skill("b", body=f"/p:{name}, not /q:a"),
        }

    await assert_renames(editor, workspace, "a", "z", root="skills")


async def test_rename_sees_through_korean_particles_and_into_codex_metadata(editor):
    def workspace(name):
        decomposed = unicodedata.normalize("NFD", "을") + " "
        spelt = unicodedata.normalize("NFD", name)
        return {
            f"{SKILLS}/{name}/SKILL.md": skill(name, "정리."),
            f"{SKILLS}/{name}/agents/openai.yaml": f'interface:\n  default_prompt: "Use ${name}"',
            f"{SKILLS}/회의록가/SKILL.md": skill("회의록가"),
            "AGENTS.md": f"/{name}을 ${name}으로 /{name}에서는 /{spelt}{decomposed}"
            "/회의록가 /회의록가를 /회의록정리",
        }

    await assert_renames(editor, workspace, "회의록", "minutes")


@pytest.mark.parametrize("mentioned_as", ["deploy", "shipit"])
async def test_an_unsaved_name_is_followed_as_well_as_the_saved_one(editor, mentioned_as):
    await editor.open(skill("shipit").replace("name: ", "name: ‸"), f"{SKILLS}/shipit/SKILL.md")
    editor.file.write_text(editor.text.replace("name: shipit", "name: deploy"))
    write(editor.project, {"AGENTS.md": f"/{mentioned_as}, ${mentioned_as}, Skill({mentioned_as})"})
    editor.apply(await editor.ask("rename", new_name="launch"))
    assert texts(editor.project)["AGENTS.md"] == "/launch, $launch, Skill(launch)"


@pytest.mark.parametrize(
    "mention", ["allowed-tools: Skill(de‸ploy)", "when_to_use: After /dep‸loy"]
)
async def test_rename_starts_from_a_mention_in_frontmatter(editor, mention):
    add_skill(editor.project, "deploy")
    await editor.open(skill("pdf", None, mention))
    assert editor.covered(await editor.ask("prepareRename")) == "deploy"
    editor.apply(await editor.ask("rename", new_name="ship"))
    assert editor.file.read_text() == editor.text.replace("deploy", "ship")
    assert (editor.project / SKILLS / "ship").is_dir()


QUOTING = [
    ("`python scripts/run.py -v`", '`python "scripts/run all.py" -v`'),
    ("See `scripts/run.py`.", "See `scripts/run all.py`."),
    ("Run `./scripts/run.py`.", 'Run `"./scripts/run all.py"`.'),
    ("Read scripts/run.py first.", "Read `scripts/run all.py` first."),
    ("[x](scripts/run.py)", "[x](scripts/run%20all.py)"),
    ("```sh\npython 'scripts/run.py'\n```", "```sh\npython 'scripts/run all.py'\n```"),
    ("```Bash\npython scripts/run.py\n```", '```Bash\npython "scripts/run all.py"\n```'),
    ("```terminal\nscripts/run.py\n```", '```terminal\n"scripts/run all.py"\n```'),
    ("```sh\n{baseDir}/scripts/run.py\n```", '```sh\n"{baseDir}/scripts/run all.py"\n```'),
    (
        "`sh ${CLAUDE_SKILL_DIR:-.}/scripts/run.py`",
        '`sh "${CLAUDE_SKILL_DIR:-.}/scripts/run all.py"`',
    ),
    ('```py\nopen("scripts/run.py")\n```', '```py\nopen("scripts/run all.py")\n```'),
    ("```\n├── scripts/run.py  # x\n```", "```\n├── scripts/run all.py  # x\n```"),
]


async def test_a_bundled_path_is_renamed_and_quoted_where_a_shell_reads_it(editor):
    def workspace(side, name, plain, quoted):
        hook = f"hooks: {{Stop: [{{hooks: [{{type: command, command: ./{plain}}}]}}]}}"
        tools = f"allowed-tools: Bash(python {quoted} *)"
        body = "\n\n".join(pair[side] for pair in QUOTING)
        in_plugin = quoted.replace("scripts", "${CLAUDE_PLUGIN_ROOT}/skills/a/scripts")
        return {
            ".claude-plugin/plugin.json": '{"name": "p"}',
            "hooks/hooks.json": json.dumps({"command": f"python {in_plugin}"}),
            "skills/a/SKILL.md": skill("a", None, hook, tools, body=body),
            f"skills/a/scripts/{name}": "",
        }

    before = workspace(0, "run.py", "scripts/run.py", "scripts/run.py")
    spaced = workspace(1, "run all.py", r"scripts/run\ all.py", '"scripts/run all.py"')
    path = "skills/a/SKILL.md"
    assert await rename(editor, before, path, "See `scr", "scripts/run all.py") == spaced

    again = await rename(editor, spaced, path, "[x](scr", "scripts/go.py")
    assert "run" not in again[path] + again["hooks/hooks.json"]


async def test_a_bundled_file_stays_in_its_skill_and_overwrites_nothing(editor):
    write(editor.project, {f"{SKILLS}/pdf/{name}": "# A" for name in ("a.md", "b.md", "A.md")})
    (editor.project / SKILLS / "pdf/out").symlink_to(editor.project)
    await editor.open(skill("pdf", body="[x](a‸.md#a)"))
    assert editor.covered(await editor.ask("prepareRename")) == "a.md"
    refusals = {
        "b.md": "exists",
        "A.md": "exists",
        "SKILL.md": "exists",
        "../a.md": "inside the skill",
        "/a.md": "inside the skill",
        "out/a.md": "no link",
        "": "inside the skill",
        "a:b.md": "every system",
        "b.md/a.md": "inside a file",
    }
    for name, reason in refusals.items():
        with pytest.raises(JsonRpcException, match=reason):
            await editor.ask("rename", new_name=name)


async def test_references_reach_manifests_and_agents(editor):
    write(editor.project, files := plugin("a"))
    await editor.indexed()
    await editor.open(files["p/skills/a/SKILL.md"].replace(": a", ": ‸a"), "p/skills/a/SKILL.md")
    found = await editor.ask("references", context=types.ReferenceContext(False))
    expected = {("p/agents/c.md", "a"), ("p/.claude-plugin/plugin.json", "./skills/a/")}
    assert expected <= set(map(editor.located, found))


async def test_an_html_tag_follows_a_file_and_an_address_does_not(editor):
    def workspace(folder, up):
        body = f"[x]({folder}/x.md) https://h.example/?f=references/x.md"
        return {
            f"{SKILLS}/a/SKILL.md": skill("a", body=body),
            f"{SKILLS}/a/{folder}/x.md": f'<img src="{up}y.png">',
            f"{SKILLS}/a/references/y.png": "",
        }

    before, path = workspace("references", ""), f"{SKILLS}/a/SKILL.md"
    after = await rename(editor, before, path, "[x](ref", "docs/x.md")
    assert after == workspace("docs", "../references/")


async def test_a_name_that_yaml_takes_for_a_number_is_quoted_in_an_agent(editor):
    agent = ".claude/agents/c.md"
    files = {f"{SKILLS}/a/SKILL.md": skill("a"), agent: skill("c", None, "skills: [a]")}
    after = await rename(editor, files, f"{SKILLS}/a/SKILL.md", "name: ", "404")
    assert 'skills: ["404"]' in after[agent]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("skills-ls.toml", 'disabled = ["a", "kept"]'),
        ("skills-ls.toml", 'permissions.ask = ["a", "kept"]'),
        (".claude/settings.json", '{"skillOverrides": {"a": "off", "kept": "off"}}'),
    ],
)
async def test_a_rename_lifts_no_restriction(editor, file, text):
    files = {".claude/skills/a/SKILL.md": skill("a"), file: text}
    with pytest.raises(JsonRpcException, match="restricts `a` by name"):
        await rename(editor, files, ".claude/skills/a/SKILL.md", "name: ", "b")
    assert await editor.ask("rename", new_name="kept")


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        ("회의록", "회의-정리", "을 이 은 과 으로 과는 으로부터", "를 가 는 와 로 와는 로부터"),
        ("회의록", "회의-정리", "이나 이라고 이에요 에서 입니다", "나 라고 예요 에서 입니다"),
        ("정리", "회의록", "를 가 는 와 로서 랑 라는 의", "을 이 은 과 으로서 이랑 이라는 의"),
        ("회의록", "메일", "으로 을", "로 을"),
        ("notes", "메일", "로 를", "로 을"),
        ("회의록", "회의-2", "을 으로", "을 으로"),
    ],
)
@pytest.mark.parametrize("mention", ["/{}{}", "`/{}`{}", "**${}**{}"])
async def test_a_particle_follows_the_new_names_ending(editor, old, new, before, after, mention):
    def workspace(name):
        particles = (before if name == old else after).split()
        mentions = " ".join(mention.format(name, particle) for particle in particles)
        return {
            f"{SKILLS}/{name}/SKILL.md": skill(name, "정리."),
            "AGENTS.md": f"{mentions} /{name} 이 문서, `/{name}`이름",
        }

    await assert_renames(editor, workspace, old, new)


async def test_a_decomposed_particle_is_mended_whole(editor):
    path = f"{SKILLS}/회의록/SKILL.md"
    files = {path: skill("회의록"), "AGENTS.md": unicodedata.normalize("NFD", "/회의록으로 go")}
    assert (await rename(editor, files, path, "name: ", "정리"))["AGENTS.md"] == "/정리로 go"
