"""Run Alibi against the `tloc` pack over REST, and have argxai validate its explanations.

Alibi needs a separate environment without argxai. run.sh creates one and starts the service.
"""

import argparse
import json
from functools import cache
from pathlib import Path

import numpy as np
import requests
import tensorflow as tf
from alibi.explainers import AnchorTabular, Counterfactual, CounterfactualProto

CASE = json.loads(Path(__file__).with_name("case.json").read_text())["findings"]
STATES = ["absent", "present"]


class PackClient:
    """Exposes the pack as the function on arrays that Alibi requires: 1 is present, 0 is absent."""

    def __init__(self, base_url: str) -> None:
        self.url = f"{base_url}/v1/packs/tloc"
        self.session = requests.Session()
        self.session.trust_env = False  # patients' findings go to the service, and to no proxy
        pack = self.session.get(self.url, timeout=30).json()
        self.classes = [hypothesis["id"] for hypothesis in pack["hypotheses"]]
        self.columns = [finding["id"] for finding in pack["findings"] if finding["mutable"] and finding["id"] in CASE]
        self.predict_row = cache(self._predict_row)

    def post_json(self, endpoint: str, **body: object) -> dict:
        response = self.session.post(f"{self.url}/{endpoint}", json=body, timeout=30)
        if not response.ok:
            raise SystemExit(response.text)
        return response.json()

    def _predict_row(self, row: tuple[bool, ...]) -> list[float]:
        changed_findings = {name: STATES[is_present] for name, is_present in zip(self.columns, row, strict=True)}
        prediction = self.post_json("predict", findings=CASE | changed_findings)
        probabilities = {hypothesis["id"]: hypothesis["probability"] for hypothesis in prediction["hypotheses"]}
        return [probabilities[name] for name in self.classes]

    def predict(self, rows: np.ndarray) -> np.ndarray:
        return np.array([self.predict_row(tuple(row)) for row in (rows > 0.5).tolist()])


def run_alibi(client: PackClient) -> dict:
    tf.compat.v1.disable_v2_behavior()  # Alibi's counterfactuals are written for TensorFlow 1
    np.random.seed(0)
    row = np.array([[STATES.index(CASE[name]) for name in client.columns]], dtype=np.float32)
    rows = np.random.randint(0, 2, (300, row.shape[1])).astype(np.float32)
    # The findings are binary, so the numerical gradient step must be large enough to flip one.
    counterfactual_explainer = Counterfactual(
        client.predict, row.shape, target_proba=0.8, tol=0.25, eps=1.0, feature_range=(0, 1), max_iter=200,
        lam_init=0.01, max_lam_steps=5,
    )  # fmt: skip
    results = {"counterfactual": counterfactual_explainer.explain(row)}

    tf.compat.v1.keras.backend.clear_session()
    prototype_explainer = CounterfactualProto(
        client.predict, row.shape, use_kdtree=True, theta=1.0, beta=0.5, eps=(0.01, 1.0), feature_range=(0, 1),
        max_iterations=100, c_steps=3,
    )  # fmt: skip
    results["counterfactual_proto"] = prototype_explainer.fit(rows).explain(row)

    category_names = dict.fromkeys(range(row.shape[1]), STATES)
    anchor_explainer = AnchorTabular(client.predict, client.columns, categorical_names=category_names, seed=0)
    results["anchor"] = anchor_explainer.fit(rows).explain(row[0])
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address", help="of `argxai serve`, such as http://127.0.0.1:8000")
    parser.add_argument("--save", type=Path, help="the output directory for Alibi's JSON")
    arguments = parser.parse_args()
    client = PackClient(arguments.address)
    for name, result in run_alibi(client).items():
        # Alibi's JSON has indices only, so add the column and class names.
        document = {"columns": client.columns, "classes": client.classes, **json.loads(result.to_json())}
        document["data"].pop("all", None)  # every step of the search
        document["data"].get("raw", {}).pop("examples", None)
        if arguments.save:
            (arguments.save / f"{name}.json").write_text(json.dumps(document) + "\n")
        explanation = client.post_json("explain", findings=CASE, outside=[document])
        [evidence] = [
            evidence_item for evidence_item in explanation["evidence"] if evidence_item.get("origin") == "alibi"
        ]
        argument = next(
            graph_argument
            for graph_argument in explanation["graph"]["arguments"]
            if evidence["id"] in graph_argument["evidence"]
        )
        print(f"{name}: {evidence.get('changes') or evidence['findings']} is {argument['label']}")
        print(f"  {explanation['text']}\n")


if __name__ == "__main__":
    main()
