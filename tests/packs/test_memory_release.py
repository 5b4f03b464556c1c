"""An explanation's intermediate objects are freed by reference counting alone."""

import gc

import argxai
from argxai.argumentation.evaluation import CaseGraph


def count_case_graphs():
    return sum(type(item) is CaseGraph for item in gc.get_objects())


def test_explain_leaves_no_case_graph_in_a_reference_cycle():
    pack = argxai.load_pack("tloc")
    gc.collect()
    gc.disable()
    try:
        initial_count = count_case_graphs()
        pack.explain({"sweating": "present", "nausea": "present"})
        assert count_case_graphs() == initial_count
    finally:
        gc.enable()
