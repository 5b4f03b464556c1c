"""Edit the rhythm of an ECG: the timing of its beats, single beats, and the atrial activity between them."""
