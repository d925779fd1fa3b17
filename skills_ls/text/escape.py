"""Keeping other people's text inert in a terminal, in Markdown and in a prompt's markup."""

import re

# Controls, line separators, direction changes, zero-width blanks, tag characters and the lone
# surrogates that stand for bytes in a file name. Emoji joiners are not among them.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0a-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060\u2066-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff\U000e0000-\U000e007f]"
)
_SURROGATE = re.compile("[\ud800-\udfff]")
# Only where a sign would be markup, since some editors show Markdown's source.
_MARKDOWN_SIGN = re.compile(
    r"[*<\[\\\]`|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|\$(?=\()"
    r"|:(?=//)|(?<=[Ww]{3})\.|(?<=\S)@"  # what would become a link by itself
    r"|^[#>+=-]"
)


def printable(text: str) -> str:
    """`text` on one line, with each character that could hide or steer it spelt as an escape."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def well_formed(text: str) -> str:
    """`text` without lone surrogates, which JSON lets in and UTF-8 cannot hold."""
    try:
        text.encode()  # several times as fast as the search
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


def xml_text(text: str) -> str:
    return printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def xml_attribute(text: str) -> str:
    return xml_text(text).replace('"', "&quot;")


def markdown_text(text: str) -> str:
    return _MARKDOWN_SIGN.sub(r"\\\g<0>", printable(text))


def markdown_code(text: str) -> str:
    """A code span, in which nothing needs an escape, unless `text` could end one or its table."""
    is_safe = text.strip() and "`" not in text and "|" not in text
    return f"`{printable(text)}`" if is_safe else markdown_text(text)


def markdown_block(text: str, language: str = "text") -> str:
    """A code block that nothing in `text` can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    lines = "\n".join(map(printable, text.splitlines()))
    return f"{fence}{language}\n{lines}\n{fence}"
