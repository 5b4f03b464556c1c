"""Evaluate the built-in `auscultation` pack on the Yaseen clips, one clip per case and with no auscultation site.

python -m benchmarks.auscultation_outside DATA
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

import argxai
from argxai.modalities.audio.reader import SAMPLE_RATE, decode_audio
from argxai.schema.case import Case, Recording
from argxai.training.heart_sounds.datasets import read_yaseen


def main() -> None:
    pack = argxai.load_pack("auscultation")
    clips = [(clip.label, decode_audio(clip.path)) for clip in read_yaseen(Path(sys.argv[1], "yaseen"))]
    clips = [(label, samples) for label, samples in clips if len(samples) >= 2 * SAMPLE_RATE]
    cases = [Case({}, recordings=(Recording("clip.wav", samples[None], SAMPLE_RATE),)) for _, samples in clips]
    classes = np.array([label for label, _ in clips])
    probabilities = dict(zip(pack.spec.hypothesis_ids, pack.model.predict(cases).T, strict=True))
    print(f"{len(clips)} clips of at least 2 s")
    for label in ("murmur", "AS", "MR", "MS"):
        true_labels = classes != "N" if label == "murmur" else classes == label
        print(f"{label}: AUROC {roc_auc_score(true_labels, probabilities[label]):.2f}")
    for name in np.unique(classes):
        murmur_scores, stenosis_scores = (probabilities[label][classes == name] for label in ("murmur", "AS"))
        print(
            f"{name:4} {len(murmur_scores)} clips: murmur accepted {np.mean(murmur_scores >= 0.6):.0%}, "
            f"not found {np.mean(murmur_scores <= 0.2):.0%}; AS at 60% or more {np.mean(stenosis_scores >= 0.6):.0%}"
        )


if __name__ == "__main__":
    main()
