"""One slip a file. `$N` stands for the folder's name."""

from tests.oracle.contents import Case

D = "description: Does a thing."
MANUAL = "disable-model-invocation: true"
BODY = "\nDo the thing.\n"
OK = f"---\nname: $N\n{D}\n---\n{BODY}"


def fm(*lines):
    return "---\n" + "\n".join(lines) + "\n---\n" + BODY


def desc(value, *more):
    return fm("name: $N", f"description: {value}", *more)


def extra(*lines):
    return fm("name: $N", D, *lines)


def name(value):
    return fm(f"name: {value}", D)


TEXTS = {
    "ok": OK,
    # plain scalars
    "colon": desc("Use when: the user asks."),
    "colon-quoted": desc('"Use when: the user asks."'),
    "colon-at-end": desc("Use when:"),
    "colon-no-space": desc("See a:b for more."),
    "colon-multiline-first": desc("Use when: the user asks\n  for a thing."),
    "colon-multiline-second": desc("Does a thing.\n  Use when: the user asks."),
    "colon-next-line": fm("name: $N", "description:", "  Use when: the user asks."),
    "colon-and-hash": desc("Use when: fixing issue #12 today."),
    "colon-crlf": desc("Use when: the user asks.").replace("\n", "\r\n"),
    "colon-bom": "\ufeff" + desc("Use when: the user asks."),
    "colon-and-bad-hint": desc("Use when: the user asks.", "argument-hint: [a] [b]"),
    "colon-other-key": extra("compatibility: Needs: git"),
    "colon-hyphen-key": extra("argument-hint: file: path"),
    "colon-in-metadata": extra("metadata:", "  note: Needs: git"),
    "hash": desc("Fixes issue #12 and more."),
    "hash-no-space": desc("Writes C# code."),
    "hash-first": desc("#1 tool for things."),
    "multiline-plain": desc("Does a thing\n  over two lines."),
    "multiline-unindented": desc("Does a thing\nover two lines."),
    "inner-spaces": desc('"  Does   a\\tthing.  "'),
    "hint-two-brackets": extra("argument-hint: [a] [b]"),
    "hint-one-bracket": extra("argument-hint: [a]"),
    "hint-angle": extra("argument-hint: <a> [b]"),
    "start-backtick": desc("`foo` does a thing."),
    "start-at": desc("@foo does a thing."),
    "start-star": desc("*Really* does a thing."),
    "start-bold": desc("**Really** does a thing."),
    "start-ampersand": desc("&foo does a thing."),
    "start-bang": desc("!important does a thing."),
    "start-percent": desc("%foo does a thing."),
    "start-bracket": desc("[beta] Does a thing."),
    "start-brace": desc("{{foo}} does a thing."),
    "start-dash": desc("- Does a thing."),
    "start-dquote": desc('"Foo" does a thing.'),
    "start-squote": desc("'Foo' does a thing."),
    "quote-unclosed": desc('"Does a thing.'),
    "quote-inner-dquote": desc('"Use for "foo" things."'),
    "quote-inner-apostrophe": desc("'Does the user's thing.'"),
    "quote-bad-escape": desc('"Matches \\d digits."'),
    "quote-multiline-unindented": desc('"Does a thing\nover two lines."'),
    "angle-brackets": desc("Handles <b>tags</b>."),
    # fences
    "bom": "\ufeff" + OK,
    "crlf": OK.replace("\n", "\r\n"),
    "cr-only": OK.replace("\n", "\r"),
    "blank-line-first": "\n" + OK,
    "title-first": "# Title\n\n" + OK,
    "comment-first": "<!-- note -->\n" + OK,
    "fence-indented": " " + OK,
    "fence-unclosed": f"---\nname: $N\n{D}\n{BODY}",
    "fence-unclosed-no-body": f"---\nname: $N\n{D}\n",
    "fence-open-space": f"--- \nname: $N\n{D}\n---\n{BODY}",
    "fence-close-space": f"---\nname: $N\n{D}\n--- \n{BODY}",
    "fence-close-four": f"---\nname: $N\n{D}\n----\n{BODY}",
    "fence-close-dots": f"---\nname: $N\n{D}\n...\n{BODY}",
    "fence-yaml-tag": f"---yaml\nname: $N\n{D}\n---\n{BODY}",
    "dashes-in-value": desc("Before --- after."),
    "dashes-in-quoted": desc('"Before --- after."'),
    "dashes-in-block": desc("|\n  Before\n  ---\n  after."),
    "no-frontmatter": "# $N\n" + BODY,
    "empty-frontmatter": "---\n---\n" + BODY,
    "empty-file": "",
    "empty-body": f"---\nname: $N\n{D}\n---\n",
    "empty-body-no-newline": f"---\nname: $N\n{D}\n---",
    # keys
    "tab-indent": extra("metadata:", "\tauthor: me"),
    "tab-after-colon": fm("name:\t$N", "description:\tDoes a thing."),
    "tab-in-value": desc("Does\ta thing."),
    "no-space-after-colon": fm("name:$N", "description:Does a thing."),
    "duplicate-description": desc("First.", "description: Second."),
    "duplicate-other-key": extra("license: MIT", "license: ISC"),
    "keys-capitalised": fm("Name: $N", "Description: Does a thing."),
    "json-frontmatter": fm('{"name": "$N", "description": "Does a thing."}'),
    # description
    "desc-missing": fm("name: $N"),
    "desc-empty": fm("name: $N", "description:"),
    "desc-empty-string": desc('""'),
    "desc-spaces": desc('"   "'),
    "desc-null": desc("null"),
    "desc-list": fm("name: $N", "description:", "  - one", "  - two"),
    "desc-flow-list": desc("[one, two]"),
    "desc-number": desc("42"),
    "desc-bool": desc("true"),
    "desc-yes": desc("yes"),
    "desc-date": desc("2025-01-31"),
    "desc-1024": desc("a" * 1024),
    "desc-1025": desc("a" * 1025),
    "desc-5000": desc("a" * 5000),
    "desc-korean-600": desc("가" * 600),
    "desc-emoji-600": desc("\U0001f600" * 600),
    "block-literal": desc("|\n  Line one.\n  Use when: two."),
    "block-folded": desc(">\n  Line one.\n  Use when: two."),
    "block-folded-strip": desc(">-\n  Line one.\n\n  Line two."),
    "block-text-on-header": desc("> Does a thing."),
    "block-and-bad-hint": desc("|\n  Line one.\n\n  Line two.", "argument-hint: [a] [b]"),
    "anchors": fm("name: $N", "license: &d Does a thing.", "description: *d"),
    "tag-str": desc("!!str Does a thing."),
    # name
    "name-missing": fm(D),
    "name-empty": fm("name:", D),
    "name-empty-string": name('""'),
    "name-uppercase": name("Name-Uppercase"),
    "name-spaces": name("name with spaces"),
    "name_underscore": OK,
    "name--double": OK,
    "name-colon": name("team:name-colon"),
    "name-korean": name("한글-이름"),
    "한글-폴더": OK,
    "name-64-".ljust(64, "x"): OK,
    "name-65-".ljust(65, "x"): OK,
    "name-numeric": name("12345"),
    "2048": OK,
    "name-mismatch": name("some-other-name"),
    # other fields
    "tools-list": extra("allowed-tools:", "  - Read", "  - Grep"),
    "tools-flow-list": extra("allowed-tools: [Read, Grep]"),
    "tools-comma": extra("allowed-tools: Read, Grep"),
    "tools-space": extra("allowed-tools: Bash(git:*) Read"),
    "tools-star": extra("allowed-tools: *"),
    "globs-star": extra("globs: **/*.ts"),
    "metadata-nested": extra("metadata:", "  a:", "    b: [1, 2]"),
    "metadata-nested-block": extra("metadata:", "  a:", "    b: c"),
    "metadata-json": extra('metadata: {"a": {"b": 1}}'),
    "metadata-string": extra("metadata: hello"),
    "metadata-list": extra("metadata:", "  - a"),
    "metadata-empty": extra("metadata:"),
    "metadata-internal": extra("metadata:", "  internal: true"),
    "metadata-name-and-colon": desc("Use when: asked.", "metadata:", "  name: inner-name"),
    "unknown-keys": extra("foo: bar", "model: fast"),
    "version-float": extra("version: 1.10"),
    "metadata-version-float": extra("metadata:", "  version: 1.10"),
    "bool-yes-no": extra("disable-model-invocation: yes", "user-invocable: no"),
    "bool-true-false": extra("disable-model-invocation: true", "user-invocable: false"),
    "compatibility-501": extra("compatibility: " + "a" * 501),
    # a restriction beside a slip
    "manual-block-and-hint": desc(">\n  Deploys.", "argument-hint: [a] [b]", MANUAL),
    "manual-after-dashes": desc("Deploys --- with care.", MANUAL),
    "manual-after-comment": extra("# --- settings ---", MANUAL),
    "manual-colon-crlf": desc("Use when: asked #1.", MANUAL).replace("\n", "\r\n"),
    "manual-quoted": extra('disable-model-invocation: "true"'),
    "manual-yes": extra("disable-model-invocation: yes"),
    "when-to-use": extra("when_to_use: On Mondays."),
    "paths-text": extra("paths: src/**"),
    "tools-empty": extra("allowed-tools:"),
    # files and bytes (encoded below)
    "lowercase-filename": OK,
    "utf16-le-bom": OK,
    "latin1-description": desc("Café menu."),
    "latin1-body": OK + "Café\n",
    "control-char": desc("Does\x07 a thing."),
    "nbsp-after-colon": fm("name: $N", "description:\u00a0Does a thing."),
}


def edge_cases():
    return [_case(folder, text.replace("$N", folder)) for folder, text in TEXTS.items()]


def _case(folder, text):
    if folder.startswith("utf16"):
        return Case(folder, ("\ufeff" + text).encode("utf-16-le"))
    content = text.encode("latin-1" if folder.startswith("latin1") else "utf-8")
    return Case(folder, content, "skill.md" if folder == "lowercase-filename" else "SKILL.md")
