"""A token estimate that needs no tokenizer. Its error is in docs/editing.md."""

from math import ceil

_PER_ASCII = 0.24
_PER_OTHER = 0.85


def estimate_tokens(text: str) -> int:
    ascii_count = len(text) if text.isascii() else len(text.encode("ascii", "ignore"))
    return ceil(ascii_count * _PER_ASCII + (len(text) - ascii_count) * _PER_OTHER)
