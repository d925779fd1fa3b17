import shutil
import unicodedata

import pytest

from skills_ls import Skills
from skills_ls.disk.files import read_saved
from skills_ls.workspace import views
from tests.support.doors import Daemon, names, run, run_json
from tests.support.trees import add_skill


def test_a_name_beats_a_description_which_beats_a_body(project, skills):
    add_skill(project, "c", "Other work.", body="Invoices come up. " + "Some more. " * 400)
    add_skill(project, "b", "Sends invoices. " + "Some more. " * 20)
    add_skill(project, "invoice", "Bills people.")
    add_skill(project, "d", "Sorts mail. Do not use for invoices.", body="Some more. " * 900)
    assert names(skills.search("Invoicing")) == ["invoice", "b", "c", "d"]
    assert names(skills.search("invoices", limit=1)) == ["invoice"]
    assert [names(skills.search(query)) for query in ("zebra", "the", "", "?!")] == [[]] * 4


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("회의록을 정리해줘", "minutes"),
        (unicodedata.normalize("NFD", "오늘 날씨 알려줘"), "weather"),
        ("회의 정리", "minutes"),
        ("joining", "merge"),
        ("PDF를 합쳐줘", "merge"),
        ("帮我翻译这个", "translate"),
    ],
)
def test_a_word_is_found_whatever_its_ending(project, skills, query, name):
    add_skill(project, "minutes", "회의록 초안을 만들어줘 같은 요청에 쓴다.")
    add_skill(project, "weather", "날씨를 조회한다.")
    add_skill(project, "merge", "Joins PDF files.")
    add_skill(project, "translate", "翻译文档。")
    assert names(skills.search(query)) == [name]


def test_only_a_person_finds_what_the_model_does_not_get(project):
    add_skill(project, "open", "Mail.")
    add_skill(project, "manual", "Mail.", "disable-model-invocation: true")
    add_skill(project, "banned", "Mail.")
    add_skill(project, "shelved", "Mail.", root="library")
    skills = Skills(project, trust=True, settings={"permissions": {"deny": ["banned"]}})
    assert names(skills.search("mail")) == ["open"]
    assert len(names(skills.search("mail", all=True))) == 4
    text = skills.call("search_skills", {"query": "mail", "all": True})["text"]
    assert text.count("<name>") == 1
    assert names(Skills(project).search("mail")) == []
    assert "shelved (library)" in run("search", "my", "mail", "--all", cwd=project).stdout


def test_every_door_agrees_and_follows_an_edit_of_the_body(project, skills):
    add_skill(project, "a", body="Herons.")
    with Daemon(project, trust=True) as daemon:
        found = daemon.command("search", query="heron")
        assert (
            found == skills.search("heron") == run_json("search", "heron", "--trust", cwd=project)
        )
        assert names(found) == ["a"]
        add_skill(project, "a", body="Egrets.")
        daemon.until(lambda: not daemon.command("search", query="heron")["skills"])


def test_a_common_word_keeps_the_skills_in_which_it_counts_most(project, skills):
    for number in range(600):
        add_skill(project, f"s{number}", "Mentions mail once, among several other words.")
    add_skill(project, "mail", "Mail.")
    assert names(skills.search("mail"))[0] == "mail"
    assert names(skills.search("s17 mail"))[0] == "s17"


def test_after_a_change_only_the_changed_skills_are_read_again(project, skills, monkeypatch):
    for number in range(300):
        add_skill(project, f"s{number}", body="Herons." if number < 3 else "Other birds.")
    assert names(skills.search("heron")) == ["s0", "s1", "s2"]
    read = []
    monkeypatch.setattr(views, "read_saved", lambda path: read.append(path) or read_saved(path))
    changed = [add_skill(project, "s0", body="Egrets."), add_skill(project, "new", body="Herons.")]
    shutil.rmtree(project / ".agents/skills/s1")
    assert sorted(names(skills.search("heron", limit=2))) == ["new", "s2"]
    assert names(skills.search("egret")) == ["s0"]
    assert sorted(read) == sorted(map(str, changed))


def test_a_query_decides_what_a_full_catalog_keeps(project, skills):
    for number in range(30):
        add_skill(project, f"s{number}", "Does some other thing. " * 6)
    description = "Counts stripes. " * 12 + "That is all."
    add_skill(project, "zebra", description)
    plain, steered = skills.catalog(budget=900), skills.catalog(budget=900, query="stripes")
    assert "zebra" in plain["omitted"] and "no room here to list the 31 skills" in plain["text"]
    assert description in steered["text"] and steered["size"] <= 900
    assert "leaves out 30 more skills" in steered["text"]
    assert skills.catalog(budget=900) == plain
    assert skills.catalog(query="stripes") == skills.catalog()


def test_after_changes_the_answers_are_those_of_a_fresh_index_ties_included(project, skills):
    for number in range(200):
        add_skill(project, f"s{number:03}", body="Herons." if number < 9 else "Other birds.")
    skills.search("heron")
    add_skill(project, "s001", body="Herons!")
    shutil.rmtree(project / ".agents/skills/s002")
    assert skills.search("heron") == Skills(project, trust=True).search("heron")


def test_words_that_a_file_held_only_while_the_index_was_built_are_not_kept(
    project, skills, monkeypatch
):
    add_skill(project, "birds", body="Herons.")

    def on_another_branch(path):
        add_skill(project, "birds", body="Egrets.")
        saved = read_saved(path)
        add_skill(project, "birds", body="Herons.")
        return saved

    with monkeypatch.context() as patch:
        patch.setattr(views, "read_saved", on_another_branch)
        skills.search("heron")
    assert (names(skills.search("heron")), names(skills.search("egret"))) == (["birds"], [])
