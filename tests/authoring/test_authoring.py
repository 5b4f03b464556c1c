import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import argxai
from argxai.authoring.reference import build_reference_page
from argxai.authoring.sample_cases import collect_sample_cases
from argxai.authoring.scaffold import create_template_scaffold
from argxai.authoring.validation import check_templates

ROOT = Path(__file__).parents[2]
CASE = ROOT / "examples" / "tloc" / "appendix.json"
SPARSE_FINDINGS = {"upright_only": "present", "postictal_confusion": "absent", "over_two_minutes": "absent"}
TEMPLATES_COMMAND = [sys.executable, "-m", "argxai", "templates"]


def load_pack_with_templates(template_directory, files):
    for name, text in files.items():
        (template_directory / name).parent.mkdir(parents=True, exist_ok=True)
        (template_directory / name).write_bytes(text.encode())
    return argxai.load_pack("tloc", templates=template_directory)


def collect_template_errors(pack, tloc):
    cases = collect_sample_cases(tloc, [], 7) | {"with an absence as a reason": tloc.read(SPARSE_FINDINGS)}
    return list(check_templates(pack, cases).errors)


@pytest.mark.parametrize("name", ["tloc", "dermatology"])
def test_builtin_templates_pass_check_on_findings(name):
    pack = argxai.load_pack(name)
    report = check_templates(pack, collect_sample_cases(pack, [], 24))
    assert report.errors == {}
    assert report.sentence_count > 1000
    assert name != "tloc" or report.missing_phrases == {}


@pytest.mark.parametrize("name", ["murmur", "ecg", "auscultation"])
def test_builtin_templates_pass_check_on_recordings(name):
    pack = argxai.load_pack(name)
    examples = pack.directory / "examples"
    files = [examples] if name == "auscultation" else [*examples.glob("*.wav"), *examples.glob("*.hea")]
    report = check_templates(pack, collect_sample_cases(pack, files, 0))
    assert report.errors == {}
    assert report.sentence_count > 20


def test_custom_template_and_phrase_override_builtins(tloc, tmp_path):
    pack = load_pack_with_templates(
        tmp_path,
        {
            "en/conclusion.j2": "\ufeffThink of {{ hypothesis }},\r\ngiven {{ findings[0] }}\r\n",
            "phrases/tloc/en.yaml": "findings: {upright_only: {states: {present: {noun: the posture}}}}",
        },
    )
    explanation = pack.explain(CASE)
    assert explanation.text.startswith("Syncope is most likely (over 99%")
    assert "Think of syncope, given the posture." in explanation.text
    assert pack.explain(CASE, lang="de").text == tloc.explain(CASE, lang="de").text
    assert explanation.wording.templates != tloc.explain(CASE).wording.templates


def test_style_includes_other_styles(tloc, tmp_path):
    pack = load_pack_with_templates(tmp_path, {"styles/mix.yaml": "steps: [{use: prototype}, {use: exclusion}]"})
    text = pack.explain(CASE, style="mix").text
    assert text == tloc.explain(CASE, style="prototype_exclusion").text
    assert (text.count("typical of syncope"), text.count("ruled out")) == (1, 2)
    contested_case = {"pallor": "yes", "nausea": "yes", "eyes_closed": "yes"}
    assert len(re.findall("closed eyes (point|favour)", pack.explain(contested_case, style="mix").text, re.I)) == 1


def test_custom_scheme_retains_measured_questions(tmp_path):
    scheme = {
        "id": "gestalt",
        "evidence": ["prototype"],
        "name": {"en": "Gestalt"},
        "critical_questions": [
            {"id": "seen", "kind": "exception", "text": {"en": "Seen?"}, "objection": {"en": "No."}}
        ],
    }
    files = {
        "schemes/gestalt.yaml": yaml.safe_dump(scheme),
        "styles/look.yaml": "steps: [{say: look, kind: gestalt, despite: [difference]}]",
        "en/look.j2": "It looks like {{ hypothesis }}.",
    }
    pack = load_pack_with_templates(tmp_path, files)
    explanation = pack.explain(CASE, style="look")
    [argument] = [
        candidate
        for candidate in explanation.graph.arguments
        if candidate.scheme == "gestalt" and "syncope" in candidate.id
    ]
    assert [question.id for question in argument.critical_questions] == ["difference", "closer", "seen"]
    assert "It looks like syncope." in explanation.text
    challenged_explanation = pack.explain(
        CASE, style="look", challenges=[{"argument": argument.id, "question": "seen"}]
    )
    assert "It looks like" not in challenged_explanation.text


def test_scaffolded_language_renders_translations(tloc, tmp_path):
    create_template_scaffold(tmp_path, tloc, "fr")
    phrases_path = tmp_path / "phrases" / "tloc" / "fr.yaml"
    action = "cardiovascular assessment within 24 hours"
    phrases_document = yaml.safe_load(phrases_path.read_text("utf-8"))
    assert action in phrases_document["translations"]
    phrases_document["translations"][action] = "bilan cardiologique sous 24 heures"
    phrases_document["hypotheses"]["syncope"]["subject"] = "une syncope"
    files = {
        "fr/mine.j2": "C'est {{ top }}.",
        "fr/safety/alert.j2": "",
        "phrases/tloc/fr.yaml": yaml.safe_dump(phrases_document),
    }
    pack = load_pack_with_templates(tmp_path, files)
    text = pack.explain(CASE.with_name("red_flag.json"), lang="fr", style="mine").text
    assert text.startswith("Urgent: bilan cardiologique sous 24 heures.")
    assert "C'est une syncope." in text
    assert collect_template_errors(pack, tloc) == []
    assert create_template_scaffold(tmp_path, tloc, "fr") == []


@pytest.mark.parametrize(
    ("source", "expected_error"),
    [
        ("Fine.\n{% if findings %}", "conclusion.j2:2: Unexpected end of template"),
        (
            "\n\n{% if false %}{{ findigns }}{% endif %}",
            "conclusion.j2:3: 'findigns' is undefined. Did you mean 'findings'?",
        ),
        ("{% if false %}{{ top.nmae }}{% endif %}", "conclusion.j2:1: 'top' has no 'nmae'. Did you mean 'name'?"),
        ("{{ findings | lsted }}", "conclusion.j2:1: No filter named 'lsted'"),
        ("\n{% for f in findings[9:] %}{{ f.nuon }}{% endfor %}", "conclusion.j2:2: 'f' has no 'nuon'"),
        ("{% if false %}{{ item.findings[0].claus }}{% endif %}", "Did you mean 'clause'?"),
        ("{{ findings | clauses('iff') }}", "There is no form 'iff'"),
        ("because of {{ findings | map(attribute='name') | listed }}", "as if it were present, but it is absent"),
        ("Think of {{ item }}.", "conclusion.j2:1: The value has no text representation"),
        ("{{ hypothesis }} is ruled out", "rules out what is not excluded"),
        ("{{ hypothesis }} is 100% certain", "0% or 100%"),
        ("{{ hypothesis }},\nwith urinary incontinence", "conclusion.j2:2: names the finding 'urinary_incontinence'"),
        ("This is syncope.", "conclusion.j2:1: names the diagnosis 'syncope'"),
        ("{{ hypotheses.pnes }} it is.", "names the diagnosis 'pnes'"),
        ("{% for f in findings %}{{ f.name }} is absent. {% endfor %}", "as absent, but it is present"),
    ],
)
def test_check_reports_template_error(tloc, tmp_path, source, expected_error):
    errors = collect_template_errors(load_pack_with_templates(tmp_path, {"en/conclusion.j2": source}), tloc)
    assert any(expected_error in error for error in errors), errors


def test_check_reports_counterfactual_stated_as_fact(tloc, tmp_path):
    assert (
        collect_template_errors(
            load_pack_with_templates(tmp_path, {"en/counterfactual.j2": 'If {{ findings | clauses("unreal") }}.'}), tloc
        )
        == []
    )
    assert any(
        "but it is" in error
        for error in collect_template_errors(
            load_pack_with_templates(tmp_path, {"en/counterfactual.j2": "{{ findings | clauses }}"}), tloc
        )
    )


def test_check_reports_opposing_evidence_used_as_reason(tloc, tmp_path):
    source = 'Because {{ findings | clauses("because") }}, {{ hypothesis }} is most likely.'
    assert any(
        "as a reason for it" in error
        for error in collect_template_errors(load_pack_with_templates(tmp_path, {"en/against.j2": source}), tloc)
    )


def test_check_reports_style_and_phrase_errors(tloc, tmp_path):
    files = {
        "styles/loop.yaml": "steps: [{use: loop}]",
        "styles/half.yaml": "steps: [{say: half, pick: reasons}]",
        "en/half.j2": "{{ findings | listed }}",
        "en/conclusoin.j2": "",
        "en/safety/alert.j2": "",
        "fr/words.yaml": "decimal_mark: ','",
        "phrases/tloc/en.yaml": "findings: {sweeting: {name: x}}",
    }
    report = check_templates(load_pack_with_templates(tmp_path, files), collect_sample_cases(tloc, [], 2))
    for expected_error in ("uses itself", "Did you mean 'conclusion'?", "has no effect", "Did you mean 'sweating'"):
        assert any(expected_error in message for message in report.errors), expected_error
    assert any("template half.j2" in message for message in report.missing_phrases["de"])
    assert "findings.sweating.states.present: noun, clause, if" in report.missing_phrases["fr"]


@pytest.mark.parametrize("expression", ["findings", "findings | map(attribute='noun')"])
def test_list_expression_renders_like_listed_filter(tmp_path, expression):
    unfiltered_text, filtered_text = (
        load_pack_with_templates(tmp_path / name, {"en/conclusion.j2": source}).explain(CASE).text
        for name, source in (("a", f"Given {{{{ {expression} }}}}"), ("b", f"Given {{{{ {expression} | listed }}}}"))
    )
    assert unfiltered_text == filtered_text


def test_template_edit_after_first_use_changes_neither_text_nor_hash(tmp_path):
    files = {"styles/mine.yaml": "description: Short\nsteps: [{say: mine, always: true}]", "de/mine.j2": "Alt"}
    pack = load_pack_with_templates(tmp_path, files | {"phrases/tloc/de.yaml": "caveat: Vorher"})
    first_explanation = pack.explain(CASE)
    reloaded_pack = load_pack_with_templates(tmp_path, {"de/mine.j2": "Neu", "phrases/tloc/de.yaml": "caveat: Nachher"})
    cached_explanation, reloaded_explanation = (
        tested_pack.explain(CASE, style="mine", lang="de") for tested_pack in (pack, reloaded_pack)
    )
    assert (
        "Alt." in cached_explanation.text,
        "Vorher." in cached_explanation.text,
        "Neu." in reloaded_explanation.text,
        "Nachher." in reloaded_explanation.text,
    ) == (True,) * 4
    assert (
        first_explanation.wording.templates
        == cached_explanation.wording.templates
        != reloaded_explanation.wording.templates
    )


@pytest.mark.parametrize(
    ("phrases", "expected_error"),
    [("sweeting: {name: x}", "Did you mean 'sweating'"), ("sweating: {states: {yes: {noun: x}}}", "no state 'yes'")],
)
def test_phrase_for_unknown_finding_or_state_is_rejected(tmp_path, phrases, expected_error):
    with pytest.raises(argxai.PackError, match=expected_error):
        load_pack_with_templates(tmp_path, {"phrases/tloc/en.yaml": f"findings: {{{phrases}}}"}).explain(CASE)


def test_hidden_files_are_ignored_and_non_utf8_is_rejected(tloc, tmp_path):
    assert (
        collect_template_errors(
            load_pack_with_templates(tmp_path, {"en/._mine.j2": "{%", "styles/._mine.yaml": "{"}), tloc
        )
        == []
    )
    (tmp_path / "en/conclusion.j2").write_bytes("Café".encode("cp1252"))
    with pytest.raises(argxai.TemplateError, match=r"conclusion\.j2.*Save the file as UTF-8"):
        load_pack_with_templates(tmp_path, {}).explain(CASE)


def test_custom_language_requires_family_templates(tloc, tmp_path):
    create_template_scaffold(tmp_path, tloc, "fr")
    murmur = argxai.load_pack("murmur", templates=tmp_path)
    assert murmur.describe().languages == ["de", "en"]
    with pytest.raises(argxai.OptionError, match="--lang fr --pack"):
        murmur.verbalizer.get_renderer("fr")
    create_template_scaffold(tmp_path, murmur, "fr")
    assert argxai.load_pack("murmur", templates=tmp_path).describe().languages == ["de", "en", "fr"]


def test_sandbox_blocks_evidence_method_calls(tmp_path):
    pack = load_pack_with_templates(tmp_path, {"en/conclusion.j2": "{{ item.evidence.parse_file('pyproject.toml') }}"})
    with pytest.raises(argxai.TemplateError, match="unsafe"):
        pack.explain(CASE)


def test_new_check_and_diff_commands_report_expected_results(tmp_path, tmp_path_factory):
    subprocess.run([*TEMPLATES_COMMAND, "new", tmp_path], check=True)
    subprocess.run([*TEMPLATES_COMMAND, "check", tmp_path, "--count", "4"], check=True)
    load_pack_with_templates(
        tmp_path, {"en/against.j2": "{{ findings | listed }} argues most against {{ hypothesis }}."}
    )
    case_path = tmp_path_factory.mktemp("cases") / "faint.yaml"
    case_path.write_text("{upright_only: present, sweating: present, eyes_closed: present, lightheadedness: present}")
    options = ["--case", case_path, "--style", "adaptive", "--audience", "expert"]
    output = subprocess.check_output([*TEMPLATES_COMMAND, "diff", tmp_path, *options], text=True)
    assert "{+argues most against syncope.+}" in output
    assert "over 1 case: 1." in output
    load_pack_with_templates(tmp_path, {"en/against.j2": "{{ nothing }}"})
    assert subprocess.run([*TEMPLATES_COMMAND, "check", tmp_path, "--count", "1"]).returncode == 1


def test_preview_watch_rerenders_on_file_change(tloc, tmp_path):
    create_template_scaffold(tmp_path, tloc, None)
    command = [*TEMPLATES_COMMAND, "preview", tmp_path, "--case", CASE, "--watch"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:

        def read_next_preview():
            lines = []
            while not (line := process.stdout.readline()).startswith("Watching"):
                assert line, lines
                lines.append(line)
            return "".join(lines)

        try:
            assert "The findings point to syncope" in read_next_preview()
            (tmp_path / "en" / "mine.j2").write_text("{{ broken")
            assert "mine.j2:1" in read_next_preview()
            (tmp_path / "en" / "mine.j2").write_text("Now {{ top }}")
            assert "Now syncope." in read_next_preview()
        finally:
            process.kill()


def test_reference_page_matches_generated_output():
    assert (ROOT / "docs" / "template-reference.md").read_text("utf-8") == build_reference_page()
