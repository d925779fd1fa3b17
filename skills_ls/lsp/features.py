"""The requests that read one open file."""

from lsprotocol import types

from skills_ls.ide import completion, cost, data_files, navigation, outline
from skills_ls.ide.compatibility import headline
from skills_ls.ide.completion_triggers import may_open_by_itself
from skills_ls.ide.files import Location, is_page
from skills_ls.ide.hover import hover, without_markup
from skills_ls.lsp.convert import to_locations, to_offset, to_range, to_uri
from skills_ls.lsp.session import Session
from skills_ls.text.edits import Span
from skills_ls.workspace.buffers import Buffer
from skills_ls.workspace.checked_files import cost_of

_Kind = types.CompletionItemKind
_COMPLETION_KINDS = {
    "key": _Kind.Property,
    "value": _Kind.Value,
    "tool": _Kind.Function,
    "event": _Kind.Enum,
    "file": _Kind.File,
    "folder": _Kind.Folder,
    "skill": _Kind.Module,
    "variable": _Kind.Variable,
    "template": _Kind.Snippet,
}
_SYMBOL_KINDS = {"field": types.SymbolKind.Property, "heading": types.SymbolKind.String}


def on_completion(
    ls: Session, buffer: Buffer, params: types.CompletionParams
) -> types.CompletionList | None:
    offset, file = to_offset(ls.client, buffer.lines, params.position), ls.checked_file(buffer)
    if file is None:
        return None
    if params.context and params.context.trigger_character and not may_open_by_itself(file, offset):
        return None
    if is_page(file):
        found = completion.complete(file, offset, ls.files())
    else:
        found = data_files.complete(file, offset)
    if ls.client.offers("literalLinks"):
        found = [completion.as_reference_link(buffer.document, item) for item in found]
    can_snippet = ls.client.can("text_document.completion.completion_item.snippet_support")
    markup = _markup(ls, "text_document.completion.completion_item.documentation_format")
    can_kinds = ls.client.can("text_document.completion.completion_item_kind.value_set")
    items = []
    for rank, item in enumerate(found):
        snippet, kind = item.snippet if can_snippet else None, _COMPLETION_KINDS[item.kind]
        is_plain = markup == types.MarkupKind.PlainText
        documentation = without_markup(item.documentation) if is_plain else item.documentation
        also = [types.TextEdit(to_range(ls.client, buffer.lines, s), text) for s, text in item.also]
        items.append(
            types.CompletionItem(
                label=item.label,
                kind=kind if can_kinds or kind <= _Kind.Reference else _Kind.File,
                detail=item.detail or None,
                documentation=types.MarkupContent(markup, documentation) if documentation else None,
                # An editor matches what is typed, from the opening quote on.
                filter_text=item.text if item.span.of(buffer.document.text)[:1] == '"' else None,
                sort_text=f"{rank:03}",
                text_edit=types.TextEdit(
                    to_range(ls.client, buffer.lines, item.span), snippet or item.text
                ),
                additional_text_edits=also or None,
                insert_text_format=types.InsertTextFormat.Snippet if snippet else None,
            )
        )
    return types.CompletionList(is_incomplete=len(items) == completion.MOST_ITEMS, items=items)


def on_hover(ls: Session, buffer: Buffer, params: types.HoverParams) -> types.Hover | None:
    markup = _markup(ls, "text_document.hover.content_format")
    offset = to_offset(ls.client, buffer.lines, params.position)
    file, is_markdown = ls.checked_file(buffer), markup == types.MarkupKind.Markdown
    if file and is_page(file):
        found = hover(file, offset, ls.files(), is_markdown)
    else:
        found = data_files.hover(file, offset, is_markdown) if file else None
    if found is None:
        return None
    contents = types.MarkupContent(markup, found.text)
    return types.Hover(contents, to_range(ls.client, buffer.lines, found.span))


def on_definition(
    ls: Session, buffer: Buffer, params: types.DefinitionParams
) -> list[types.Location] | None:
    offset, files = to_offset(ls.client, buffer.lines, params.position), ls.files()
    file = ls.checked_file(buffer)
    found = navigation.definition(file, offset, files) if file and is_page(file) else None
    return to_locations(ls.client, files, [found]) if found else None


def on_document_link(ls: Session, buffer: Buffer, _: object) -> list[types.DocumentLink]:
    files = ls.files()
    return [
        types.DocumentLink(to_range(ls.client, buffer.lines, span), to_uri(ls.client, files, path))
        for span, path in navigation.document_links(ls.checked_skill(buffer))
    ]


def on_document_symbol(
    ls: Session, buffer: Buffer, _: object
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    def nested(section: outline.Section) -> types.DocumentSymbol:
        return types.DocumentSymbol(
            name=section.title,
            kind=_SYMBOL_KINDS[section.kind],
            range=to_range(ls.client, buffer.lines, section.span),
            selection_range=to_range(ls.client, buffer.lines, section.title_span),
            children=[nested(child) for child in section.children],
        )

    def flat(symbol: types.DocumentSymbol) -> list[types.SymbolInformation]:
        location = types.Location(buffer.uri, symbol.range)
        own = types.SymbolInformation(location=location, name=symbol.name, kind=symbol.kind)
        return [own, *(below for child in symbol.children or () for below in flat(child))]

    symbols = [nested(section) for section in outline.outline(buffer.document)]
    if ls.client.can("text_document.document_symbol.hierarchical_document_symbol_support"):
        return symbols
    return [each for symbol in symbols for each in flat(symbol)]


def on_folding_range(ls: Session, buffer: Buffer, _: object) -> list[types.FoldingRange]:
    folds = outline.folds(buffer.document)[
        : ls.client.can("text_document.folding_range.range_limit")
    ]
    return [types.FoldingRange(start_line=first, end_line=last) for first, last in folds]


async def on_code_lens(ls: Session, buffer: Buffer, _: object) -> list[types.CodeLens]:
    await ls.settled()  # the targets and the other skills decide what a lens says
    buffer = ls.buffers.get(buffer.uri, buffer)
    skill = ls.checked_skill(buffer)
    if not buffer.text.strip():
        return []
    top = to_range(ls.client, buffer.lines, Span(0, 0))
    arguments = [{"location": buffer.path}]
    titles = {
        "skillsLs.showCompat": headline(skill),
        "skillsLs.showCost": cost_of(skill),
        "skillsLs.showAudit": "What it can do",
        "skillsLs.showPreview": "Preview",
    }
    return [
        types.CodeLens(top, types.Command(title=title, command=command, arguments=arguments))
        for command, title in titles.items()
    ]


def on_inlay_hint(
    ls: Session, buffer: Buffer, params: types.InlayHintParams
) -> list[types.InlayHint]:
    if (hint := cost.length_hint(buffer.document)) is None:
        return []
    offset, label = hint
    position = to_range(ls.client, buffer.lines, Span(offset, offset)).start
    if not params.range.start <= position <= params.range.end:
        return []
    tooltip = "The description's length in characters, and the limit"
    return [types.InlayHint(position, label, tooltip=tooltip, padding_left=True)]


async def on_workspace_symbol(
    ls: Session, params: types.WorkspaceSymbolParams
) -> list[types.SymbolInformation]:
    await ls.settled()
    skills = outline.skills_matching(ls.skills.snapshot, params.query)
    places = to_locations(ls.client, ls.files(), [Location(s.placement.location) for s in skills])
    return [
        types.SymbolInformation(
            location=location,
            name=skill.name,
            kind=types.SymbolKind.Module,
            container_name=skill.placement.root.scope,
        )
        for skill, location in zip(skills, places, strict=True)
    ]


def _markup(ls: Session, capability: str) -> types.MarkupKind:
    """The client's first choice, of those that we know."""
    known = (kind for kind in ls.client.can(capability) or () if isinstance(kind, types.MarkupKind))
    return next(known, types.MarkupKind.PlainText)
