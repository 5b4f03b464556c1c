"""Extract the candidates of each resource type, by its codes and its statuses."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial

from argxai.io.fhir import resources
from argxai.io.fhir.candidates import Candidate, UnreadResourceError, raise_unread, read_coded_value
from argxai.io.fhir.code_index import LOINC_SYSTEM, CodeIndex, CodeMatch
from argxai.io.fhir.elements import Coding, Quantity, has_modifier
from argxai.io.fhir.entries import BundleContents, BundleEntry
from argxai.io.fhir.responses import QuestionnaireResponse, ResponseAnswer, iter_answers
from argxai.io.fhir.times import TimeSpan, parse_first_time, parse_time
from argxai.io.fhir.values import extract_value, select_unit
from argxai.io.findings import FindingsReader, convert_to_finding_unit
from argxai.io.units import convert_value, normalize_unit
from argxai.schema.records import RecordGap, UnreadReason

_AGE_CODING = Coding(system=LOINC_SYSTEM, code="30525-0")
_GENDER_SYSTEM = "http://hl7.org/fhir/administrative-gender"
_OPPOSITE_GENDERS = {"female": "male", "male": "female"}
_RESULT_STATUSES = ("preliminary", "final", "amended", "corrected")
_PAST_STATUSES = {"inactive", "remission", "resolved"}
_UNCONFIRMED_STATUSES = {"unconfirmed", "provisional", "differential"}
# Codes of HL7's RoleCode for family members who are not related by blood.
_UNRELATED_PREFIXES = ("SPS", "HUSB", "WIFE", "FMRSPS", "DOMPART", "SIGOTHR", "STP", "ADOPT")
_UNRELATED_SUFFIXES = ("INLAW", "ADOPT", "FOST")
_DAYS_PER_YEAR = 365.25


class CandidateExtractor:
    """Extracts what the resources of one Bundle state about a pack's findings."""

    def __init__(self, reader: FindingsReader, contents: BundleContents, reference_time: datetime) -> None:
        """Bind the extractor to a pack and a Bundle.

        Args:
            reader: The pack's reader.
            contents: Resolves references to Medications and Questionnaires.
            reference_time: The time at which ages and ends are evaluated.
        """
        self._reader, self._contents, self._reference_time = reader, contents, reference_time
        self._index = CodeIndex(reader.spec)
        self.is_deceased = False
        self.gaps: list[RecordGap] = []
        self.extractors = {
            "Patient": self._iter_demographics,
            "Observation": self._iter_results,
            "Condition": self._iter_diagnoses,
            "MedicationRequest": self._iter_drugs,
            "MedicationStatement": self._iter_drugs,
            "FamilyMemberHistory": self._iter_family_history,
            "QuestionnaireResponse": self._iter_answers,
        }

    def _iter_demographics(self, entry: BundleEntry) -> Iterator[Candidate]:
        patient = resources.Patient.model_validate(entry.resource)
        death_time = parse_first_time(patient.deceased_date_time)
        self.is_deceased |= death_time.start <= self._reference_time if death_time else patient.deceased_boolean
        age_findings = [match.finding for match in self._index.find_matches([_AGE_CODING]).values()]
        for finding in age_findings or filter(None, [self._reader.match_finding("age")]):
            if patient.birth_date and (finding.cuts or not finding.states):
                end_time = min(self._reference_time, death_time.end) if death_time else self._reference_time
                birth_time = parse_time(patient.birth_date).start
                age = max((end_time - birth_time).days / _DAYS_PER_YEAR, -1.0)
                is_in_years = normalize_unit(finding.unit or "a") == "a"
                if is_in_years and age >= 1:  # completed years, as a clinician states them
                    is_before_birthday = (end_time.month, end_time.day) < (birth_time.month, birth_time.day)
                    age = float(end_time.year - birth_time.year - is_before_birthday)
                read_age = (
                    partial(round, age, 2) if is_in_years else partial(convert_to_finding_unit, finding, age, "a")
                )
                yield Candidate(entry, finding, "patient", None, read_age)
        if (gender := patient.gender) not in _OPPOSITE_GENDERS:
            return
        matches, opposite_matches = (
            self._index.find_matches([Coding(system=_GENDER_SYSTEM, code=code)])
            for code in (gender, _OPPOSITE_GENDERS[gender])
        )
        states = {name: match.denied_state for name, match in opposite_matches.items()}
        states |= {name: match.affirmed_state for name, match in matches.items()}
        if not states and (sex_finding := self._reader.match_finding("sex") or self._reader.match_finding("gender")):
            states = {sex_finding.id: gender}
        for name in states:
            yield Candidate(entry, self._reader.spec.finding_by_id[name], "patient", None, partial(states.get, name))

    def _iter_results(self, entry: BundleEntry) -> Iterator[Candidate]:
        observation = resources.Observation.model_validate(entry.resource)
        matched_parts = [
            (part, match)
            for part in (observation, *observation.component)
            for match in self._index.find_matches(part.code.coding).values()
        ]
        if not matched_parts:
            return
        if observation.focus:  # such as the heart rate of a fetus
            raise UnreadResourceError("other_subject")
        if observation.status not in (*_RESULT_STATUSES, "unknown"):
            raise UnreadResourceError("not_current")
        period = observation.effective_period
        time = parse_first_time(
            observation.effective_date_time, observation.effective_instant, period.end, period.start, observation.issued
        )
        for part, match in matched_parts:
            read_value = partial(read_coded_value, self._reader, self._index, match, part)
            if observation.status == "unknown":
                read_value = partial(raise_unread, "unconfirmed")
            has_unit = bool(part.value_quantity and select_unit(part.value_quantity))
            yield Candidate(entry, match.finding, "result", time, read_value, has_unit)

    def _iter_diagnoses(self, entry: BundleEntry) -> Iterator[Candidate]:
        condition = resources.Condition.model_validate(entry.resource)
        verification, clinical_status = condition.verification_status.codes, condition.clinical_status.codes
        end_time = parse_first_time(
            condition.abatement_date_time, condition.abatement_period.end, condition.abatement_period.start
        )
        has_ended = bool(
            clinical_status & _PAST_STATUSES
            or condition.abatement_age
            or condition.abatement_range
            or condition.abatement_string
        )
        if end_time and not clinical_status & {"recurrence", "relapse"}:
            has_ended = end_time.start <= self._reference_time
        time = parse_first_time(condition.onset_date_time, condition.onset_period.start, condition.recorded_date)
        has_vague_onset = condition.onset_age or condition.onset_range or condition.onset_string
        for match in self._index.find_matches(condition.code.coding).values():
            if "entered-in-error" in verification or (has_ended and not match.finding.includes_resolved):
                entry.unread_reason = "not_current"
            elif "refuted" in verification:
                entry.unread_reason = "not_current"
                refutation_time = parse_first_time(condition.recorded_date) or time
                yield from _iter_statement(entry, match, refutation_time, match.denied_state)
            else:
                # The date of recording does not show that an onset "in childhood" is recent.
                onset_time = None if has_vague_onset and match.finding.max_age_days else time
                reason: UnreadReason | None = "unconfirmed" if verification & _UNCONFIRMED_STATUSES else None
                yield from _iter_statement(entry, match, onset_time, match.affirmed_state, reason)

    def _iter_drugs(self, entry: BundleEntry) -> Iterator[Candidate]:
        use = resources.MedicationUse.model_validate(entry.resource)
        end_time = parse_first_time(use.effective_period.end)
        is_prescribed = not use.do_not_perform and use.intent not in ("proposal", "option")
        has_ended = end_time.end < self._reference_time if end_time else use.status == "completed"
        if use.status not in ("active", "completed", "unknown") or has_ended or not is_prescribed:
            raise UnreadResourceError("not_current")
        codings = use.medication_codeable_concept.coding
        reference = use.medication_reference and use.medication_reference.reference
        if reference and (target := self._contents.resolve_reference(reference, entry.resource)):
            medication = resources.Medication.model_validate(target.resource)
            if has_modifier(target.resource):
                raise UnreadResourceError("modified")
            if medication.status == "entered-in-error":
                raise UnreadResourceError("not_current")
            concepts = [medication.code, *(item.item_codeable_concept for item in medication.ingredient)]
            codings = [coding for concept in concepts for coding in concept.coding]
        time = parse_first_time(use.authored_on, use.effective_date_time, use.effective_period.start, use.date_asserted)
        for match in self._index.find_matches(codings).values():
            reason: UnreadReason | None = "unconfirmed" if use.status == "unknown" else None
            yield from _iter_statement(entry, match, time, match.affirmed_state, reason)

    def _iter_family_history(self, entry: BundleEntry) -> Iterator[Candidate]:
        history = resources.FamilyMemberHistory.model_validate(entry.resource)
        if history.status not in ("partial", "completed"):
            raise UnreadResourceError("not_current")
        codes = history.relationship.codes
        if any(code.startswith(_UNRELATED_PREFIXES) or code.endswith(_UNRELATED_SUFFIXES) for code in codes):
            raise UnreadResourceError("other_subject")
        for condition in history.condition:
            age = condition.onset_age or condition.onset_range.low or history.deceased_age
            for match in self._index.find_matches(condition.code.coding, relative=True).values():
                if not _reaches_age(age, match.entry.under_age):
                    yield from _iter_statement(entry, match, parse_first_time(history.date), match.affirmed_state)

    def _iter_answers(self, entry: BundleEntry) -> Iterator[Candidate]:
        response = QuestionnaireResponse.model_validate(entry.resource | {"id": None})
        if response.status == "entered-in-error":
            raise UnreadResourceError("not_current")
        create_candidate = partial(
            Candidate,
            entry,
            kind="answer" if response.is_finished else "draft_answer",
            time=parse_first_time(response.authored),
        )
        if response.matches_pack(self._reader.spec):
            entry.unread_reason = "no_value"
            for link_id, answer in iter_answers(response.item):
                if finding := self._reader.match_finding(link_id):
                    yield create_candidate(finding, read_value=partial(extract_value, self._reader, finding, answer))
                elif response.questionnaire:
                    self.gaps.append(RecordGap(source=entry.reference, reason="invalid"))
            return
        if not (target := self._contents.resolve_reference(str(response.questionnaire), entry.resource)):
            return
        if has_modifier(target.resource):
            raise UnreadResourceError("modified")
        items = dict(_iter_items(resources.Questionnaire.model_validate(target.resource).item))
        for link_id, answer in iter_answers(response.item):
            for match in self._index.find_matches(items[link_id].code if link_id in items else ()).values():
                value = _apply_item_unit(items[link_id], answer)
                yield create_candidate(
                    match.finding, read_value=partial(read_coded_value, self._reader, self._index, match, value)
                )


def _iter_statement(
    entry: BundleEntry, match: CodeMatch, time: TimeSpan | None, state: str | None, reason: UnreadReason | None = None
) -> Iterator[Candidate]:
    if state is not None and match.role != "reported_in":
        yield Candidate(
            entry, match.finding, "statement", time, partial(raise_unread, reason) if reason else lambda: state
        )


def _reaches_age(age: Quantity | None, limit_years: float | None) -> bool:
    """Return whether `age` is known to be at least the limit."""
    if not (age and limit_years) or age.value is None or age.comparator in ("<", "<="):
        return False
    return convert_value(age.value, select_unit(age) or "a", "a") >= limit_years


def _iter_items(items: Sequence[resources.QuestionnaireItem]) -> Iterator[tuple[str, resources.QuestionnaireItem]]:
    for item in items:
        yield item.link_id, item
        yield from _iter_items(item.item)


def _apply_item_unit(item: resources.QuestionnaireItem, answer: ResponseAnswer) -> ResponseAnswer:
    """Return a bare number as a quantity in the unit that the question declares."""
    unit = next((part.value_coding for part in item.extension if part.url.endswith("/questionnaire-unit")), None)
    number = answer.value_integer if answer.value_decimal is None else answer.value_decimal
    if unit is None or number is None:
        return answer
    quantity = Quantity(value=number, unit=unit.display, system=unit.system, code=unit.code)
    return answer.model_copy(update={"value_decimal": None, "value_integer": None, "value_quantity": quantity})
