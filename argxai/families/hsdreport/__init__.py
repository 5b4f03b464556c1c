"""HSDreport: multilabel classification of heart sounds from several sites, with text descriptions as queries."""

from argxai.protocols import ModelFamily

FAMILY = ModelFamily(
    load_model="argxai.families.hsdreport.model:load_model",
    reads_recordings=True,
    cost="process",
    explainers={
        "auscultation_doubt": "argxai.families.hsdreport.explainers.doubt:EXPLAINER",
        "auscultation_occlusion": "argxai.families.hsdreport.explainers.occlusion:EXPLAINER",
    },
    figures={"auscultation": "argxai.families.hsdreport.figure:draw_figure"},
    embedding_adapter="argxai.families.hsdreport.embedding_adapter:HsdReportEmbeddingAdapter",
    train_commands={"hsdreport": "argxai.training.hsdreport.commands:train_hsdreport"},
)
