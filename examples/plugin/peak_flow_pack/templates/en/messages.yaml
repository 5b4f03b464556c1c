diary:
  day: Day
  flow: Percent of personal best
  morning: Morning
  evening: Evening
  favouring: Favours the likeliest hypothesis
