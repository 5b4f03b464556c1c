description:
  en: The adaptive style without a word limit.
  de: Der adaptive Stil ohne Längenbegrenzung.
steps:
  - use: adaptive
