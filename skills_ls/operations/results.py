"""The JSON that operations return. These keys are public, and stay."""

from typing import Any, Literal, NotRequired, Required, TypedDict

from skills_ls.assistants.model import Outcome, Verdict
from skills_ls.config.settings import Severity
from skills_ls.index.placement import Scope
from skills_ls.index.snapshot import Status
from skills_ls.index.summary import Kind
from skills_ls.managing.kinship import Relation


class Tokens(TypedDict):
    catalog: int
    listed: int
    """What the catalog really holds of that, after its budget."""
    body: int


class Kin(TypedDict):
    relation: Relation
    location: str
    """Of the skill that is served in its place."""
    differs: list[str]


class ListedSkill(TypedDict):
    name: str
    description: str | None
    location: str
    scope: Scope
    kind: Kind
    status: Status
    reason: str | None
    modelInvocable: bool
    userInvocable: bool
    argumentHint: str | None
    plugin: str | None
    cut: Literal["shortened", "omitted"] | None
    metadata: dict[str, Any]
    source: str | None
    tokens: Tokens
    kin: NotRequired[Kin]
    """Of a shadowed skill, if `copies` asks."""


class ListResult(TypedDict):
    skills: list[ListedSkill]
    warnings: list[str]


class CatalogEntry(TypedDict):
    name: str
    description: str
    location: str


class CatalogResult(TypedDict):
    text: str | None
    skills: list[CatalogEntry]
    shortened: list[str]
    omitted: list[str]
    revision: str
    budget: int
    size: int


class ToolResult(TypedDict):
    tool: dict[str, Any] | None


class FoundSkill(CatalogEntry):
    score: float
    scope: Scope
    status: Status


class SearchResult(TypedDict):
    skills: list[FoundSkill]


class ToolsResult(TypedDict):
    tools: list[dict[str, Any]]
    system: NotRequired[str | None]


class CallResult(TypedDict):
    text: str
    isError: bool
    result: Any
    """The result of `activate`, `readResource` or `search`. None if the call was malformed."""


class AuthorizeResult(TypedDict):
    decision: Literal["allow", "ask", "deny"]
    rule: str | None


class Error(TypedDict):
    code: int
    message: str
    suggestions: list[str]


class Message(TypedDict):
    role: Literal["user"]
    content: str
    isMeta: bool


class Context(TypedDict):
    allowedTools: list[str]
    disallowedTools: list[str]
    model: str | None
    effort: str | None
    hooks: dict[str, Any] | None
    readPaths: list[str]


class Delegation(TypedDict):
    agent: str
    prompt: str


class PermissionMessage(TypedDict):
    type: Literal["command_permissions"]
    allowedTools: list[str]
    model: str | None


class ActivateResult(TypedDict):
    status: Literal["activated", "already-loaded", "needs-approval", "error"]
    success: bool
    commandName: str
    content: NotRequired[str]
    size: NotRequired[int]
    source: NotRequired[str]
    digest: NotRequired[str]
    messages: NotRequired[list[Message]]
    permissionMessage: NotRequired[PermissionMessage | None]
    context: NotRequired[Context]
    resources: NotRequired[list[str]]
    shellCommands: NotRequired[list[str]]
    delegation: NotRequired[Delegation | None]
    prompt: NotRequired[str]
    error: NotRequired[Error]


class ResourceResult(TypedDict):
    status: Literal["ok", "needs-approval", "error"]
    success: bool
    commandName: str
    mimeType: NotRequired[str]
    text: NotRequired[str]
    base64: NotRequired[str]
    prompt: NotRequired[str]
    digest: NotRequired[str]
    context: NotRequired[Context]
    error: NotRequired[Error]


class Image(TypedDict):
    mimeType: str
    base64: str


class Reply(TypedDict):
    """What to send back for a model's call of one of a conversation's tools."""

    text: str
    isError: bool
    image: NotRequired[Image]
    skill: NotRequired[str]
    """The name of the skill that it loads."""
    model: NotRequired[str]
    effort: NotRequired[str]


class Needs(TypedDict, total=False):
    kind: Required[Literal["approval", "shell", "fork", "script"]]
    prompt: str
    commands: list[str]
    cwd: str
    agent: str
    model: str | None
    effort: str | None
    state: dict[str, object]
    path: str
    arguments: list[str]
    command: list[str]


class ConversationResult(TypedDict, total=False):
    state: Required[dict[str, object]]
    needs: Needs
    tools: list[dict[str, Any]]
    system: str | None
    handles: list[str]
    texts: list[str]
    toolsChanged: bool
    error: Error
    text: str
    isError: bool
    image: Image
    skill: str
    model: str
    effort: str
    decision: Literal["allow", "ask", "deny"]
    rule: str | None
    carry: str | None


class InspectResult(TypedDict):
    protect: list[int]
    loaded: list[str]
    stale: list[str]
    carry: str | None
    warnings: list[str]


class AssistantVerdict(TypedDict):
    title: str
    target: bool
    outcome: Outcome
    verdict: Verdict
    name: str | None
    description: str | None
    modelInvocable: bool | None
    found: bool
    whyNotFound: str | None
    placeKnown: bool
    placeRemedy: str | None
    placeAction: Literal["link", "enable"] | None
    reasons: list[str]
    remedies: list[str]
    evidence: str
    version: str


class SkillCompat(TypedDict):
    name: str
    location: str
    assistants: dict[str, AssistantVerdict]


class CompatResult(TypedDict):
    skills: list[SkillCompat]


class ReportedDiagnostic(TypedDict):
    path: str
    rule: str
    severity: Severity
    message: str
    line: int
    column: int
    endLine: int
    endColumn: int
    fixable: bool


class CheckResult(TypedDict):
    files: int
    otherFiles: int
    diagnostics: list[ReportedDiagnostic]
