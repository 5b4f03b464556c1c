statements:
  beaten: "the other bands are out of reach"
  favours: "the findings make up the value"
  informs: "this bears on the value"
  estimate: "the result is: {subject}"
  diagnosis: "the verdict is: {subject}"
warrants:
  summary: "the result decides on “{name}”"
