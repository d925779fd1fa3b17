"""Media types that are the same on every machine."""

import os
from functools import cache
from mimetypes import MimeTypes

MODEL_IMAGES = ("image/png", "image/jpeg", "image/gif", "image/webp")
"""The pictures that the providers' models can be shown."""

_OURS = {
    ".md": "text/markdown",
    ".yaml": "application/yaml",
    ".yml": "application/yaml",
    ".toml": "application/toml",
    ".js": "text/javascript",
    ".ts": "text/typescript",
    ".webp": "image/webp",
}


def media_type(path: str, is_text: bool) -> str:
    fallback = "text/plain" if is_text else "application/octet-stream"
    return _types().get(os.path.splitext(path)[1].lower(), fallback)


@cache
def _types() -> dict[str, str]:
    """A new instance ignores the system's tables."""
    return MimeTypes().types_map[True] | _OURS
