description:
  en: The reading, the nearest reference for each finding, and where this ECG differs from it.
  de: Der Befund, die ähnlichste Referenz dazu und worin dieses EKG von ihr abweicht.
steps:
  - use: reading
  - {say: resemblance, kind: similar_case, about: focus, each: true, despite: [closer], audiences: [expert, trainee]}
