import itertools
import re

import numpy as np
import pytest
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader, XMLBIFReader

import argxai
from argxai.schema.errors import LimitError, OptionError, PackError
from argxai.schema.spec import PackSpec
from argxai.training.networks.formats import read_network_file
from argxai.training.networks.importing import import_network
from argxai.training.networks.naming import build_default_phrases, to_display_name
from support.tables import invoke_table_command, simulate_case_rows

# One network in each format, with content that pgmpy's readers fail on: comments, free text, spaces in names, CRLF.
NETWORK_FILES = {
    "n.bif": """\ufeffnetwork "a variable net" { property "probability (x) {}"; }\r
variable Flu { type discrete [2] { yes, no }; property position = (1, 2); } // a comment\r
variable Age { type discrete[3] { "young one" "None" old }; }
variable Fever { type discrete [2] { high, low }; }
probability ( Flu ) { table 0.1, 0.9; } probability ( Age ) { table 0.2 0.3 0.5; }
probability ( Fever | Flu Age ) { (no, old) 0.1, 0.9; (yes, "young one") 0.9, 0.1; (yes None) 0.8, 0.2;
  (yes, old) 0.7, 0.3; (no, "young one") 0.3, 0.7; (no, None) 0.2, 0.8; }""",
    "n.net": """net { node_size = (80 40); }
node Flu { label = "Influenza node {A}"; states = ("yes" "no"); } % node Ghost { }
discrete node Age { states = ("young one" "None" "old"); HR_Desc = "50% data = 3"; }
node Fever { states = ("high" "low"); }
potential (Flu) { data = (0.1 0.9); experience = (5); }
potential (Age |) { data = (0.2 0.3 0.5); }
potential (Fever | Flu Age) { data = (((0.9 0.1) % yes young
  (0.8 0.2) (0.7 0.3)) ((0.3 0.7) (0.2 0.8) (0.1 0.9))); }""",
    "n.xml": """<BIF><NETWORK>
<VARIABLE TYPE="nature"><NAME> Flu </NAME><OUTCOME>yes</OUTCOME><OUTCOME>no</OUTCOME><PROPERTY>x</PROPERTY></VARIABLE>
<VARIABLE><NAME>Age</NAME><OUTCOME>young one</OUTCOME><OUTCOME>None</OUTCOME><OUTCOME>old</OUTCOME></VARIABLE>
<VARIABLE><NAME>Fever</NAME><OUTCOME>high</OUTCOME><OUTCOME>low</OUTCOME></VARIABLE>
<DEFINITION><FOR>Flu</FOR><TABLE>0.1 0.9</TABLE></DEFINITION>
<DEFINITION><FOR>Age</FOR><TABLE>0.2 0.3 0.5</TABLE></DEFINITION>
<DEFINITION><FOR>Fever</FOR><GIVEN>Flu</GIVEN><GIVEN>Age</GIVEN>
<TABLE>0.9 0.1 0.8 0.2 0.7 0.3 0.3 0.7 0.2 0.8 0.1 0.9</TABLE></DEFINITION></NETWORK></BIF>""",
    "n.xdsl": """<smile><nodes>
<cpt id="Flu"><state id="yes"/><state id="no"/><parents/><probabilities>0.1 0.9</probabilities></cpt>
<cpt id="Age"><state id="young one"/><state id="None"/><state id="old"/><probabilities>0.2 0.3 0.5</probabilities></cpt>
<cpt id="Fever"><state id="high"/><state id="low"/><parents>Flu  Age</parents>
<probabilities>0.9 0.1 0.8 0.2 0.7 0.3
  0.3 0.7 0.2 0.8 0.1 0.9 </probabilities></cpt></nodes></smile>""",
}


def write_network_file(directory, file_name, text=None):
    (directory / file_name).write_bytes((text or NETWORK_FILES[file_name]).encode())
    return directory / file_name


@pytest.mark.parametrize("file_name", NETWORK_FILES)
def test_import_matches_analytic_posterior_in_all_formats(tmp_path, file_name):
    result = invoke_table_command(
        "import", write_network_file(tmp_path, file_name), "--target", "flu", "--out", tmp_path / "flu"
    )
    assert "no sample sizes" in result.stdout
    pack = argxai.load_pack(tmp_path / "flu")
    assert [(finding.id, finding.states, finding.mutable) for finding in pack.spec.findings] == [
        ("Age", ("young one", "None", "old"), False),
        ("Fever", ("high", "low"), True),
    ]
    explanation = pack.explain({"Age": "None", "Fever": "high"})
    assert explanation.prediction.probability("yes") == pytest.approx(0.08 / (0.08 + 0.18))
    assert all(estimate.interval is None for estimate in explanation.prediction.hypotheses)
    assert re.search("the absence of (flu|influenza)", explanation.text.lower())


def test_deterministic_node_is_converted_to_table(tmp_path):
    node = """<deterministic id="Alarm"><state id="on"/><state id="off"/><parents>Age</parents>
    <resultingstates>off off on</resultingstates></deterministic></nodes>"""
    variables = read_network_file(
        write_network_file(tmp_path, "n.xdsl", NETWORK_FILES["n.xdsl"].replace("</nodes>", node))
    ).variables
    assert variables[-1].table.tolist() == [[0, 1], [0, 1], [1, 0]]


@pytest.mark.parametrize(
    ("file_name", "old_text", "new_text", "expected_message"),
    [
        ("n.xdsl", "</nodes>", '<noisymax id="Rash"/></nodes>', "'Rash' has the unsupported type 'noisy-max'"),
        ("n.xdsl", "</nodes>", '<utility id="Cost"/></nodes>', "'Cost' has the unsupported type 'utility'"),
        ("n.net", "discrete node", "continuous node", "'Age' has the unsupported type 'continuous'"),
        ("n.net", "discrete node", "decision", "'Age' has the unsupported type 'decision'"),
        ("n.net", "data = (0.2 0.3 0.5)", "model_data = (x)", "'Age' has no numbers"),
        ("n.xml", '"nature"', '"decision"', "'Flu' has the unsupported type 'decision'"),
        ("n.xml", "</BIF>", "", "Cannot parse"),
        ("n.bif", "discrete[3]", "continuous[3]", "'Age' has the unsupported type 'continuous'"),
        ("n.bif", "(no, old)", "default", "'Fever' has a 'default' row"),
        ("n.bif", "(no, old) 0.1, 0.9;", "", "'Fever' sums to 0"),
        ("n.bif", "(no, old)", "(no, ancient)", "Cannot parse"),
        ("n.bif", "probability ( Flu ) { table 0.1, 0.9; }", "", "'Flu' has no table"),
    ],
)
def test_import_rejects_unsupported_or_malformed_content(tmp_path, file_name, old_text, new_text, expected_message):
    with pytest.raises(PackError, match=expected_message):
        import_network(
            write_network_file(tmp_path, file_name, NETWORK_FILES[file_name].replace(old_text, new_text)),
            ["Flu"],
            tmp_path / "out",
        )
    assert not (tmp_path / "out").exists()


def test_import_with_multiple_targets_creates_multilabel_pack(tmp_path):
    path = write_network_file(tmp_path, "n.bif")
    with pytest.raises(OptionError, match="positive state of 'Fever'"):
        import_network(path, ["Flu", "Fever"], tmp_path / "out")
    import_network(path, ["Flu", "Fever=HIGH"], tmp_path / "out")
    prediction = argxai.load_pack(tmp_path / "out").predict({"Age": "old"})
    assert prediction.mode == "multilabel"
    assert (prediction.probability("Flu"), prediction.probability("Fever")) == pytest.approx((0.1, 0.07 + 0.09))


def test_import_requires_overwrite_for_existing_pack(tmp_path):
    path = write_network_file(tmp_path, "n.bif")
    import_network(path, ["Flu"], tmp_path / "out")
    with pytest.raises(PackError, match="--overwrite"):
        import_network(path, ["Fever"], tmp_path / "out")
    assert argxai.load_pack(tmp_path / "out").spec.hypothesis_ids == ("yes", "no")
    invoke_table_command("import", path, "--target", "Fever", "--out", tmp_path / "out", "--overwrite")
    assert argxai.load_pack(tmp_path / "out").spec.hypothesis_ids == ("high", "low")


def test_import_rejects_dense_network_with_memory_estimate(tmp_path):
    def format_cpt_node(name, state_count, parents=""):
        row_count = 16 ** len(parents.split())
        state_elements = "".join(f'<state id="s{state}"/>' for state in range(state_count))
        table = f"{1 / state_count} " * state_count * row_count
        return (
            f'<cpt id="{name}">{state_elements}<parents>{parents}</parents><probabilities>{table}</probabilities></cpt>'
        )

    roots = [f"r{index}" for index in range(11)]
    nodes = [format_cpt_node(root, 16) for root in roots] + [
        format_cpt_node(first_root + second_root, 2, f"{first_root} {second_root}")
        for first_root, second_root in itertools.combinations(roots, 2)
    ]
    with pytest.raises(LimitError, match=r"\d ?[GTP]i?B"):
        import_network(
            write_network_file(tmp_path, "n.xdsl", f"<smile><nodes>{''.join(nodes)}</nodes></smile>"),
            ["r0"],
            tmp_path / "o",
        )


def test_to_display_name_splits_and_lowercases_identifiers():
    names = ["ChestXray", "HYPOVOLEMIA", "CVP", "HbA1c", "upper_pain", "CO2Report"]
    assert list(map(to_display_name, names)) == [
        "chest xray",
        "HYPOVOLEMIA",
        "CVP",
        "HbA1c",
        "upper pain",
        "CO2 report",
    ]
    assert list(map(to_display_name, ["History of Crohn", "dose0_5"])) == ["history of Crohn", "dose0_5"]


@pytest.mark.parametrize(
    ("target", "states", "expected_names"),
    [
        ("Cirrhosis", ["compensate", "absent"], ["cirrhosis (compensate)", "absence of cirrhosis"]),
        ("Node1", ["State0", "State1"], ["influenza (State0)", "influenza (State1)"]),
        ("Disease", ["Fallot", "TGA"], ["Fallot", "TGA"]),
        ("final_diagnosis", ["common_cold", "flu"], ["common cold", "flu"]),
        ("Hepatitis", ["viral_hepatitis", "toxic"], ["viral hepatitis", "hepatitis (toxic)"]),
        ("Sepsis", ["True", "False"], ["sepsis", "absence of sepsis"]),
    ],
)
def test_default_hypothesis_name_includes_specific_target_name(target, states, expected_names):
    findings = [{"id": "inr", "states": ["a69_0", "very_high"]}]
    spec = PackSpec(id="x", model={"kind": "bayes"}, hypotheses=[{"id": state} for state in states], findings=findings)
    phrases = build_default_phrases(spec, target, {"Node1": "Influenza"})["en"]
    assert [hypothesis_phrases.name for hypothesis_phrases in phrases.hypotheses.values()] == expected_names
    assert {state: state_phrases.label for state, state_phrases in phrases.findings["inr"].states.items()} == {
        "a69_0": "a69_0"
    }


@pytest.mark.parametrize(
    ("file_name", "targets"),
    [
        ("asia.bif", ["tub", "lung", "bronc"]),
        ("child.bif", ["Disease"]),
        ("alarm.bif", ["HYPOVOLEMIA"]),
        ("alarm.net", ["HYPOVOLEMIA", "LVFAILURE"]),
        ("alarm.xmlbif", ["INTUBATION"]),
        ("hepar2.bif", ["Cirrhosis"]),
        ("pathfinder.bif", ["Fault"]),
    ],
)
def test_public_networks_match_pgmpy(data_dir, tmp_path, file_name, targets):
    path = data_dir / "networks" / file_name
    import_network(path, targets, tmp_path / "pack")
    pack = argxai.load_pack(tmp_path / "pack")
    if path.suffix == ".xmlbif":  # its numbers differ from alarm.bif's; pgmpy needs a name, and no free text
        text = re.sub("<PROPERTY>.*</PROPERTY>", "", path.read_text()).replace("<NETWORK>", "<NETWORK><NAME>n</NAME>")
        oracle = VariableElimination(XMLBIFReader(string=text).get_model())
    else:
        oracle = VariableElimination(BIFReader(path.with_suffix(".bif")).get_model())
    for case in simulate_case_rows(pack, 3, unknown=0.5):
        evidence = {name: state for name, state in case.items() if state}
        posteriors = [oracle.query([target], evidence, show_progress=False).values for target in targets]
        expected = posteriors[0] if len(targets) == 1 else [posterior[0] for posterior in posteriors]
        prediction = pack.predict(case)
        np.testing.assert_allclose(list(map(prediction.probability, pack.spec.hypothesis_ids)), expected, 0, 1e-9)


@pytest.mark.parametrize("name", ["prior_probability", "variable1", "a.b", "Übelkeit"])
def test_bif_names_may_contain_keywords_and_punctuation(name, tmp_path):
    path = tmp_path / "names.bif"
    path.write_text(
        f"variable {name} {{ type discrete [ 2 ] {{ variable_rate, fixed }}; }}\n"
        "variable Fever { type discrete [ 2 ] { yes, no }; }\n"
        f"probability ( {name} ) {{ table 0.1, 0.9; }}\n"
        f"probability ( Fever | {name} ) {{ (fixed) 0.2, 0.8; (variable_rate) 0.7, 0.3; }}\n",
        "utf-8",
    )
    parent, child = read_network_file(path).variables
    assert (parent.name, parent.states, child.parents) == (name, ("variable_rate", "fixed"), (name,))
    assert child.table.tolist() == [[0.7, 0.3], [0.2, 0.8]]
