import base64
import hashlib
from urllib.parse import unquote

import yaml

from tests.mcp.clients import both_eras, connect, refused, request
from tests.support.trees import add_skill, skill, write


async def verified(client, entry):
    """Do what the extension asks of a host, and return the paths of the skill's files."""
    files = {}
    for file in entry["resources"]:
        [contents] = (await client.read_resource(file["uri"])).contents
        is_text = hasattr(contents, "text")
        data = contents.text.encode() if is_text else base64.b64decode(contents.blob)
        assert file["digest"] == f"sha256:{hashlib.sha256(data).hexdigest()}"
        assert file["size"] == len(data)
        files[file["uri"]] = data
    header = next(yaml.safe_load_all(files[entry["uri"]].decode("utf-8-sig")))
    assert entry["frontmatter"] == header
    root = entry["uri"].removesuffix("/SKILL.md")
    assert unquote(root.rpartition("/")[2]) == header["name"]
    return [unquote(uri.removeprefix(f"{root}/")) for uri in files]


@both_eras
async def test_a_host_can_verify_every_file(project, mode):
    text = skill("보고서", None, "license:", "metadata: {version: '1.10', beta: true}")
    files = {"SKILL.md": "\ufeff" + text.replace("\n", "\r\n"), "a b/50% #1?.md": "", "x": b"\xff"}
    write(project / ".agents/skills/보고서", files)
    async with connect(project, mode) as client:
        if mode == "auto":
            extensions = client.server_capabilities.extensions
            assert extensions == {"io.modelcontextprotocol/skills": {"directoryRead": True}}
        listing = await request(client, "skills/list")
        [entry] = listing["skills"]
        got = await request(client, "skills/get", uri=entry["uri"])
        assert got["skill"] == entry
        assert await verified(client, entry) == [*files]
        assert [r.uri for r in (await client.list_resources()).resources] == [entry["uri"]]
    required = {"resultType": "complete", "ttlMs": 0, "cacheScope": "private"}
    assert required.items() <= listing.items()
    assert required.items() <= got.items()


async def test_a_directory_lists_its_direct_children(project):
    folder = write(add_skill(project, "pdf").parent, {"forms/a.md": "", "forms/eu/b.md": ""})
    (folder / "empty").mkdir()
    async with connect(project) as client:

        async def children(uri):
            listed = await request(client, "resources/directory/read", uri=uri)
            return {child["uri"]: child["mimeType"] for child in listed["resources"]}

        assert await children("skill://pdf/forms") == {
            "skill://pdf/forms/a.md": "text/markdown",
            "skill://pdf/forms/eu": "inode/directory",
        }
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
    reasons = {"colon": "YAML", "late": "YAML", "Capital": "`name`", "wordy": "`description`"}
    reasons |= {"many": "512 files", "heavy": "16 MiB", "ship": "command"}
    async with connect(project) as client:
        listed = (await request(client, "skills/list"))["skills"]
        assert [entry["uri"] for entry in listed] == ["skill://enough/SKILL.md"]
        for name, reason in reasons.items():
            uri = f"skill://{name}/SKILL.md"
            assert reason in await refused(request(client, "skills/get", uri=uri))
            assert not (await client.call_tool("activate_skill", {"name": name})).is_error


async def test_pages_hold_every_skill_once(project):
    names = [f"skill-{number:03}" for number in range(130)]
    for name in names:
        add_skill(project, name)
    async with connect(project) as client:
        first = await request(client, "skills/list")
        last = await request(client, "skills/list", cursor=first["nextCursor"])
    assert "nextCursor" not in last
    assert [entry["frontmatter"]["name"] for entry in first["skills"] + last["skills"]] == names
