from collections.abc import Iterator

from skills_ls.index.checked import CheckedSkill
from skills_ls.rules.body.fences import pair_fences
from skills_ls.rules.examples import with_body
from skills_ls.rules.rule import Finding, Rule
from skills_ls.syntax.body import CodeBlock


def check(skill: CheckedSkill) -> Iterator[Finding]:
    document = skill.document
    for fence in pair_fences(document).unclosed:
        block = document.body.code_at(fence.start)
        # Markdown must agree: inside a block that it closes, a lone fence is only content.
        if not isinstance(block, CodeBlock) or not block.fence:
            continue
        if not block.closed:
            yield Finding(fence, "This code fence is never closed")
            return
        if block.span.start == fence.start and block.info:
            yield Finding(fence, "This code fence is not closed before the next one opens")


RULE = Rule(
    id="fence-unclosed",
    severity="warning",
    doc="""\
A code fence has no partner.

In [CommonMark](https://spec.commonmark.org/0.31.2/#fenced-code-blocks) the block then runs on to
the next bare fence or to the end, so the instructions after it read as code. Blocks nested with
fences of one length are left alone as long as the fences pair up.
""",
    check=check,
    bad=with_body("```sh\npdftotext form.pdf\n\nThen read the text."),
    good=with_body("```sh\npdftotext form.pdf\n```\n\nThen read the text."),
)
