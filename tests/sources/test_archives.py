import hashlib
import os
import random
import struct
import unicodedata
import zipfile
from pathlib import Path

from skills_ls.spec import limits
from tests.sources.making import flags, pack, served, store, sync, with_mode
from tests.support.doors import CAPPED_ON_LINUX, run_json
from tests.support.needs import not_on_windows
from tests.support.trees import skill, write

LINK = 0o120777
PDF = {"pdf/SKILL.md": skill("pdf", "Reads.")}


def patch(source, old, new):
    file = Path(source["archive"])
    assert old in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(old, new))
    return source


def test_a_skill_lies_at_the_top_or_in_a_folder(project, tmp_path):
    nameless = "---\ndescription: Named by its archive.\n---\nDo it.\n"
    sources = [
        pack(tmp_path / "보고서.skill", {"SKILL.md": nameless, "example/SKILL.md": skill("no")}),
        pack(tmp_path / "a.zip", PDF | {"__MACOSX/pdf/._SKILL.md": "", "pdf/.git/config": ""}),
        pack(tmp_path / "b.zip", {"x\\in\\SKILL.md": skill("in"), "out/SKILL.md": skill("out")})
        | {"path": "x"},
    ]
    outcomes = sync(project, *sources)
    assert list(served(project, *flags(*sources))[0]) == ["보고서", "pdf", "in"]
    digest = hashlib.sha256((tmp_path / "a.zip").read_bytes()).hexdigest()
    assert outcomes[1]["revision"] == f"sha256:{digest}"
    assert [path.name for path in Path(outcomes[1]["location"]).rglob("*")] == ["pdf", "SKILL.md"]


def test_korean_names_as_macos_writes_them(project, tmp_path):
    name = unicodedata.normalize("NFD", "양식.md").encode()
    stand_in = "x" * len(name)
    source = patch(pack(tmp_path / "a.zip", PDF | {f"pdf/{stand_in}": ""}), stand_in.encode(), name)
    sync(project, source)
    assert run_json("activate", "pdf", *flags(source), cwd=project)["resources"] == ["양식.md"]


def test_a_bad_archive_is_explained_and_leaves_nothing(project, tmp_path, home):
    def bad(entries, **more):
        return pack(tmp_path / f"{len(list(tmp_path.iterdir()))}.zip", PDF | entries, **more)

    def claiming(real, claimed):
        return patch(bad({"big": bytes(real)}), struct.pack("<I", real), struct.pack("<I", claimed))

    (tmp_path / "text.zip").write_text("Not a zip.")
    escapes = ["../../../../escaped", "..\\..\\escaped", f"{home}/escaped", "C:/escaped"]
    cases = [("would leave its folder", bad({name: ""})) for name in escapes]
    cases += [
        ("no such file", {"archive": str(tmp_path / "missing.zip")}),
        ("not a sound zip", {"archive": str(tmp_path / "text.zip")}),
        ("no folder docs", bad({}) | {"path": "docs"}),
        ("CP949", patch(bad({"pdf/xxxx": ""}), b"xxxx", "양식".encode("cp949"))),
        ("other than Deflate", bad({}, method=zipfile.ZIP_BZIP2)),
        ("levels deep", bad({"a/" * 2000 + "b": ""})),
        ("50,000 entries", bad(dict.fromkeys(map(str, range(limits.ARCHIVE_ENTRIES)), ""))),
        ("512 MiB", claiming(1_234_567, limits.ARCHIVE_BYTES)),
        ("not a sound zip", claiming(1_234_567, 10)),
    ]
    outcomes = sync(project, *(source for _, source in cases), status=1, **CAPPED_ON_LINUX)
    for (said, _), outcome in zip(cases, outcomes, strict=True):
        assert said in outcome["error"]
    left = [path for path in home.rglob("*") if path.is_file() and path.suffix != ".lock"]
    assert left == []


@not_on_windows("has no execute bit")
def test_nothing_is_written_through_a_link_and_none_leads_out(project, tmp_path, home):
    entries = {
        with_mode("out", LINK): "../../..",
        "out/escaped": "",
        with_mode("away", LINK): "../../..",
        with_mode("away/escaped", LINK): "anything",
        with_mode("pdf/top", LINK): "..",
        with_mode("chained", LINK): "pdf/top/up",
        with_mode("up", LINK): "..",
        with_mode("pdf/run.sh", 0o104755): "",
    }
    copy = Path(sync(project, pack(tmp_path / "a.zip", PDF | entries))[0]["location"])
    assert not os.path.lexists(store(home) / "escaped")
    assert [path for path in copy.rglob("*") if path.is_symlink()] == [copy / "pdf/top"]
    assert (copy / "pdf/run.sh").stat().st_mode & 0o7100 == 0o100


def test_damage_anywhere_gives_an_outcome_and_never_a_crash(project, tmp_path, home):
    sound = Path(pack(tmp_path / "sound.zip", PDF | {"양식": "x" * 99})["archive"]).read_bytes()
    chance, sources = random.Random(1), []
    for number in range(200):
        damaged = bytearray(sound)
        for _ in range(3):
            damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        (tmp_path / f"{number}").write_bytes(damaged)
        sources.append({"archive": str(tmp_path / f"{number}")})
    listed = ", ".join(f"{{ archive = '{source['archive']}' }}" for source in sources)
    write(home, {".config/skills-ls/config.toml": f"sources = [{listed}]"})
    outcomes = run_json("sync", cwd=project, status=1)["sources"]
    assert len(outcomes) == len(sources)
    assert {outcome["status"] for outcome in outcomes} == {"updated", "failed"}
