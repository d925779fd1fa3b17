"""Finds the skills that a conversation holds, from its messages alone."""

from collections.abc import Iterator, Sequence

from skills_ls.runtime.wrapper import Copy, whole_copies


def newest_copies(messages: Sequence[object]) -> dict[str, tuple[int, Copy]]:
    """Each skill's newest whole copy, after the index of the message that holds it."""
    return {
        copy.name: (index, copy)
        for index, message in enumerate(messages)
        for text in _texts(message)
        for copy in whole_copies(text)
    }


def _texts(message: object) -> Iterator[str]:
    """The text in a message, through blocks and tool results of any depth."""
    pending = [message]
    while pending:
        match pending.pop():
            case str() as text:
                yield text
            case [*blocks]:
                pending += reversed(blocks)
            case dict() as block:
                pending += (block.get(key) for key in ("output", "content", "text"))
