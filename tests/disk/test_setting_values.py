"""What each setting makes of its value, and what it says of a bad one."""

import os

import pytest

from skills_ls.assistants import PROFILES
from skills_ls.config.keys import Bases
from skills_ls.config.layers import merge, read_layer
from skills_ls.config.settings import ArchiveSource, GitSource

whole = os.path.abspath
BASES = Bases(whole("/home/kim"), whole("/work/project"), whole("/settings"))
URL = "https://example.com/a.git"


def layer(given):
    return read_layer(given, "here", "user", BASES)


@pytest.mark.parametrize(
    ("given", "attribute", "value"),
    [
        ({"catalogBudget": 0}, "catalog_budget", 0),
        ({"client": "mine"}, "client", "mine"),
        ({"client": ""}, "client", None),
        ({"paths": ["~/a", "~b"]}, "paths", (whole("/home/kim/a"), whole("/settings/~b"))),
        ({"baseline": "ci/known.json"}, "baseline", whole("/work/project/ci/known.json")),
        ({"baseline": ""}, "baseline", None),
    ],
)
def test_a_value_is_read(given, attribute, value):
    read = layer(given)
    assert (getattr(merge([read]), attribute), read.problems) == (value, ())


@pytest.mark.parametrize(
    ("entry", "source"),
    [
        ({"git": URL}, GitSource(URL, None, "")),
        ({"git": URL, "ref": "v1", "path": "./a//b\\c/"}, GitSource(URL, "v1", "a/b/c")),
        ({"git": "../a"}, GitSource(whole("/a"), None, "")),
        ({"git": "~/a"}, GitSource(whole("/home/kim/a"), None, "")),
        ({"archive": "a.zip", "path": "b/c"}, ArchiveSource(whole("/settings/a.zip"), "b/c")),
    ],
)
def test_a_source_is_read(entry, source):
    assert merge([layer({"sources": [entry]})]).sources == (source,)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"paths": ["a\0"]}, "must be a list of strings"),
        ({"baseline": "../known.json"}, "must be a path within the project"),
        ({"baseline": 1}, "must be a path within the project"),
        ({"targets": ["zebra"]}, f"choose from {', '.join(PROFILES)}"),
        ({"rules": {"secret": "loud"}}, " or off"),
        ({"sources": {"git": URL}}, "must be a list of tables"),
        ({"sources": [{"ref": "v1"}]}, "needs `git` or `archive`"),
        ({"sources": [{"git": URL, "ref": 1}]}, "strings as values"),
        ({"sources": [{"archive": "a.zip", "ref": "v1"}]}, "has no key `ref`"),
        ({"sources": [{"git": URL, "path": "a/../.."}]}, "leaves its source"),
        ({"sources": [{"git": URL, "path": "C:\\a"}]}, "leaves its source"),
    ],
)
def test_a_bad_value_is_named_and_sets_nothing(given, words):
    values, [problem] = layer(given)
    assert words in problem and not any(values.values())
