"""Heart sound data sets, simulation and augmentation, shared by the audio model families."""
