description:
  en: What the model does not find.
  de: Was das Modell nicht erkennt.
steps:
  - {say: found, pick: standing, about: accepted, always: true}
  - {say: not_found, pick: standing, about: rivals}
  - {say: sites, kind: background, about: all}
