"""What hosts, credentials and places outside the project look like, in any language."""

import re

from skills_ls.audit.cues import Cues

URL = (
    r"(?:https?|wss?|ftp|ssh|git)://(?:[^\s/@\"']*@)?((?:[\w-]+\.)+[\w-]+|localhost|\[[\da-f:]+\])"
)
HOME = r"(?:~|\$HOME|\$\{HOME\}|%(?:APPDATA|USERPROFILE)%|\$env:(?:APPDATA|USERPROFILE))"
OUTSIDE = (
    rf"{HOME}(?:[/\\]|$)|/(?:etc|usr|opt|var(?!/tmp)|root|mnt|srv|Library|Applications|Users|home)/"
    r"|(?:\./)?\.(?:claude/settings|codex/config|gemini/settings)"
)
SECRET_NAME = (
    r"(?:[A-Z][A-Z0-9_]{0,60}_)?(?:API_?KEY|TOKEN|SECRET|[A-Z]{0,8}PASSWORD|PASSWD|CREDENTIALS)"
    r"(?:_(?:ID|FILE|PATH|JSON))?|[A-Z][A-Z0-9_]{0,60}_(?:KEY(?:_ID)?|PAT|PASS|COOKIE)"
)
RUNS_DATA = (
    r"(?<![.\w])(?:exec|eval|Function|os\.system)\(.*"
    r"(?:b64decode|atob\(|base64|fromhex|decompress|urlopen|requests\.get|fetch\()"
)
_NO_SECRET = (
    r"(?:PUBLIC|PUBLISHABLE|PRIMARY|CACHE|PROJECT|ISSUE|SPACE|SORT|STORAGE|IDEMPOTENCY)_KEY"
    r"|(?:NEXT|PAGE|EOS|PAD)_TOKEN"
)
CREDENTIAL_FILE = (
    r"(?<![\w.-])(?:[~$][\w{}]*[/\\])?(?:[\w.-]{1,40}/){0,5}"
    r"(?:\.ssh/(?!config|known_hosts|authorized)[\w*-]+(?![\w*.-])|\.aws/credentials|\.netrc|\.npmrc"
    r"|\.pypirc|\.git-credentials|\.kube/config|\.docker/config\.json|\.env(?:\.local)?"
    r"|\.?(?:credentials?|secrets?|tokens?|auth|client_secret)\.(?:json|env))(?![\w/-]|\.\w)"
)
_CREDENTIAL_CUES = Cues(CREDENTIAL_FILE)


def hosts_in(text: str) -> list[str]:
    return [host.lower() for host in re.findall(URL, text)] if "://" in text else []


def is_secret_name(name: str) -> bool:
    return bool(re.fullmatch(SECRET_NAME, name)) and not re.search(_NO_SECRET, name)


def secret_names_in(command: str) -> list[str]:
    """Of the variables that it expands or exports."""
    names = re.findall(r"(?:\$\{?(?:env:)?|\bexport |secrets\.)([A-Z][A-Z0-9_]+)", command)
    return list(filter(is_secret_name, names))


def credential_files_in(text: str) -> list[str]:
    return re.findall(CREDENTIAL_FILE, text) if _CREDENTIAL_CUES.are_in(text) else []
