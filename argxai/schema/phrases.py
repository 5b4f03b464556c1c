"""The schema of a pack's `phrases/<language>.yaml`. Omitted phrases are generated from the names."""

from pydantic import ConfigDict, Field

from argxai.schema.base import Schema


class _PhrasesSchema(Schema):
    model_config = ConfigDict(coerce_numbers_to_str=True, validate_by_name=True, serialize_by_alias=True)


class StatePhrases(_PhrasesSchema):
    """One value of a finding, in each grammatical form. For a number, `{value}` stands for it, with its unit."""

    label: str | None = None  # on a form: "marked"
    noun: str | None = None  # "closed eyes"
    plural: bool = False  # of the noun
    clause: str | None = None  # "the eyes stay closed"
    because: str | None = None  # after "because"; differs from the clause in German
    if_: str | None = Field(default=None, alias="if")  # "the eyes stayed closed"
    patient: str | None = None  # a clause in plain words: "your eyes stay closed"


class FindingPhrases(_PhrasesSchema):
    """A finding's name, definition and phrases for each of its values."""

    name: str | None = None
    plain_name: str | None = None  # for patients; it fills `{name}` in the `patient` forms
    definition: str | None = None
    ask: str | None = None  # an instruction: "check for a lateral tongue bite"
    states: dict[str, StatePhrases] = {}
    number: StatePhrases | None = None


class HypothesisPhrases(_PhrasesSchema):
    """A hypothesis's name in each grammatical form."""

    name: str | None = None  # "epileptic seizure"
    subject: str | None = None  # with its article: "an epileptic seizure"
    object: str | None = None  # differs from the subject in German
    patient: str | None = None  # in plain words, as a subject
    caution: str | None = None  # added when this hypothesis leads under an urgent alert
    patient_caution: str | None = None  # the same in plain words; without it, patients get a general caution
    action: str | None = None  # what a clinician should do if this hypothesis, subtype or band is the verdict
    patient_action: str | None = None  # what the patient should do then; it must not state the diagnosis


class Phrases(_PhrasesSchema):
    """All phrases of a pack in one language."""

    title: str | None = None
    caveat: str | None = None  # closes every explanation
    patient_caveat: str | None = None
    brief_caveat: str | None = None  # replaces `caveat` in a short text
    brief_advice: str | None = None  # replaces `patient_advice` in a short text
    patient_advice: str | None = None  # when to seek help
    close_call: str | None = None  # advice when the leading hypotheses cannot be told apart
    subjects: tuple[str, ...] = ()  # grammatical subjects that adjacent clauses may share
    groups: dict[str, str] = {}
    hypotheses: dict[str, HypothesisPhrases] = {}
    findings: dict[str, FindingPhrases] = {}
    translations: dict[str, str] = {}  # of rules, schemes and the card, by their English, for a language they lack
    words: dict[str, str] = {}  # anything else that the pack's templates need
