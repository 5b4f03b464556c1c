"""Read a FHIR R4 Bundle or QuestionnaireResponse as a case."""
