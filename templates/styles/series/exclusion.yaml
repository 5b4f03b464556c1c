description:
  en: What the model does not find.
  de: Was das Modell nicht erkennt.
steps:
  - {say: finding, pick: standing, about: accepted, always: true}
  - {say: not_found, pick: standing, about: rivals}
