"""Output classes and heart cycle states of the DiagramNet networks."""

NO_MURMUR = "N"
DIAGNOSES = (NO_MURMUR, "AS", "MR", "MVP", "MS")
OTHER_MURMUR = "other"
NO_HEART_SOUND = "noise"
CLASSES = (*DIAGNOSES, OTHER_MURMUR, NO_HEART_SOUND)

S1, SYSTOLE, S2, DIASTOLE = STATES = range(4)
