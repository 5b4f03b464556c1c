"""Generated sentences are grammatical, non-repetitive and unambiguous."""

import pytest

import argxai
from argxai.schema.phrases import Phrases
from argxai.verbalization.lexicon import Lexicon

FAINT_UNDER_ALERT = {"family_sudden_death": "yes", "situational_trigger": "yes", "pallor": "yes", "nausea": "yes"}


@pytest.fixture(scope="module")
def dermatology():
    return argxai.load_pack("dermatology")


def join_clauses(pack, lang, findings, form):
    lexicon = pack.verbalizer.get_renderer(lang).lexicon
    return lexicon.filters.clauses(lexicon.get_finding_views(findings), form)


@pytest.mark.parametrize(
    ("findings", "expected"),
    [
        ({"acanthosis": "0", "spongiosis": "2"}, "keine Akanthose vorliegt und eine mäßige Spongiose vorliegt"),
        ({"spongiosis": "2", "scaling": "3"}, "eine mäßige Spongiose und eine starke Schuppung vorliegen"),
    ],
)
def test_german_clauses_elide_shared_final_verb(dermatology, findings, expected):
    assert join_clauses(dermatology, "de", findings, "because") == expected


@pytest.mark.parametrize(
    ("findings", "expected"),
    [
        (
            {"upright_only": "absent", "onset_from_sleep": "present"},
            "die Episoden nicht nur in aufrechter Haltung auftreten und aus dem Schlaf heraus auftreten",
        ),
        (
            {"palpitations": "present", "pelvic_thrusting": "present"},
            "zuvor Palpitationen auftreten und Beckenstöße auftreten",
        ),
    ],
)
def test_german_clauses_repeat_verb_when_elision_is_ambiguous(tloc, findings, expected):
    assert join_clauses(tloc, "de", findings, "because") == expected


def test_findings_without_phrases_share_a_plural_verb(tloc):
    lexicon = Lexicon(tloc.spec, Phrases(), tloc.verbalizer.repository.load_locale("de"), "de")
    present_findings = lexicon.get_finding_views({"pallor": "present", "nausea": "present"})
    assert lexicon.filters.clauses(present_findings, "because") == "„pallor“ und „nausea“ vorliegen"
    assert lexicon.filters.clauses(present_findings, "unreal") == "„pallor“ und „nausea“ vorlägen"
    mixed_findings = lexicon.get_finding_views({"pallor": "present", "nausea": "absent"})
    assert lexicon.filters.clauses(mixed_findings, "because") == "„pallor“ vorliegt und „nausea“ nicht vorliegt"


def test_negated_finding_is_listed_last(dermatology):
    findings = {"koebner_phenomenon": "0", "scaling": "2"}
    assert join_clauses(dermatology, "en", findings, "clause") == "there is moderate scaling and no Koebner phenomenon"
    lexicon = dermatology.verbalizer.get_renderer("en").lexicon
    list_text = lexicon.filters.listed(lexicon.get_finding_views(findings))
    assert list_text == "moderate scaling and the absence of a Koebner phenomenon"


@pytest.mark.parametrize(
    ("lang", "reason_prefix", "back_reference"),
    [("en", "Because", "On the same grounds"), ("de", "Weil", "Aus denselben Gründen")],
)
def test_repeated_reasons_are_stated_once(dermatology, tloc, lang, reason_prefix, back_reference):
    text = dermatology.explain(
        dermatology.directory / "examples" / "lichen_planus.json", style="exclusion", lang=lang
    ).text
    assert (text.count(reason_prefix), text.count(back_reference)) == (1, 2)
    text = tloc.explain(tloc.directory / "examples" / "appendix.json", style="exclusion", lang=lang).text
    assert (text.count(reason_prefix), text.count(back_reference)) == (2, 0)


@pytest.mark.parametrize("style", ["counterfactual", "exclusion", "attribution"])
def test_caution_follows_its_estimate(tloc, style):
    text = tloc.explain(FAINT_UNDER_ALERT, style=style).text
    assert "%). A dangerous cause of syncope is not excluded." in text
    assert "syncope" in text.split(". A dangerous cause")[0].rpartition(". ")[2].lower()


def test_opposing_finding_is_stated_neutrally_under_alert(tloc):
    case = FAINT_UNDER_ALERT | {"eyes_closed": "yes"}
    assert "In the model, closed eyes favour a functional (dissociative) seizure over" in tloc.explain(case).text
    assert (
        "On the other hand, your eyes stay closed, which points more to" in tloc.explain(case, audience="patient").text
    )


def test_patient_text_marks_truncated_contender_list(dermatology):
    assert ") or something else." in dermatology.explain({"itching": "3", "age": 20}, audience="patient").text


def test_typicality_claim_is_limited_to_known_findings(tloc):
    assert "the known findings are typical of syncope" in tloc.explain({"pallor": "yes"}, style="prototype").text


def test_revision_text_reports_new_top_hypothesis_with_lower_probability(dermatology):
    text = dermatology.challenge(
        dermatology.directory / "examples" / "close_call.json", [{"finding": "spongiosis"}]
    ).text
    assert "falls from 48% to 47%, yet is now ahead of pityriasis rosea" in text


def test_patient_text_states_no_murmur_once():
    pack = argxai.load_pack("murmur")
    text = pack.explain(pack.directory / "examples" / "simulated_N.wav", audience="patient").text
    assert text.startswith("No murmur detected (estimated at")
    assert text.count("estimated at") == 1
