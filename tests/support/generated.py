"""Files that are generated from the code and committed."""

import os


def check_generated(path, text):
    """Fail if `path` does not hold `text`; with UPDATE_GENERATED=1, rewrite it."""
    if os.environ.get("UPDATE_GENERATED"):
        path.write_text(text, encoding="utf-8", newline="\n")
    assert path.read_text(encoding="utf-8") == text, (
        f"{path.name} is stale: run the tests with UPDATE_GENERATED=1"
    )
