"""A model's call of one of the conversation's tools. Its mistakes are results, not errors."""

from skills_ls.operations.activation import Activate, ReadResource, error_of, resource_result
from skills_ls.operations.conversation.loading import fork_reply, load_for_model, require_approval
from skills_ls.operations.conversation.offering import unlisted
from skills_ls.operations.conversation.scripts import SCRIPT_TOOL, run_script, script_reply
from skills_ls.operations.conversation.step import Step
from skills_ls.operations.opening import bare_name
from skills_ls.operations.request import InvalidParams
from skills_ls.operations.results import Reply
from skills_ls.operations.search import Search
from skills_ls.operations.tools import (
    as_object,
    error_text,
    model_request,
    result_text,
    search_text,
)
from skills_ls.runtime.access import Refusal
from skills_ls.text.media import MODEL_IMAGES

_LONGEST_IMAGE = 5 << 20  # in Base64; Anthropic refuses the whole request for a longer one


def answer_call(step: Step, tool: str, given: object) -> Reply:
    if step.answers("fork"):
        return fork_reply(step)
    if step.answers("script"):
        return script_reply(step)
    try:
        return _carry_out(step, tool, given)
    except InvalidParams as error:
        return {"text": f"{error}.", "isError": True}
    except Refusal as refusal:
        return {"text": error_text(error_of(refusal)), "isError": True}


def _carry_out(step: Step, tool: str, given: object) -> Reply:
    if tool == SCRIPT_TOOL.name and step.can("script"):
        run_script(step, as_object(given))
    request = model_request(tool, given)
    if isinstance(request, ReadResource):
        return _read(step, bare_name(request.name), request.path)
    if isinstance(request, Search):
        snapshot = step.served()
        found = request.among(step.workspace, snapshot, unlisted(step, snapshot))
        return {"text": search_text(found), "isError": False}
    assert isinstance(request, Activate)
    name, arguments, _ = request.invocation()
    return load_for_model(step, name, arguments)


def _read(step: Step, name: str, path: str) -> Reply:
    if not (opened := step.open_loaded(name)):
        opened = step.open(name, "model")
        if opened.permission == "ask":
            require_approval(step, opened)
    result = resource_result(name, path, opened.resource(path))
    encoded, kind = result.get("base64"), result["mimeType"]
    if encoded and kind in MODEL_IMAGES and len(encoded) <= _LONGEST_IMAGE:
        text = "This file is an image."
        return {"text": text, "isError": False, "image": {"mimeType": kind, "base64": encoded}}
    return {"text": result_text(result), "isError": False}
