"""FHIR R4: a Questionnaire for each findings pack, a response or a Bundle in, and a RiskAssessment out."""
