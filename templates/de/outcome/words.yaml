statements:
  beaten: "die übrigen Bereiche sind nicht erreichbar"
  favours: "aus den Befunden ergibt sich der Wert"
  informs: "dies betrifft den Wert"
  estimate: "das Ergebnis lautet: {subject}"
  diagnosis: "das Urteil lautet: {subject}"
warrants:
  summary: "das Ergebnis entscheidet über „{name}“"
