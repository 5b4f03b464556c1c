description:
  en: The reading, and what is not found.
  de: Der Befund und was nicht erkannt wird.
steps:
  - use: reading
  - {say: not_found, pick: standing, about: rivals}
