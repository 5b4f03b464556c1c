title: Peak-Flow-Tagebuch
caveat: Dieses Modell ist ein erfundenes Beispiel und nicht für den klinischen Einsatz bestimmt.
hypotheses:
  controlled: {name: kontrolliertes Asthma}
  uncontrolled: {name: unkontrolliertes Asthma}
