"""Explain a simulated peak-flow diary from Python. Install the plug-in first."""

from pathlib import Path

from argxai_peak_flow.modality import DiaryMetadata

import argxai

pack = argxai.load_pack(Path(__file__).with_name("peak_flow_pack"))
case = pack.read_example("simulated_variable", hints=DiaryMetadata(personal_best=500))
print(pack.explain(case).text)
