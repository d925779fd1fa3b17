"""`agents/openai.yaml`, where Codex looks for what other assistants find in the frontmatter."""

from skills_ls.assistants.causes import Cause
from skills_ls.assistants.model import Prediction, Verdict
from skills_ls.syntax.compose import compose
from skills_ls.syntax.nodes import Mapping
from skills_ls.syntax.values import to_json

SIDECAR = "agents/openai.yaml"


def with_sidecar(prediction: Prediction, sidecar: str) -> Prediction:
    """Codex's prediction, given that the policy there does the work of the field it ignores."""
    if prediction.verdict not in ("loads", "altered") or not forbids_implicit_use(sidecar):
        return prediction
    met = (Cause.IGNORED_KEY, "disable-model-invocation")
    left = tuple(r for r in prediction.reasons if (r.cause, (r.key or "").lower()) != met)
    verdict: Verdict = "altered" if left else "loads"
    return prediction._replace(verdict=verdict, reasons=left, model_invocable=False)


def forbids_implicit_use(text: str | None) -> bool:
    root = compose(text or "")
    policy = root.get("policy") if isinstance(root, Mapping) else None
    if not policy or not isinstance(policy.value, Mapping):
        return False
    entry = policy.value.get("allow_implicit_invocation")
    return entry is not None and to_json(entry.value) is False
