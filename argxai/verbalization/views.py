"""The objects and variables available to templates. The reference page is generated from their annotations."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal, TypedDict

from argxai.schema.base import Label, Value
from argxai.schema.evidence import Check, Evidence
from argxai.schema.explanation import Audience, ThresholdSide

VerdictSituation = Literal["accepted", "rejected", "close", "doubted", "unreadable"]
RivalStanding = Literal["possible", "remote", "revivable", "unlikely"]


def _select_form(form_name: str, /, **forms: str) -> str:
    form_name = "unreal" if form_name == "if" else form_name  # its name in the phrases, which Python cannot use
    if form_name not in forms:
        raise ValueError(f"There is no form '{form_name}'. Choose from: {', '.join(forms)}.")
    return forms[form_name]


@dataclass(frozen=True, slots=True)
class FindingView:
    """A finding with one of its values. Printed as it is, it gives its noun."""

    id: Annotated[str, "As in the pack."]
    name: Annotated[str, 'Whatever its value: "eye closure".']
    ask: Annotated[str, '"ask a witness whether the eyes stay closed"']
    value: Annotated[Value | None, "None for an unknown finding, which has only the above."] = None
    label: Annotated[str, 'Of the value: "present".'] = ""
    noun: Annotated[str, '"closed eyes"'] = ""
    plural: Annotated[bool, "Of the noun."] = False
    clause: Annotated[str, '"the eyes stay closed"'] = ""
    because: Annotated[str, 'The clause after "because": "die Augen geschlossen bleiben".'] = ""
    unreal: Annotated[str, 'The clause after "if": "the eyes stayed closed".'] = ""
    patient: Annotated[str, 'The clause in plain words: "your eyes stay closed".'] = ""
    plain_name: Annotated[str, "The name in plain words."] = ""

    def __str__(self) -> str:
        return self.noun or self.name

    def form(self, name: str) -> str:
        """Return the finding in one grammatical form.

        Args:
            name: `clause`, `because`, `unreal` (or `if`) or `patient`.

        Raises:
            ValueError: If `name` is not one of these.
        """
        return _select_form(name, clause=self.clause, because=self.because, unreal=self.unreal, patient=self.patient)


@dataclass(frozen=True, slots=True)
class HypothesisView:
    """A diagnosis with its probability in this case. Printed as it is, it gives its subject form."""

    id: Annotated[str, "As in the pack."]
    name: Annotated[str, '"epileptic seizure"']
    subject: Annotated[str, '"an epileptic seizure"']
    object: Annotated[str, "The subject form in the accusative, for languages that inflect it."]
    patient: Annotated[str, "The subject form in plain words."]
    caution: Annotated[str, "A clause that must go with it under an alert. It is added if you leave it out."]
    probability: Annotated[float, "From 0 to 1."]
    percent: Annotated[str, '"94%". Empty in a stimulus without doubt.']
    estimate: Annotated[str, '"94%, range 82-98%". For the leader, it is added if you leave it out.']
    brief: Annotated[str, 'The percentage; for an unlikely one with a wide range, "3%, but possibly up to 25%".']
    boundaries: Annotated[tuple[float, ...], "The thresholds and band limits on its probability."] = ()
    action: Annotated[str, "What this audience should do if it is the verdict, as a sentence. It may be empty."] = ""
    dangerous: Annotated[bool, "As in the pack. Its action then stands under an alert."] = False

    def __str__(self) -> str:
        return self.subject

    def form(self, name: str) -> str:
        """Return the hypothesis in one grammatical form.

        Args:
            name: `name`, `subject`, `object` or `patient`.

        Raises:
            ValueError: If `name` is not one of these.
        """
        return _select_form(name, name=self.name, subject=self.subject, object=self.object, patient=self.patient)


@dataclass(frozen=True, slots=True)
class RiskView:
    """A probability that the pack reads as a risk. Texts that do not apply are empty."""

    hypothesis: Annotated[HypothesisView, "Whose probability it is."]
    is_sole: Annotated[bool, "Whether the pack has only this hypothesis and its complement."]
    threshold: Annotated[str, '"10%"']
    lower_cutoff: Annotated[str, "The pack's `reject_at`, as a percentage."]
    side: Annotated[ThresholdSide | None, "Of the threshold. Between: under it, but over `lower_cutoff`."]
    is_at_threshold: Annotated[bool, "Whether it equals the threshold, which counts as above."]
    band: Annotated[str, '"high"'] = ""
    action: Annotated[str, "The band's action for this audience, unless an alert or a doubt withholds it."] = ""
    horizon: Annotated[str, '"30 days", as in the pack.'] = ""
    horizon_prefix: Annotated[str, '"30-day", if the horizon is a number and a unit of time.'] = ""
    base_rate: Annotated[float | None, "From 0 to 1."] = None


@dataclass(frozen=True, slots=True)
class Item:
    """One argument."""

    id: Annotated[str, "As in the graph."]
    scheme: Annotated[str, "Its argument scheme."]
    label: Annotated[Label, "Whether it stands."]
    hypothesis: Annotated[HypothesisView | None, "What it is about."]
    evidence: Annotated[Evidence | None, "With the fields that it has in an explanation's JSON."]
    findings: Annotated[list[FindingView], "Those that it cites; for a counterfactual, as changed."]
    others: Annotated[list[FindingView], "Atypical (prototype), differing (similar case) or reviving (exclusion)."]
    questions: Annotated[dict[str, Check], "Its measured critical questions, each with `passed` and `value`."]
    raised: Annotated[list[str], "The questions that it fails."] = field(default_factory=list)
    wording: Annotated[str, "A rule's own clause."] = ""
    citation: Annotated[str, "A rule's source."] = ""
    standing: Annotated[
        RivalStanding,
        "Of a rival. Unlikely: ruled out by findings. Revivable: the same, but one unknown finding would put it on "
        "top. Remote: as improbable, but not because of any finding.",
    ] = "possible"
    warrant: Annotated[str, "For an explanation made elsewhere: what it claims, as a sentence."] = ""
    rival: Annotated[HypothesisView | None, "For a sign against a diagnosis: the live rival that it favours."] = None


@dataclass(frozen=True, slots=True)
class Group:
    """The arguments on one hypothesis."""

    hypothesis: Annotated[HypothesisView, "What they are about."]
    items: Annotated[list[Item], "The arguments."]
    findings: Annotated[list[FindingView], "All that they cite."]


@dataclass(frozen=True, slots=True)
class OutcomeView:
    """A point score or a regressor's value."""

    name: Annotated[str, '"CURB-65", from the `words` of the phrases. Empty for rules without a score.']
    is_score: Annotated[bool, "Whether it is a point score."]
    value: Annotated[str, '"4", "5.2 days". Empty for a score with unknown items.']
    range: Annotated[str, '"2 to 4". Empty if no unknown finding moves the value.']
    bands: Annotated[list[HypothesisView], "Those that are still possible."]
    rules: Annotated[list[str], "The clauses of the rules that conclude one of them."]
    action: Annotated[str, "What to do, if one band is left."]
    format_value: Annotated[Callable[[float], str], "Formats another value of the outcome, with the unit."]
    format_amount: Annotated[Callable[[float], str], "Formats a difference between values, with the unit."]


@dataclass(frozen=True, slots=True)
class LabelView:
    """The verdict on one label of a multi-label pack."""

    hypothesis: Annotated[HypothesisView, "The label."]
    status: Annotated[Literal["accepted", "rejected", "undecided"], "Its verdict."]
    is_close: Annotated[bool, "Whether its probability lies between its limits."]
    rules_for: Annotated[list[str], "The clauses of the rules that conclude it."]
    rules_against: Annotated[list[str], "The clauses of the rules that deny it."]
    is_disputed: Annotated[bool, "Whether one of these rules contradicts the model."]
    implied_by: Annotated[list[str], "The ids of the narrower labels that imply it."]


class CommonVariables(TypedDict):
    """Every template sees these."""

    top: Annotated[HypothesisView, "The likeliest hypothesis or, with a threshold, the side that the case is on."]
    risk: Annotated[RiskView | None, "The risk that decides on the sentence's hypothesis, or else on `top`."]
    hypotheses: Annotated[dict[str, HypothesisView], "All of them by id, the likeliest first."]
    parent: Annotated[HypothesisView | None, "If the sentence's hypothesis is a subtype: the one that it belongs to."]
    subtype: Annotated[HypothesisView | None, "The accepted subtype of the accepted hypothesis."]
    multilabel: Annotated[bool, "Whether several hypotheses can hold at once."]
    alerted: Annotated[bool, "Whether an alert opens the explanation."]
    doubted: Annotated[bool, "Whether a doubt, or a rule against the model, stands."]
    audience: Annotated[Audience, "Who is listening."]
    short: Annotated[bool, "Whether the style or its word limit asks for the short form of each sentence."]
    close_call: Annotated[str, "The pack's advice for a close case."]
    words: Annotated[dict[str, str], "The pack's further phrases."]
    values: Annotated[Mapping[str, Value], "The known findings by id, measured ones included."]
    fired: Annotated[dict[str, str], "The clause of each rule that fired and is not defeated, by rule id."]
    labels: Annotated[dict[str, LabelView], "In a multi-label pack, the verdicts by label, in the pack's order."]
    outcome: Annotated[OutcomeView | None, "The answer of a model that gives no probabilities."]


class StepVariables(TypedDict):
    """The template of a style's step also sees what the step picked."""

    hypothesis: Annotated[HypothesisView, "The first that the step is about."]
    groups: Annotated[list[Group], "One for each hypothesis that the step is about."]
    items: Annotated[list[Item], "The picked arguments, in citing order."]
    item: Annotated[Item | None, "The first of them."]
    findings: Annotated[list[FindingView], "All that they cite. With `pick: all`, the reasons only."]
    earlier: Annotated[list[FindingView], "The `findings` of this step's previous sentence, if it has one."]
    reasons: Annotated[list[FindingView], "The picked signs that favour `hypothesis`."]
    against: Annotated[list[FindingView], "The picked signs against it."]
    exclusions: Annotated[list[Item], "The picked exclusions."]
    counterfactuals: Annotated[list[Item], "The picked counterfactuals."]
    prototype: Annotated[Item | None, "The picked prototype."]
    situation: Annotated[VerdictSituation, "How the verdict came out. Doubted: undecided, but not for being close."]
    held_open: Annotated[bool, "Whether the proof standard leaves `hypothesis` standing."]
    opposing: Annotated[int, "How many signs against it the graph holds, picked or not."]
    strongest: Annotated[bool, "Whether no finding outweighs any of the `reasons`, so that they count most."]
