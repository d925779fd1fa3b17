"""Skill files that mix everyday slips, key orders, line ends and scripts, from a seed."""

import random

from tests.oracle.contents import Case


def generate(seed, count):
    return [_case(random.Random(f"{seed}/{index}"), f"s{index}") for index in range(count)]


PHRASES = [
    *("Sorts mail by date", "Reviews a pull request", "Fills in PDF forms", "Use for reports"),
    *(
        "메일을 날짜별로 정리합니다",
        "사용자가 요청할 때 사용",
        "请求时使用\uff1a整理邮件",
        "メールを整理",
    ),
    *(
        "Résumé für naïve Leser",
        "Проверяет код",
        "يرتب البريد",
        "Ships it 🚀",
        "👩‍💻 Pairs with you",
    ),
]
SLIPS = [
    *("Use when: tests fail", "사용 시점: 요청할 때", "Triggers:", "see https://example.com/a#b"),
    *("fixes #12", "post to #ops", "in C# code", "at 10:30", "a:b", "key : value", "x:\ty"),
    *("the user's files", 'say "go"', "'quoted'", '"a", "b"', "`code`", "**bold**", "“smart”"),
    *("[beta]", "[a link](b.md)", "{name}", "{{slot}}", "a, b, c", "(see below)", "a]", "b}"),
    *("<b>tags</b>", "a > b", "a | b", "a & b", "100%", "$ARGUMENTS", "@team", "*.ts", "why?"),
    *("C:\\Users\\me", "\\d+", "a\\nb", "\\u00e9", '\\"', "--- more", "- item", "... so on", "!"),
    *("a\tb", "a  b", "a\u00a0b", "note:\u00a0x", "a\u3000b", "a\u200bb", "—", "name: x", "#"),
]
RARE_SLIPS = [
    *("a\u2028b", "a\u2028 b", "a\u2029", "a\x85b", "a\x07", "\x1b[1mb", "a\x7f", "a\x0cb"),
    *("a\ufeffb", "\u00a0#x", "\\'", "\\/", "\\x4", "\\ud83d\\ude00", "it''s", "a\\"),
]
OPENERS = [*"`@*&!%[{\"'#>|-?:,=<~", "- ", "? ", ": ", "> ", "| ", "& ", "! ", "* ", "**", "!!"]
ATOMS = [
    *("", "", "null", "~", "true", "False", "yes", "no", "on", "42", "0", "-1", "1.10", "1.0.0"),
    *("1e3", "0x1F", "0o17", "017", "089", "1_000", "1:30", ".5", ".inf", "2025-01-31", "2025-1-3"),
    *("2025-01-31T10:00:00Z", "2025-01-31 10:00", '""', "''", '" "', "[]", "{}", "*", "-", "<<"),
]
HINTS = [
    *("[file]", "[a] [b]", "<a> [b]", "[a|b]", "[--fix] <path>", '"[a] [b]"', "[a, b] c", "[a"),
    *("<time: 7d>", "[mode: fast]", "[mode: a] [b]", "[file?]", "[a:b]", "{a}", "[파일] [옵션]"),
    *("[@user]", "[#12]", "[a #1]", "[a...]", "[a]#b", "[-f]", "[a,,b]", "[?]", "[a:]", "[:a]"),
]
TOOLS = [
    *("Read", "Grep", "Bash(git:*)", "Bash(git add *)", "Bash(npm run test: *)", "mcp__db__*"),
    *("*", '"*"', "**/*.ts", "src/{a,b}/*.py", "WebFetch(domain:example.com)", "'Write'", "@a/b"),
]
SWITCHES = ["true", "true", "false", "True", "yes", "no", '"true"', "1", "", "true # on purpose"]
STRAY_LINES = [
    *("", "", "  ", "\t", "# a comment", "  # note: indented", "\t# tabbed", "#tight", "..."),
    *("some loose words", "- a loose item", "  indented words", "## Heading", "<!-- a note -->"),
]
BODIES = [
    *("\n# Title\n\nDo the thing.\n", "Do it.", "", "\n", "\n# 제목\n\n메일을 정리합니다.\n"),
    *("\nOne\n\n---\n\nTwo\n", "\n```yaml\n---\nname: sample\ndescription: x\n---\n```\n"),
    *("\nNote: be brief.\n", "\n| a | b |\n|---|---|\n", "\n- step\n- step\n"),
]


def _case(rng, folder):
    # Some files are nearly clean and some are rough, so that slips show alone and together.
    author = _Author(rng, rng.choice([0.4, 0.7, 1, 1, 1.6, 2.4]))
    folder += rng.choice(["-mail"] * 8 + ["-메일", "_Mail"])
    return Case(folder, author.file(folder).encode())


class _Author:
    def __init__(self, rng, carelessness):
        self.rng = rng
        self.pick = rng.choice
        self.carelessness = carelessness

    def slips(self, chance):
        return self.rng.random() < chance * self.carelessness

    def usually(self, right, chance, *wrong):
        return self.pick(wrong) if self.slips(chance) else right

    def file(self, folder):
        above = self.usually("", 0.03, "\n", "\n\n", " ", "# Title\n\n", "<!-- note -->\n")
        opening = self.usually(
            "---",
            0.04,
            "--- ",
            "---\t",
            "----",
            "---yaml",
            "--- # c",
            "--",
            "---\u00a0",
            "---\n---",
        )
        closing = self.usually(
            "---", 0.06, "--- ", "---\t", "----", "...", " ---", "", "--- # c", "---text", "—"
        )
        lines = [above + opening, *self.frontmatter(folder), closing + self.usually("\n", 0.02, "")]
        text = self.usually("", 0.07, "\ufeff") + "\n".join(lines) + self.pick(BODIES)
        ends = self.pick([["\n"]] * 28 + [["\r\n"]] * 9 + [["\n", "\r\n"]] * 2 + [["\r"]])
        if self.slips(0.01):
            ends = ["\n"] * 6 + ["\r", "\r\r\n"]
        first, *rest = text.split("\n")
        return first + "".join(self.pick(ends) + line for line in rest)

    def frontmatter(self, folder):
        entries = [self.extra() for _ in range(self.pick([0, 1, 1, 2, 2, 3, 4]))]
        if not self.slips(0.04):
            entries.insert(0, self.entry("description", self.value()))
        if not self.slips(0.04):
            entries.insert(0, self.entry("name", self.name(folder)))
        if self.slips(0.03):
            entries.append(self.entry(self.pick(["name", "description"]), f"{folder}-again"))
        if entries and self.slips(0.02):
            entries.append(self.pick(entries))
        if self.rng.random() < 0.4:
            self.rng.shuffle(entries)
        lines = "\n".join(entries).split("\n")
        while self.slips(0.12):
            lines.insert(self.rng.randint(0, len(lines)), self.pick(STRAY_LINES))
        margin = self.usually("", 0.015, "  ", " ", "\t")
        return [margin + line + self.usually("", 0.04, " ", "  ", "\t", "\u00a0") for line in lines]

    def entry(self, key, value):
        key = self.usually(key, 0.025, key.title(), key.upper(), f'"{key}"', key + " ", " " + key)
        colon = self.usually(": ", 0.03, ":", ":\t", ":  ", ":\u00a0", ": \t", "\uff1a ", " = ")
        if value[:1] in ("", "\n"):
            colon = colon.rstrip(" ")
        return key + colon + value + self.usually("", 0.04, " # note", "  # see: x", "#x")

    def name(self, folder):
        if self.slips(0.03):
            return self.pick([str(self.rng.randrange(10**6)), self.pick(ATOMS)])
        return self.usually(
            folder,
            0.3,
            *(f'"{folder}"', f"'{folder}'", folder.upper(), f"My {folder}", f"team:{folder}"),
            *(f"team: {folder}", f"한글-{folder}", f"a/{folder}", f"{folder} 🚀", f"[{folder}]"),
            *(f"@{folder}", f"`{folder}`", f"\n  {folder}", f">-\n  {folder}", f"{folder} #2"),
            *(folder.ljust(64, "x"), folder.ljust(65, "x"), folder.ljust(40, "가"), f"&n {folder}"),
        )

    def extra(self):
        key, make = self.pick(
            [
                ("license", lambda: self.pick(["MIT", "See: LICENSE.txt", "&d MIT", "*d", "*n"])),
                ("compatibility", self.value),
                (self.pick(["when_to_use", "when-to-use", "설명", "x.note"]), self.value),
                (self.pick(["version", "created", "model"]), lambda: self.pick(ATOMS)),
                ("argument-hint", lambda: self.pick(HINTS)),
                (self.pick(["allowed-tools", "paths", "tags"]), lambda: self.items(TOOLS)),
                ("metadata", self.metadata),
                ("metadata", self.metadata),
                ("disable-model-invocation", lambda: self.pick(SWITCHES)),
                ("user-invocable", lambda: self.pick(SWITCHES)),
                ("hooks", self.hooks),
            ]
        )
        return self.entry(key, make())

    def prose(self):
        words = [self.pick(PHRASES) for _ in range(self.rng.randint(1, 2))]
        while self.slips(0.3):
            slip = self.pick(RARE_SLIPS if self.rng.random() < 0.1 else SLIPS)
            words.insert(self.rng.randint(0, len(words)), slip)
        if self.slips(0.01):
            words += [self.pick(PHRASES)] * 70
        return self.usually("", 0.05, *OPENERS) + " ".join(words) + self.pick(["", "."])

    def wrapped(self, margin=""):
        """Prose on one line or several."""
        text = self.prose()
        for _ in range(self.pick([0, 0, 0, 1, 1, 2])):
            gap = self.usually("\n", 0.12, "\n\n", "\n  \n", "\\\n", "\n  ---\n", "\n# c\n")
            text += gap + self.indent(margin) + self.prose()
        return text

    def indent(self, margin=""):
        return self.usually(margin + "  ", 0.1, margin, margin + " ", margin + "    ", "\t", "  \t")

    def value(self, margin=""):
        style = self.pick(["plain"] * 8 + ['"'] * 3 + ["'"] * 2 + ["block"] * 4 + ["below", "odd"])
        if style == "plain":
            return self.wrapped(margin)
        if style == "block":
            header = self.pick([">", "|", ">-", "|-"])
            header += self.usually("", 0.08, "+", "2", " # c", " text", " ", "\n", "4")
            return f"{header}\n{self.indent(margin)}{self.wrapped(margin)}"
        if style == "below":
            quote = self.pick(["", "", '"'])
            return f"\n{self.indent(margin)}{quote}{self.wrapped(margin)}{quote}"
        if style == "odd":
            marked = self.pick(["!!str ", "!note ", "&d "]) + self.prose()
            return self.pick([self.pick(ATOMS), self.items(PHRASES + SLIPS, margin), marked, "*d"])
        closing = self.usually(style, 0.08, "", style + " and more", style + ".", style + style)
        return style + self.wrapped(margin) + closing

    def items(self, choices, margin=""):
        items = [self.pick(choices) for _ in range(self.rng.randint(1, 3))]
        style = self.pick(["commas", "spaces", "flow", "json", "lines", "block", "block", "flush"])
        if style in ("commas", "spaces"):
            return (", " if style == "commas" else " ").join(items)
        if style == "block":
            return "".join(f"\n{self.indent(margin)}{self.dash()}{item}" for item in items)
        if style == "flush":
            return "".join(f"\n{margin}{self.dash()}{item}" for item in items)
        if style == "lines":
            inner = "".join(f"\n{self.indent(margin)}{item}," for item in items)
            return f"[{inner}\n{self.pick(['', margin, margin + '  '])}]"
        quote = '"' if style == "json" else ""
        inner = self.usually(", ", 0.1, ",", " ", ",\n", ",\n    ").join(
            quote + item + quote for item in items
        )
        return "[" + inner + self.usually("]", 0.08, "", ",]", "]]", "],")

    def dash(self):
        return self.usually("- ", 0.05, "-", "-\t", "* ", "-   ")

    def metadata(self, margin=""):
        if self.slips(0.1):
            return self.pick([self.pick(ATOMS), self.prose(), self.items(PHRASES, margin)])
        if self.rng.random() < 0.25:
            return self.json(margin)
        indent = self.indent(margin)
        keys = ["author", "version", "tags", "short-description", "internal", "host", "note"]
        keys = self.rng.sample([*keys, "name", "description"], self.rng.randint(1, 3))
        lines = []
        for key in keys + self.usually([], 0.04, keys[:1]):
            if key == "host" and len(margin) < 4:
                value = self.metadata(indent)
            elif key == "tags":
                value = self.items(TOOLS + PHRASES, indent)
            elif key in ("version", "internal"):
                value = self.pick(ATOMS if key == "version" else SWITCHES)
            else:
                value = self.value(indent)
            lines.append("\n" + self.usually(indent, 0.03, indent + " ") + self.entry(key, value))
        return "".join(lines)

    def json(self, margin):
        pairs = [
            '"emoji": "🚀"',
            '"a":1',
            "b: c",
            "d:e",
            '"needs": {"bins": ["git"]}',
            "u: http://a/b",
        ]
        pairs += ["internal: true", f'"note": "{self.prose()}"', f"note: {self.prose()}"]
        pairs = [self.pick(pairs) for _ in range(self.rng.randint(1, 3))]
        if self.rng.random() < 0.5:
            return "{" + ", ".join(pairs) + self.usually("}", 0.08, "", "}}", ",}")
        start = self.pick(["{", f"\n{margin}  {{"])
        inner = self.usually(",", 0.1, "").join(f"\n{self.indent(margin)}{pair}" for pair in pairs)
        return f"{start}{inner}\n{self.pick(['', margin + '  '])}}}"

    def hooks(self):
        command = self.pick(
            ['"./check.sh"', "echo done: ok", '"$DIR"/a.sh', "[ -f a ] && b", "a #b"]
        )
        return (
            f"\n  PreToolUse:\n    {self.dash()}matcher: {self.pick(TOOLS)}\n      hooks:"
            f"\n        - type: command\n{self.indent(' ' * 8)}command: {command}"
        )


KEYSTROKES = [*" \t\n:#'\"-[]{},>|*&!?\\`@%", ": ", " #", "\n  ", "\n- ", "\n\n", "\n\t", "\r"]


def mistype(seed, cases):
    """The same files with a few keystrokes added or lost, which reaches odder corners of YAML."""
    return [_mistyped(random.Random(f"{seed}/{case.folder}"), case) for case in cases]


def _mistyped(rng, case):
    text = case.content.decode()
    end = max(text.find("\n---", 4), 5)
    for _ in range(rng.randint(1, 2)):
        joints = [at + 1 for at, sign in enumerate(text[:end]) if sign in ":\n"]
        at = rng.choice(joints) + rng.randint(-1, 2) if joints else 0
        typed = rng.choice(KEYSTROKES) if rng.random() < 0.8 else ""
        text = text[:at] + typed + text[at + (not typed) :]
    return case._replace(content=text.encode())
