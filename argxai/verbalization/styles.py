"""The schema of a style: which arguments to render, in which order, and with which template."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Discriminator, Field, Tag

from argxai.schema.base import Localized, Schema
from argxai.schema.explanation import Audience
from argxai.verbalization.views import VerdictSituation

HypothesisSelector = Literal[
    "top",
    "accepted",
    "verdict",
    "contenders",
    "leaning",
    "rivals",
    "target",
    "other_target",
    "focus",
    "all",
    "crossing",
    "subtype",
    "subtype_contenders",
    "subtype_rivals",
    "subtypes",
]


class StyleStep(Schema):
    """One entry of a style's `steps`."""

    say: str = Field(description="The template.")
    pick: Literal["reasons", "against", "evidence", "standing", "rules", "all", "named"] = Field(
        default="evidence",
        description="Signs for a hypothesis; signs against it; any evidence of one `kind`; each hypothesis's exclusion "
        "or else its estimate; the rules that agree with the model; or, for a template that says "
        "everything, all of the top hypothesis's signs and all other evidence. `named` gives one sentence, which "
        "cites the observations, verdicts and rules in `names`.",
    )
    names: tuple[str, ...] = Field(default=(), description="With `pick: named`, ids of findings, labels and rules.")
    kind: str | tuple[str, ...] = Field(default=(), description="Kinds of evidence, or schemes.")
    about: HypothesisSelector = Field(
        default="top",
        description="Which hypotheses: the leading one; those accepted; the same, or in their place an accepted "
        "subtype of over 50%; those in a close call; the leader of a case "
        "that is undecided for another reason; the beaten ones; the caller's target; that target if it is beaten; all "
        "that have signs; all; those whose counterfactual crosses a threshold. Of the accepted hypothesis's subtypes: "
        "the accepted one; those in a close call; the beaten ones; all.",
    )
    limit: int | None = Field(
        default=None, ge=0, description="Of arguments: per hypothesis for signs, otherwise in all."
    )
    each: bool | Literal["hypothesis"] = Field(
        default=False, description="One sentence per argument or hypothesis, not for all."
    )
    always: bool = Field(default=False, description="Speak of a hypothesis even if no argument is picked for it.")
    label: Literal["in", "out", "any"] = Field(default="in", description="Arguments that stand, are defeated, or both.")
    despite: tuple[str, ...] = Field(
        default=(), description="Critical questions that an argument may fail and still be said."
    )
    outside: bool = Field(default=False, description="Pick explanations made by other tools, rather than our own.")
    audiences: tuple[Audience, ...] = Field(default=("expert", "trainee", "patient"), description="For whom.")
    when: tuple[VerdictSituation, ...] = Field(
        default=("accepted", "rejected", "close", "doubted"), description="In which cases."
    )
    priority: int | None = Field(
        default=None,
        ge=1,
        description="Makes the step optional: over the style's `max_words`, the lowest priority is left out first. "
        "Above 5, it stays until the short forms do not suffice either.",
    )


class StyleInclude(Schema):
    """An entry of `steps` that includes the steps of another style."""

    use: str = Field(description="Another style, whose steps go here.")


def _get_entry_tag(entry: object) -> str:
    return "use" if isinstance(entry, StyleInclude) or (isinstance(entry, dict) and "use" in entry) else "step"


def _to_localized(text: object) -> object:
    return {"en": text} if isinstance(text, str) else text


class StyleSpec(Schema):
    """The validated contents of `styles/<name>.yaml`."""

    description: Annotated[Localized, BeforeValidator(_to_localized)] = {}
    listed: bool = Field(default=True, description="Whether callers are offered it.")
    max_words: int | None = Field(default=None, ge=1, description="The length of the text, not counting its alerts.")
    counts_alerts: bool = Field(default=False, description="Whether `max_words` includes the alerts after all.")
    short: bool = Field(default=False, description="Use the short form of every sentence, even if there is room.")
    steps: tuple[
        Annotated[
            Annotated[StyleStep, Tag("step")] | Annotated[StyleInclude, Tag("use")], Discriminator(_get_entry_tag)
        ],
        ...,
    ]
