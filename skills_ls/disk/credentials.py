"""Keeps the passwords and tokens in a git URL out of all that is shown or stored."""

import re
from urllib.parse import unquote

_SCHEME = r"(?:\w+::)?[A-Za-z][\w+.-]*://"
# People leave a `/` in a password unescaped; `host:8080/a@b` and `C:\a@b` have no login.
_WITH_PASSWORD = r"[^/\\:@\[]*:(?!\d*[/\\]).*@"
_LOGIN = re.compile(rf"({_SCHEME})({_WITH_PASSWORD}|[^/]*@)|({_WITH_PASSWORD})(?=[^/]*:)")
_QUERY = re.compile(rf"({_SCHEME}[^?#]*)[?#](.*)")


def without_login(url: str) -> str:
    found = _LOGIN.match(url)
    return (found[1] or "") + url[found.end() :] if found else url


def without_credentials(url: str) -> str:
    found = _QUERY.match(url := without_login(url))
    return found[1] if found else url


def has_password(url: str) -> bool:
    return ":" in _login(url)


def redact(text: str, url: str) -> str:
    """What git said, which may quote any piece of the URL."""
    text = text.replace(url, without_credentials(url))
    query = _QUERY.match(without_login(url))
    secret = _login(url) + (query[2] if query else "")
    pieces = {piece for form in (secret, unquote(secret)) for piece in re.split("[:/@&=]", form)}
    for piece in sorted(pieces - {"", "git"}, key=len, reverse=True):
        text = re.sub(rf"(?<!\w){re.escape(piece)}(?!\w)", "***", text)
    return text


def _login(url: str) -> str:
    found = _LOGIN.match(url)
    return (found[2] or found[3]) if found else ""
