"""The real loaders' answers, kept so that the ordinary tests need no loader."""

import json
from pathlib import Path

from tests.oracle.contents import Case

RECORDED = Path(__file__).parent / "recorded"
CORPUS_SKILLS = 1028
"""The size of the corpus, with all of which the tests demand agreement."""


def read(name):
    return [json.loads(line) for line in (RECORDED / f"{name}.jsonl").read_bytes().splitlines()]


def write(name, rows):
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    (RECORDED / f"{name}.jsonl").write_bytes("".join(lines).encode())


def generated_sample():
    """Each file with its answers. The text is stored, so that the generator is free to change."""
    return [
        (Case(row["folder"], row["text"].encode()), row["answers"]) for row in read("generated")
    ]
