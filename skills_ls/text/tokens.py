"""A token estimate that needs no tokenizer. Its method and error are in docs/tokens.md."""

from math import ceil

_PER_LETTER = 0.166
_PER_SIGN = 0.656
_PER_OTHER = 0.772

_LETTERS = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ \t"


def estimate_tokens(text: str) -> int:
    ascii_part = text.encode("ascii", "ignore")
    signs = ascii_part.translate(None, _LETTERS)
    return ceil(
        (len(ascii_part) - len(signs)) * _PER_LETTER
        + (len(signs) - signs.count(b"\r")) * _PER_SIGN  # so that CRLF costs what LF does
        + (len(text) - len(ascii_part)) * _PER_OTHER
    )
