conjunctions: {and: " und ", or: " oder ", and_clause: ", und ", and_nested: " und "}
negations: ["kein ", "keine ", "keinen ", "das Fehlen ", "fehlende"]
negator: nicht
verb_last: [because, unreal]
plural_verbs: {vorliegt: vorliegen, vorläge: vorlägen, vorliegen: vorliegen, vorlägen: vorlägen}
capitalizes_nouns: true
decimal_mark: ","
numerals: [keine, ein, zwei, drei, vier, fünf, sechs, sieben, acht, neun, zehn, elf, zwölf]
percents:
  exact: "{n} %"
  under: "unter {n} %"
  over: "über {n} %"
  range: "{low}-{high} %"
  just_under: "knapp unter {p}"
  just_over: "knapp über {p}"
  reaching: "{p}, möglich sind aber bis zu {high}"
  open_range: "{low} bis {high}"
estimates:
  expert: {point: "{p}", range: "{p}, Spanne {range}", narrow: "{p} in der gesamten Spanne"}
  patient:
    point: "geschätzt {p}"
    range: "geschätzt {p}, plausibler Bereich {range}"
    narrow: "geschätzt {p}"
  short_patient: {point: "{p}", range: "{p}, Spanne {range}", narrow: "{p}"}
horizons: {hour: "{n}-Stunden", day: "{n}-Tage", week: "{n}-Wochen", month: "{n}-Monats", year: "{n}-Jahres"}
ask: "{name} erheben"
more: "{n} weitere"
patient_caution: eine ernste Ursache ist damit nicht ausgeschlossen
adapted: "in Anlehnung an {source}"
disputed: "{clause} (laut einer Angabe, der eine andere widerspricht)"
findings:
  present:
    label: vorhanden
    noun: "{name}"
    clause: "{name} liegt vor"
    because: "{name} vorliegt"
    if: "{name} vorläge"
  absent:
    label: nicht vorhanden
    noun: "das Fehlen von {name}"
    clause: "{name} liegt nicht vor"
    because: "{name} nicht vorliegt"
    if: "{name} nicht vorläge"
  unmeasured:
    label: nicht gemessen
    noun: "der fehlende Messwert für {name}"
    clause: "für {name} fehlt ein Messwert"
    because: "für {name} ein Messwert fehlt"
    if: "für {name} ein Messwert fehlte"
  unrecorded:
    label: nicht erhoben
    noun: "die fehlende Angabe zu {name}"
    clause: "zu {name} fehlt eine Angabe"
    because: "zu {name} eine Angabe fehlt"
    if: "zu {name} eine Angabe fehlte"
  other:
    noun: "{name} ({value})"
    clause: "{name} ist {value}"
    because: "{name} {value} ist"
    if: "{name} {value} wäre"
region:
  noun: "das Signal {value}"
  clause: "das Modell reagiert auf das Signal {value}"
  because: "das Modell auf das Signal {value} reagiert"
  if: "das Signal {value} anders wäre"
region_spans: {time: "von {start} bis {end} s", channel: "in {channel} von {start} bis {end} s"}
names:
  de:
    quoted: "„{name}“"
    # Anything but one capitalized word would need inflection, and a word in -en may be singular or plural.
    quoted_pattern: '[?:,;\s]|^(?-i:[^A-ZÄÖÜ])|en$'
    coded_pattern: '\b(sex|gender|geschlecht|race|ethnicity|group|gruppe|arm|type|typ|class|klasse|category|kategorie|code|status|site|side|seite|centre|center|zentrum|column|spalte)\b|^[a-z]?\d+$'
    findings:
      coded:
        noun: "{name} (Code {value})"
        clause: "{name} ist mit {value} codiert"
        because: "{name} mit {value} codiert ist"
        if: "{name} mit {value} codiert wäre"
mentions:
  present: ["{name} vorhanden", "{name} ist vorhanden", "{name}: vorhanden", "mit {name}", "zeigt {name}"]
  absent: ["{name} fehlt", "{name}: nicht vorhanden", "ohne {name}", "kein {name}", "keine {name}"]
claims:
  excluded: '^(?!.*\bnicht (auszuschließen|ausschließen|ausgeschlossen)).*\b(auszuschließen|ausschließen|ausgeschlossen)\b'
  because: '\b(weil|da)\b.*\bam wahrscheinlichsten|am wahrscheinlichsten.*\b(weil|da)\b'
statements:
  beaten: "die übrigen Diagnosen liegen für das Beweismaß zu weit zurück"
  observed: "{clause}"
  caller: ärztliche Angabe
  authored: "Einwand von: {author}"
  reported: "Quelle: {source}"
  measured: "in der Aufzeichnung gemessen"
  doubted: "die Angabe „{name}“ wird angezweifelt"
  favours: "die Befunde sprechen für {object}"
  opposes: "es gibt Hinweise gegen {object}"
  excludes: "{subject} ist unwahrscheinlich"
  informs: "dies betrifft {object}"
  doubt: "ein sicheres Urteil ist nicht möglich"
  not_rejected: "{subject} lässt sich nicht ausschließen"
  model: "das Modell ist für diesen Fall eine glaubwürdige Quelle"
  estimate: "das Modell stützt {object} ({percent})"
  estimate_against: "das Modell spricht gegen {object} ({percent})"
  withheld_estimate: "die Schätzung des Modells kann {object} belegen"
  withheld_estimate_against: "die Schätzung des Modells kann {object} entkräften"
  emergency: "der Notfall geht jeder Entwarnung vor"
  other_cause: "die Ursache ist möglicherweise keine von diesen"
  diagnosis: "{subject} ist die am besten gestützte Diagnose"
  no_diagnosis: "{subject} wird nicht gestützt"
  estimate_above: "das Modell ({percent}) stützt ein Risiko für {object} von mindestens {threshold}"
  estimate_below: "das Modell ({percent}) stützt ein Risiko für {object} unter {threshold}"
  risk_above: "das Risiko für {object} erreicht die Schwelle"
  risk_below: "das Risiko für {object} liegt unter der Schwelle"
  opinion: "die Regeln sprechen für {object}"
  counter_opinion: "die Regeln sprechen gegen {object}"
  rules_for: "eine Zweitmeinung spricht für {object}"
  rules_against: "eine Zweitmeinung spricht gegen {object}"
rules:
  exception: "eine Ausnahme greift"
  exclusivity: "die Diagnosen schließen einander aus"
  own_diagnosis: "Eigene Diagnose: {text}"
  negation: "Trifft nicht zu: {text}"
  undercut: "Die Regel „{text}“ greift hier nicht."
  score_range: "{low} bis {high}"
warrants:
  summary: "{name}: Schätzung und Gründe entscheiden zusammen"
  elimination: "alle Alternativen sind unwahrscheinlich"
  expert_opinion: "das Modell wurde für solche Fälle entwickelt"
headings:
  differential: Differenzialdiagnose
  diagnosis: Diagnose
  probability: Wahrscheinlichkeit
  measurements: Messwerte
  findings: Befunde
  arguments: Argumente
  card: Über das Modell
  stimulus: "Studienmaterial: Warnungen oder Unsicherheit können fehlen. Nicht für die Versorgung."
