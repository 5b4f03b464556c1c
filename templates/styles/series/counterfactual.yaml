description:
  en: The change to the signal that would turn the model.
  de: Die Änderung des Signals, die das Modell umstimmen würde.
steps:
  - {say: finding, pick: standing, about: accepted, always: true}
  - {say: signs, kind: attribution, about: accepted, limit: 1, audiences: [patient]}
  - {say: not_found, pick: standing, about: rivals, when: [rejected]}
  - {say: change, kind: [counterfactual, no_counterfactual], about: all, each: true, despite: [plausibility]}
  - {say: guides, kind: counterfactual, about: all, despite: [plausibility]}
