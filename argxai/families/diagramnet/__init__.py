"""DiagramNet (Lim et al.): classifies a heart sound by fitting the murmur shape of every hypothesis."""

from argxai.protocols import ModelFamily

FAMILY = ModelFamily(
    load_model="argxai.families.diagramnet.model:load_model",
    reads_recordings=True,
    cost="process",
    explainers={
        "abduction": "argxai.families.diagramnet.explainers.abduction:EXPLAINER",
        "murmur_cases": "argxai.families.diagramnet.explainers.similar_cases:EXPLAINER",
        "murmur_controls": "argxai.families.diagramnet.explainers.control_models:EXPLAINER",
        "murmur_counterfactual": "argxai.families.diagramnet.explainers.counterfactual:EXPLAINER",
    },
    figures={"murmur": "argxai.families.diagramnet.figure:draw_figure"},
    evaluate_dataset="argxai.training.diagramnet.evaluation:evaluate",
    embedding_adapter="argxai.families.diagramnet.embedding_adapter:DiagramNetEmbeddingAdapter",
    train_commands={"diagramnet": "argxai.training.diagramnet.commands:train_diagramnet"},
)
