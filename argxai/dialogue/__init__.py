"""Questions and objections that a clinician can put to an explanation."""
