experience: Wie viel Erfahrung haben Sie mit der Diagnose epileptischer Anfälle?
subtypes:
  focal: "Epileptisch: fokal"
  multifocal: "Epileptisch: multifokal"
  generalized: "Epileptisch: generalisiert"
  focal_to_bilateral: "Epileptisch: fokal zu bilateral tonisch-klonisch"
  other_epileptic: "Epileptisch: sonstige"
  cardiogenic: "Synkope: kardiogen"
  vasovagal: "Synkope: vasovagal"
  unclear: Unklar
