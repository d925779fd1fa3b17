"""What a file's or folder's name says about its content."""

import re

_BINARY = """
    png jpg jpeg gif webp ico icns bmp tif tiff avif heic psd pdf zip gz tgz bz2 xz 7z zst jar whl
    skill docx xlsx pptx ttf otf woff woff2 eot mp3 mp4 m4a mov wav ogg webm wasm so dll dylib exe
    pyc class db sqlite npy npz pkl parquet onnx
"""
_WRITTEN = "md txt py sh bash js mjs cjs ts json yaml yml toml"

INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md")
BINARY_SUFFIXES = tuple(f".{suffix}" for suffix in _BINARY.split())
SCRIPT_SUFFIXES = (".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl")
UTF8_SUFFIXES = tuple(f".{suffix}" for suffix in _WRITTEN.split())
"""What a model or an interpreter takes for UTF-8. Data, such as CSV, may be in any encoding."""

_SAMPLE_FOLDER = re.compile(
    r"(?i)(?:^|/)(?:[\w-]*[-_])?_*(?:templates?|examples?|samples?|fixtures?|tests?|testdata|evals?"
    r"|demos?|boilerplates?|scaffolds?|starters?|vendor|vendored|third[-_]party|upstream)_*/"
)
_SAMPLE_FILE = re.compile(r"(?i)(?:template|example|sample|\.min\.|[._]test\.|\btest_)[^/]*\Z")
_NEARLY_SKILL_FILE = re.compile(r"(?i)skill\.md\.(?:txt|md)|skill\.(?:txt|markdown|mdx)|skills\.md")


def is_markdown(path: str) -> bool:
    return path.lower().endswith(".md")


def is_changelog(path: str) -> bool:
    """Such a file rightly names what is gone. `path` has forward slashes."""
    return path.rpartition("/")[2].lower() in ("changelog.md", "history.md", "changes.md")


def is_in_sample_folder(path: str) -> bool:
    """Whether a relative path, with forward slashes, is of a template, a test or a copied work."""
    return bool(_SAMPLE_FOLDER.search(path))


def is_sample(path: str) -> bool:
    """The same, by the file's own name too."""
    return is_in_sample_folder(path) or bool(_SAMPLE_FILE.search(path))


def is_nearly_skill_file(name: str) -> bool:
    return bool(_NEARLY_SKILL_FILE.fullmatch(name))
