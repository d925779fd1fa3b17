import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skills_ls.syntax.shell import parse_shell


def words_of(source):
    return [[word.text for word in command.words] for command in parse_shell(source).commands]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("a 'b c' \"d\"/e f\\ g", [["a", "b c", "d/e", "f g"]]),
        ("a | b && c; d & e # f", [["a"], ["b"], ["c"], ["d"], ["e"]]),
        ("a \\\n  b\nc", [["a", "b"], ["c"]]),
        ("a \\\r\n  b\r\nc\r\n", [["a", "b"], ["c"]]),
        ("a > out b", [["a", "b"]]),
        ('a "$(b c)" `d` <(e)', [["a", "$(b c)", "`d`", "<(e)"], ["b", "c"], ["d"], ["e"]]),
        ("cat <<END\nrm x\n$(a)\nEND\nb", [["cat"], ["a"], ["b"]]),
        ("cat <<END | a\nx\nEND", [["cat"], ["a"]]),
        ("export A=1", [["export", "A=1"]]),
        ("A=$(b)", [[], ["b"]]),
        ("{baseDir}/go.sh {baseDir}", [["{baseDir}/go.sh", "{baseDir}"]]),
    ],
)
def test_commands_and_their_words(source, words):
    assert words_of(source) == words
    assert parse_shell(source).is_clean


def test_spans_count_code_points_from_the_start_given():
    text = "실행: python '양식 😀.py' 값"
    (command,) = parse_shell(text[4:], 4).commands
    assert [word.span.of(text) for word in command.words] == ["python", "'양식 😀.py'", "값"]
    assert command.span.of(text) == text[4:]


def test_assignments_and_redirections_are_no_words():
    (command,) = parse_shell("A=1 B='x y' make C=2 < in >> out 2>&1").commands
    assert [word.text for word in command.assignments] == ["A=1", "B=x y"]
    assert [word.text for word in command.words] == ["make", "C=2"]
    redirections = [(r.operator, r.target.text, r.writes_file) for r in command.redirections]
    assert redirections == [("<", "in", False), (">>", "out", True), (">&", "1", False)]


@pytest.mark.parametrize(
    ("source", "redirected"),
    [
        ("a | b && c > x", ["c"]),
        ("{ a; b; } > x; c", ["a", "b"]),
        ("a <<END > x\nEND", ["a"]),
        ("f() { a; } > x", ["a"]),
        ("> x", [""]),
    ],
)
def test_a_redirection_goes_to_the_commands_that_it_affects(source, redirected):
    commands = parse_shell(source).commands
    writers = [c.program for c in commands if any(r.writes_file for r in c.redirections)]
    assert writers == redirected


def test_variables_are_those_that_the_shell_expands():
    source = "case $1 in a) b \"${c}\" '$2' \\$3;; esac # $4\ncat <<'END'\n$5\nEND"
    assert [span.of(source) for span in parse_shell(source).variables] == ["$1", "${c}"]


def test_nesting_is_given_outermost_first():
    commands = parse_shell("a; (b | c $(d))").commands
    assert commands[0].nesting == ()
    assert commands[-1].nesting == ("subshell", "pipeline", "command_substitution")


@pytest.mark.parametrize("word", ["a", "'$a*'", '"a*"', "\\$a", '"\\$a"', "{baseDir}/a", "a~"])
def test_a_literal_word(word):
    assert parse_shell(f"echo {word}").commands[0].words[1].is_literal


@pytest.mark.parametrize("word", ["$a", '"$a"', "`a`", "*.md", "{a,b}", "~/a", "$'a'", "<(a)"])
def test_a_word_that_the_shell_changes(word):
    assert not parse_shell(f"echo {word}").commands[0].words[1].is_literal


@pytest.mark.parametrize("source", ["a 'b", "a |", "if a; then", "$(" * 500 + "a" + ")" * 500])
def test_what_cannot_be_read_is_not_clean(source):
    assert not parse_shell(source).is_clean


@pytest.mark.parametrize(
    ("source", "programs"),
    [("a | b | c\nrm x && d", ["a", "b", "c", "rm", "d"]), ("a\n\\rm x", ["a", "rm"])],
)
def test_a_command_that_the_parser_swallows_is_reported(source, programs):
    script = parse_shell(source)
    assert (script.is_misread, script.has_error, script.is_clean) == (True, False, False)
    assert [command.program for command in script.commands] == programs


def test_no_clean_script_hides_its_second_line():
    firsts = ["a", "a | b | c", "a | b | c > x", "a >", "a ==", "a $", "A=1", "a # b\\", "(a) > x"]
    firsts += ["export A", "a | b | c # d", "a 2>&1", "a <<< b", "[ a ]"]
    seconds = ["rm", "rm && b", "\\rm", "rm 2>&1", "\\\nrm", "A=1 rm | b", "rm x > y", "'rm'"]
    for first, second in itertools.product(firsts, seconds):
        script = parse_shell(f"{first}\n{second}\n")
        programs = [command.program for command in script.commands]
        assert "rm" in programs or not script.is_clean, (first, second)


@settings(max_examples=300)
@given(st.text("ab =\n\\'\"$`(){}[]<>|&;#한", max_size=20))
def test_any_text_gives_spans_within_it(source):
    for command in parse_shell(source).commands:
        assert 0 <= command.span.start <= command.span.end <= len(source)
