description:
  en: The reading, and the changes to the signal that would turn it.
  de: Der Befund und die Änderungen des Signals, die ihn kippen würden.
steps:
  - use: reading
  - {say: change, kind: [counterfactual, no_counterfactual], despite: [plausibility], about: all, each: true}
  - {say: guides, kind: counterfactual, about: all, despite: [plausibility]}
