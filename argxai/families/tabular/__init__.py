"""Black-box tabular models: a Python classifier or an ONNX file, with background rows that impute unknown findings."""

from argxai.protocols import ModelFamily

FAMILY = ModelFamily(
    load_model="argxai.families.tabular.loading:load_model",
    reads_recordings=False,
    explainers={
        "black_box_counterfactual": "argxai.families.tabular.explainers.black_box_counterfactual.evidence:EXPLAINER",
        "model_decision": "argxai.families.tabular.explainers.model_decision:EXPLAINER",
        "imputation_spread": "argxai.families.tabular.explainers.imputation_spread:EXPLAINER",
        "no_safe_prediction": "argxai.families.tabular.explainers.no_safe_prediction:EXPLAINER",
        "regression": "argxai.families.tabular.outcomes.regression_evidence:EXPLAINER",
        "regression_counterfactual": "argxai.families.tabular.outcomes.regression_counterfactual:EXPLAINER",
        "similar_case": "argxai.families.tabular.explainers.similar_case:EXPLAINER",
        "unfamiliar": "argxai.families.tabular.explainers.outlier_check:EXPLAINER",
    },
    embedding_adapter="argxai.families.tabular.embedding_adapter:TabularEmbeddingAdapter",
    train_commands={"mlp": "argxai.training.mlp.commands:train_mlp"},
)
