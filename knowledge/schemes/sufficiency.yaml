id: sufficiency
evidence: [sufficiency]
name: {en: Argument from sufficient findings, de: Argument aus hinreichenden Befunden}
critical_questions:
  - id: precision
    kind: assumption
    text: {en: "Do these findings really suffice?", de: "Genügen diese Befunde wirklich?"}
    objection: {en: These findings do not suffice., de: Diese Befunde genügen nicht.}
