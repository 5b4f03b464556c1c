"""ONNX time-series classifiers, and the reference records that their explainers use."""

from argxai.protocols import ModelFamily

FAMILY = ModelFamily(
    load_model="argxai.families.series.model:load_model",
    reads_recordings=True,
    cost="process",
    explainers={
        "native_guide": "argxai.families.series.explainers.native_guide.evidence:EXPLAINER",
        "series_doubt": "argxai.families.series.explainers.doubt:EXPLAINER",
        "series_occlusion": "argxai.families.series.explainers.occlusion:EXPLAINER",
        "series_similar": "argxai.families.series.explainers.similar_cases:EXPLAINER",
    },
    figures={"ecg": "argxai.figures.ecg:draw_figure"},
    evaluate_dataset="argxai.training.series.evaluation:evaluate",
    embedding_adapter="argxai.families.series.embedding_adapter:SeriesEmbeddingAdapter",
    train_commands={
        "ecg": "argxai.training.series.commands:train_ecg",
        "fcn": "argxai.training.series.commands:train_fcn",
        "resnet": "argxai.training.series.commands:train_resnet",
        "inception": "argxai.training.series.commands:train_inception",
    },
)
