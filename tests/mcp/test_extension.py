from mcp.extensions.skills.client import SkillsClient

from tests.mcp.clients import both_eras, connect, refused, request
from tests.sources.making import install
from tests.support.trees import add_skill, skill, write


async def test_the_sdks_host_verifies_every_file(project):
    text = skill("report", "보고서를 쓴다.", "license:", "metadata: {version: '1.10', beta: no}")
    saved = ("\ufeff" + text.replace("\n", "\r\n")).encode()
    files = {"SKILL.md": saved, "양식/50% #1.md": b"", "x": b"\xff"}
    write(project / ".agents/skills/report", files)
    async with connect(project) as client:
        host = SkillsClient(client)
        [entry] = (await host.list_skills()).skills
        assert (await host.get_skill(entry.uri)).skill == entry
        assert len(entry.resources) == len(files)
        assert {path: (await host.read_file(entry, path)).content for path in files} == files
        assert len((await host.read_directory("skill://report/양식")).resources) == 1
        assert [each.uri for each in (await client.list_resources()).resources] == [entry.uri]
        required = {"resultType": "complete", "ttlMs": 0, "cacheScope": "private"}
        assert required.items() <= (await request(client, "skills/list")).items()
        assert required.items() <= (await request(client, "skills/get", uri=entry.uri)).items()


@both_eras
async def test_a_plugins_skill_is_not_taken_for_a_subfolder(project, home, mode):
    write(add_skill(project, "office").parent, {"pdf/SKILL.md": "Only a file."})
    install(home, "office", {"skills/pdf/SKILL.md": skill("pdf")})
    async with connect(project, mode) as client:
        uris = [entry["uri"] for entry in (await request(client, "skills/list"))["skills"]]
        assert uris == ["skill://office/SKILL.md", "skill://plugin+office/pdf/SKILL.md"]
        assert (await client.read_resource(uris[1])).contents[0].text == skill("pdf")
        listed = (await client.list_resources()).resources
        assert [(each.name, each.title) for each in listed] == [
            ("office", "office"),
            ("pdf", "office:pdf"),
        ]
        nested = await client.read_resource("skill://office/pdf/SKILL.md")
        assert nested.contents[0].text == "Only a file."


async def test_a_directory_lists_its_direct_children(project):
    folder = write(add_skill(project, "pdf").parent, {"forms/a.md": "", "forms/eu/NOTES": ""})
    (folder / "empty").mkdir()
    async with connect(project) as client:

        async def children(uri):
            listed = await request(client, "resources/directory/read", uri=uri)
            return {child["uri"]: child.get("mimeType") for child in listed["resources"]}

        assert await children("skill://pdf/forms") == {
            "skill://pdf/forms/a.md": "text/markdown",
            "skill://pdf/forms/eu": "inode/directory",
        }
        assert await children("skill://pdf/forms/eu") == {"skill://pdf/forms/eu/NOTES": None}
        assert len(await children("skill://pdf")) == 3
        assert await children("skill://pdf/empty") == {}
        await refused(children("skill://pdf/SKILL.md"))
        await refused(children("skill://pdf/missing"))
        await refused(request(client, "skills/get", uri="skill://pdf/forms/a.md"))
        await refused(request(client, "skills/get"))


async def test_what_a_host_would_refuse_is_left_to_the_tool(project):
    add_skill(project, "colon", "Use when: it rains.")
    add_skill(project, "Capital")
    add_skill(project, "wordy", "word " * 300)
    write(project, {".agents/skills/late/SKILL.md": "\n" + skill("late")})
    write(add_skill(project, "many").parent, {f"{n}.txt": "" for n in range(512)})
    write(add_skill(project, "enough").parent, {f"{n}.txt": "" for n in range(511)})
    write(add_skill(project, "heavy").parent, {"a.bin": bytes(16 << 20)})
    write(project, {".claude/commands/ship.md": "Ship it.\n"})
    reasons = {"colon": "YAML", "late": "YAML", "Capital": "lowercase", "wordy": "1024"}
    reasons |= {"many": "512 files", "heavy": "16 MiB", "ship": "command"}
    async with connect(project) as client:
        listed = (await request(client, "skills/list"))["skills"]
        assert [entry["uri"] for entry in listed] == ["skill://enough/SKILL.md"]
        for name, reason in reasons.items():
            uri = f"skill://{name}/SKILL.md"
            assert reason in await refused(request(client, "skills/get", uri=uri))
            assert not (await client.call_tool("activate_skill", {"name": name})).is_error


async def test_pages_hold_every_skill_once(project):
    names = [f"skill-{number:03}" for number in range(230)]
    for name in names:
        add_skill(project, name)
    async with connect(project) as client:
        first = await request(client, "skills/list")
        last = await request(client, "skills/list", cursor=first["nextCursor"])
        for kind in ("skills", "tools", "prompts", "resources", "resources/templates"):
            assert "cursor" in await refused(request(client, f"{kind}/list", cursor="made-up"))
        folder = {"uri": "skill://skill-000", "cursor": "made-up"}
        assert "cursor" in await refused(request(client, "resources/directory/read", **folder))
    assert "nextCursor" not in last
    assert [entry["frontmatter"]["name"] for entry in first["skills"] + last["skills"]] == names
