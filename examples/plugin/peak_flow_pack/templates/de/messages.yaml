diary:
  day: Tag
  flow: Prozent des Bestwerts
  morning: Morgens
  evening: Abends
  favouring: Spricht für die wahrscheinlichste Hypothese
