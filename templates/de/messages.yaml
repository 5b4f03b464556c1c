language_name: Deutsch
percent: "{n}\u00a0%"
map:
  title: Argumentkarte
  in: hat Bestand
  out: widerlegt
  undecided: unentschieden
  support: stützt
  attack: greift an
  rebut: Widerspruch durch
  undercut: Entkräftung durch
  undermine: Angezweifelt durch
  premise: Beruht auf
ecg:
  recorded: Aufzeichnung
  with: "Geändert, ergibt: {name}"
  without: "Geändert, ergibt nicht mehr: {name}"
  heart_rate: "Frequenz {value}/min"
  pr_ms: "PQ {value} ms"
  qrs_ms: "QRS {value} ms"
  qt_ms: "QT {value} ms"
  qtc_ms: "QTc {value} ms (Fridericia)"
  qrs_axis: "Achse {value}°"
  marked_beat: Der markierte Schlag, vergrößert
auscultation:
  accepted: "Dafür sprechen die Aufnahmen: {names}"
  undecided: "Offen: {names}"
  no_murmur: Kein Herzgeräusch erkannt
  no_verdict: Unentschieden
  site_AV: Aortenareal (AV)
  site_PV: Pulmonalareal (PV)
  site_Erb: Erb-Punkt
  site_TV: Trikuspidalareal (TV)
  site_MV: Mitralareal (MV)
  site_unknown: Unbekannte Stelle
  silence: unberücksichtigt, stumm
  no_heart_sound: unberücksichtigt, keine Herztöne
  decisive_site: Zählt für einen Befund am meisten
  usable_site: Aufgenommen
  missing_site: Keine brauchbare Aufnahme
  left: links
  right: rechts
  time_axis: "Zeit (s). Rot: zählt für den genannten Befund am meisten. Grau: nicht verwendet."
tree:
  title: Entscheidungsbaum
  in: "Kennzeichnet Gruppe {group}"
  out: Unklar
calibration:
  title: Kalibrierung, mit 95-%-Intervallen
  stated: Vorhergesagte Wahrscheinlichkeit
  observed: Beobachtete Häufigkeit
  ideal: perfekte Kalibrierung
  threshold: Schwelle
cds:
  dated: "Befunde: Stand {date}"
  undated: Befunde ohne Datum
  alerted: die Begründung des Modells, die die Warnung nicht aufhebt
  unnamed: das Modell stellt keine Diagnose
  missing: "Diese Teile der Akte wurden nicht übermittelt: {keys}."
  already_addressed: Bereits veranlasst
  findings_wrong: Die Befunde sind falsch oder veraltet
  not_applicable: Trifft hier nicht zu
  other_diagnosis: Ich habe eine andere Diagnose gestellt
weights:
  axis: "Evidenzgewicht für {name} (Log-Odds)"
  contribution_axis: "Beitrag zum Wert"
  none: "In diesem Fall hat kein Befund ein Gewicht."
  truncated: "Die {count} größten von {total}"
  not_measured: "nicht erhoben"
  low: "niedriger Wert"
  high: "hoher Wert"
cohort:
  title: "{name}: Kohortenbericht"
  summary: "{explained} der {total} Zeilen von {table} wurden erklärt."
  failed: "Fehlerhafte Zeilen, die in keine Kennzahl eingehen: {count}"
  unmatched: "Spalten, die zu keinem Befund passen und nicht verwendet wurden: {names}"
  sampling: "Anzahlen, Mittelwerte und Kennzahlen umfassen alle erklärten Zeilen. Ein Klick auf eine Anzahl zeigt ihre Fälle: alle oder eine Stichprobe von {count}."
  sampled_cases: "Stichprobe von {count} Zeilen:"
  all: "Alle Fälle"
  other_values: "andere Werte"
  unknown: "unbekannt"
  sections:
    verdicts: "Urteile"
    arguments: "Wiederkehrende Argumente"
    weights: "Gewichte"
    conflicts: "Wo sich Regeln und Modell widersprechen"
    undecided: "Warum Fälle unentschieden bleiben"
    performance: "Güte"
    subgroups: "Gründe nach {name}"
    cases: "Fälle"
    failures: "Fehlerhafte Zeilen"
  verdict:
    title: "Urteil"
    accepted: "{name}"
    rejected: "Verworfen: {name}"
    undecided: "Unentschieden: {name}"
    none: "Unentschieden"
  arguments_help: "Die häufigsten Argumente, die in den Graphen der Fälle Bestand haben. Bei Zahlen ist die Spanne ihrer Werte in diesen Fällen angegeben."
  no_arguments: "In keinem Fall hat ein Argument aus einem Befund oder einer Regel Bestand."
  kinds:
    sign: "Befunde"
    contribution: "Beiträge"
    rule: "Regeln, im Wortlaut ihres ersten Falls"
    counterfactual: "Befunde, die kontrafaktisch geändert werden"
  bearing:
    sign_favours: "Für: {name}"
    sign_opposes: "Gegen: {name}"
    contribution_favours: "Erhöht den Wert"
    contribution_opposes: "Senkt den Wert"
    counterfactual_favours: "Teil einer Änderung hin zu: {name}"
    counterfactual_opposes: "Teil einer Änderung weg von: {name}"
    rule: "Regel {name}"
  argument: "Argument"
  effect: "Wirkung"
  mean_weight: "Mittleres Gewicht"
  cases: "Fälle"
  weights_help: "Jeder Punkt ist ein Befund in einem Fall; gezeichnet sind {count} von {total} Fällen. Die Befunde sind nach ihrem mittleren absoluten Gewicht in allen Fällen geordnet. Gewichte beschreiben das Modell und sind keine kausalen Effekte."
  beeswarm_alt: "Beeswarm-Diagramm der Gewichte der wichtigsten Befunde"
  dependence_alt: "Das Gewicht der wichtigsten Befunde in Abhängigkeit von ihrem Wert"
  rule: "Regel"
  rule_verdict: "Laut Regel"
  model_verdict: "Laut Modell"
  rule_correct: "Regel richtig"
  model_correct: "Modell richtig"
  resolution:
    title: "Vorrang"
    undecided: "Keines"
    rules: "Die Regel"
    model: "Das Modell"
  no_conflicts: "In keinem Fall widerspricht eine Regel dem Modell."
  reason: "Grund"
  example: "Wortlaut im ersten Fall"
  undecided_help: "Ein Fall kann aus mehreren Gründen unentschieden sein."
  no_undecided: "Kein Fall ist unentschieden."
  reasons:
    close_call: "Zu knapp für eine Entscheidung"
    rule_conflict: "Eine Regel widerspricht dem Modell"
    little_evidence: "Zu wenig Evidenz"
    no_findings: "Kein Befund ist bekannt"
    no_safe_prediction: "Keine sichere Vorhersage"
    no_conclusion: "Die Regeln führen zu keinem Schluss"
    out_of_range: "Ein Wert liegt außerhalb des bekannten Bereichs"
    unusual_case: "Ein ungewöhnlicher Fall"
  performance_help: "Verglichen mit: {names}. Die Kennzahlen bewerten die Entscheidung des Modells, auch wo das Urteil unentschieden ist. Zeilen ohne Referenzwert bleiben außen vor. Zahlen für kleine Gruppen sind ungenau."
  at_threshold: "{name}, bei der Schwelle von {threshold}"
  group: "Gruppe"
  labelled: "Fälle"
  observed_rate: "Beobachteter Anteil"
  mean_probability: "Mittlere Vorhersage"
  sensitivity: "Sensitivität"
  specificity: "Spezifität"
  ppv: "PPW"
  npv: "NPW"
  auroc: "AUROC"
  brier: "Brier-Score"
  net_benefit: "Nettonutzen"
  false_negatives: "Falsch negativ"
  false_positives: "Falsch positiv"
  correct: "Richtig"
  incorrect: "Falsch"
  cases_help: "Die Fälle, zu denen die Anzahlen oben führen: {count} von {total}."
  row: "Datenzeile {row} (Dateizeile {line})"
  truth: "Tatsächlich"
  failures_help: "Aufgeführt: {count} von {total}."
embeddings:
  epoch: "{layer}, Epoche {epoch}"
  trustworthiness: "Verlässlichkeit {value}"
  probability: "Wahrscheinlichkeit: {name}"
  true_positive: "richtig positiv"
  false_positive: "falsch positiv"
  true_negative: "richtig negativ"
  false_negative: "falsch negativ"
  unchecked_positive: "positiv, ungeprüft"
  unchecked_negative: "negativ, ungeprüft"
durations: {hours: "{n} Stunden", days: "{n} Tage", weeks: "{n} Wochen", months: "{n} Monate", years: "{n} Jahre"}
names:
  event: das Ereignis
  no_event: "Ereignisfreiheit ({event})"
  class: "Klasse {code}"
  column: "Spalte {code}"
  absence: "Fehlen von {disease}"
  absence_subject: "das Fehlen von {disease}"
  graded: "{disease} {grade}"
  range_below: "unter {high}"
  range_closed: "{low} bis {high}"
  range_half_open: "{low} bis unter {high}"
  range_from: "mindestens {low}"
card:
  thousands_separator: "."
  no_intervals: "Die importierten Tabellen nennen keine Stichprobengrößen; den Wahrscheinlichkeiten fehlt daher eine Spanne."
  learned: "Aus {row_count} Zeilen gelernt und an ihnen kreuzvalidiert. Anderswo kann es schlechter abschneiden."
  updated: "Paket '{pack}', mit {row_count} lokalen Zeilen aktualisiert und an ihnen kreuzvalidiert. Was die übrigen Grenzen über seine Daten sagen, galt vor der Aktualisierung."
  trained: "An {row_count} Zeilen trainiert und kreuzvalidiert. Anderswo kann es schlechter abschneiden."
  multilabel_accuracy: "Im Test lag das Modell bei {correct_count} von {case_count} Aufzeichnungen in allen Befunden richtig."
  murmur_accuracy: "In Tests stimmte die erste Antwort bei {clip_percent} % der Lehraufnahmen aus {source_count} unbekannten Quellen und bei {patient_percent} % von {patient_count} Personen am Krankenbett."
authoring:
  starter: |
    Die Befunde sprechen für {{ hypothesis.object }}{{ hypothesis.estimate | aside }}
    {%- if findings %}, weil {{ findings | clauses("because") }}{% endif %}.
file_help:
  audio: WAV, FLAC, AIFF, MP3 oder OGG.
  ecg: MUSE-, Philips- oder aECG-XML, DICOM, EDF, CSV oder npy, oder ein WFDB-Header mit seiner Signaldatei.
metadata_fields:
  rate: Abtastrate in Hz, falls die Datei sie nicht nennt
  unit: Einheit, falls die Datei sie nicht nennt
panel:
  emergency: Notfall
  urgent: Dringend
  warning: Warnung
  info: Hinweis
  accepted: Am besten belegt
  rejected: Nichts davon ist belegt
  undecided: Unentschieden
  because: "Denn:"
  but: "Aber:"
  subtype: "Form:"
  candidate: "Infrage kommt:"
  more: "Mehr ({count})"
  busy: Wird berechnet …
  updated: Die Erklärung ist aktuell.
  load_failed: Zu diesem Fall liegt keine Erklärung vor.
  move_failed: Das hat nicht geklappt. Es wurde nichts geändert.
  unreachable: Der Dienst ist nicht erreichbar.
  retry: Erneut versuchen
  close: Schließen
  undo: Letzten Schritt zurücknehmen
  why: Warum?
  why_not: Warum nicht?
  doubt: Bezweifeln
  doubt_source: "Angabe von {source} bezweifeln"
  challenge: Hinterfragen
  critical_questions: Kritische Frage stellen
  counter: Einwand oder eigene Diagnose
  counter_text: Ihr Einwand
  diagnosis: Ihre eigene Diagnose
  author: Ihr Name
  counter_required: Geben Sie einen Einwand oder eine Diagnose ein.
  submit: Absenden
  challenges: Ihre Einwände
  remove_challenge: Zurücknehmen
  challenges_removed: "Einwände, die nicht mehr zutreffen und entfernt wurden: {count}"
  what_if: Was wäre, wenn …
  hypothetical: Nur angenommen. Der Fall bleibt unverändert.
  finding: Befund
  value: Wert
  choose: Auswählen …
  next_question: Nächste Frage
  red_flag: Warnzeichen
  screening_help: Wählen Sie aus, was zutrifft.
  none_of_them: Nichts davon
  not_known: Nicht bekannt
  no_further_question: Weitere Fragen dürften das Bild nicht mehr ändern.
  only_skipped_questions: Die Antworten auf die übrigen Fragen sind nicht bekannt.
  ask_again: Erneut fragen
workbench:
  pack: Aufgabe
  language: Sprache
  audience: Zielgruppe
  style: Stil
  expert: Fachperson
  trainee: In Ausbildung
  patient: Patientin, Patient
  case: Fall
  templates: Vorlagen
  card: Modellkarte
  embeddings: Einbettungen
  findings: Befunde
  example: Beispiel
  choose: Auswählen …
  new_case: Neuer Fall
  own_measurements: Messwert durch eigenen ersetzen
  search_findings: Befund suchen
  present: Ja
  absent: Nein
  unknown: Unbekannt
  skip_to_result: Zum Ergebnis springen
  blind_mode: Antwort des Modells erst nach meiner zeigen
  user_diagnosis_prompt: Zuerst Ihre eigene Diagnose
  unsure: Ich kann es nicht sagen
  user_diagnosis: Ihre Diagnose
  differential: Differenzialdiagnose
  outcome_bands: Ergebnis
  accepted: Angenommen
  rejected: Verworfen
  undecided: Offen
  in: Hält
  out: Entkräftet
  range: Spanne
  why: Warum?
  above_threshold: erreicht die Schwelle
  below_threshold: unter der Schwelle
  why_not: Warum nicht?
  close: Schließen
  explanation: Erklärung
  sentence_help: Zeigen Sie auf einen Satz, um seine Argumente zu sehen; wählen Sie ihn, um sie zu hinterfragen.
  arguments: Argumente dahinter
  answered: Beantwortet
  raised: Erhoben
  open: Offen
  raise_question: Einwenden
  objection_label: Eigener Einwand
  submit_objection: Einwenden
  challenges: Ihre Einwände
  remove_challenge: Zurücknehmen
  challenge_removed: "Dieser Einwand trifft nicht mehr zu und wurde entfernt:"
  next_question: Nächste Frage
  red_flag: Warnzeichen
  no_further_question: Weitere Fragen dürften das Bild nicht mehr ändern.
  none_of_them: Nichts davon
  screening_help: Wählen Sie alles aus, was zutrifft.
  enter_value: Eingeben
  argument_map: Argumentkarte
  expand_map: Ganze Karte
  figure: Abbildung
  print_report: Bericht drucken
  save_report: Bericht speichern
  recording: Aufnahme
  files: Dateien
  playback_rate: Tempo
  upload_prompt: Wählen Sie eine Aufnahme oder ein Beispiel.
  loading: Wird berechnet …
  template_source: Vorlage
  preview: Vorschau
  template_variables_help: "Variablen: top, reasons, against, exclusions, counterfactuals, prototype, situation. Filter: listed, clauses, verb, aside, percent, capital."
  download_template: Vorlage laden
  download_style: Zugehörigen Stil laden
  template_install_help: "Als {lang}/mine.j2 und styles/mine.yaml in einem Ordner speichern und diesen als --templates angeben."
  preview_help: Grauen Text ergänzt argxai, unabhängig von der Vorlage.
  entered_case: Ihr eingegebener Fall
  intended_use: Zweckbestimmung
  limits: Grenzen
  card_metrics: Gemessen
  card_no_metrics: Die Zuverlässigkeit wurde nicht an Betroffenen gemessen.
  credit: Quellen
  thresholds: Schwellen
  views: Schichten und Epochen
  layer: Schicht
  epoch: Epoche
  projection_quality: Wie treu ist dieses Bild?
  trustworthiness: Verlässlichkeit
  neighbours_kept: Erhaltene Nachbarn
  umap: UMAP hält Nachbarn zusammen. Größe und Abstand von Clustern bedeuten wenig.
  pca: PCA zeigt die zwei Richtungen mit der größten Varianz. Nahe Zeilen können sich in den übrigen unterscheiden.
  view_similarity: Ähnlichkeit zu anderen Ansichten
  view_similarity_help: Lineare CKA, von 0 bis 1. Eine Schicht, die der vorigen sehr ähnelt, ist womöglich entbehrlich.
  plot: Bild der Zeilen
  plot_help: "Umfahren Sie zwei Gruppen oder klicken Sie einen Punkt an. Das Mausrad zoomt, Ziehen mit Umschalt verschiebt; im Bild tun das auch + − und die Pfeiltasten. A oder B wählt alle sichtbaren Zeilen, die Eingabetaste die mittlere."
  training_rows_notice: Das Netz hat aus diesen Zeilen gelernt und irrt hier seltener als bei neuen.
  lasso: Lasso
  move: Verschieben
  zoom_in: Vergrößern
  zoom_out: Verkleinern
  reset_zoom: Alles
  filters: Angezeigte Zeilen
  true_positive: Richtig positiv
  false_positive: Falsch positiv
  true_negative: Richtig negativ
  false_negative: Falsch negativ
  unchecked_positive: Positiv, ungeprüft
  unchecked_negative: Negativ, ungeprüft
  no_safe_prediction: Keine sichere Vorhersage
  only_unsafe: Nur ohne sichere Vorhersage
  positive: Positiv
  probability: Wahrscheinlichkeit
  groups: Zwei Gruppen
  group: Gruppe
  rest: Alle übrigen Zeilen
  group_from_lasso: Aus dem Bild
  group_from_ids: Nach Kennung
  row_ids_placeholder: oder Kennungen, durch Kommas getrennt
  row: Zeile
  rows: Zeilen
  row_id: Kennung einer Zeile
  explain_row: Erklären
  true_diagnosis: Wahre Diagnose
  pack_not_served: "Für die Erklärung dieser Zeile muss das Paket „{pack}“ bereitstehen, aus dem die Einbettungen stammen."
  features: Merkmale
  depth: Tiefe
  difference: Der Unterschied
  separable: Mehr als Zufall
  inseparable: Nicht besser als Zufall
  inseparable_notice: Dieser Baum ist auf neuen Zeilen nicht besser als der Zufall. Seine Aufteilungen sind keine Erkenntnisse.
  tree: Entscheidungsbaum
  save_tree: Baum speichern
  save_rules: Pfade als Regeln speichern
  api_key: API-Schlüssel
  continue: Weiter
  service_unreachable: Der Dienst ist nicht erreichbar.
  api_docs: "API"
  quotation: "„{text}“"
  boolean_true: "Ja"
  boolean_false: "Nein"
  threshold_standard: "Beweismaß"
  threshold_lead: "Vorsprung"
  threshold_reasonable_doubt: "Begründeter Zweifel"
  threshold_ruled_out: "Ausgeschlossen"
  threshold_min_weight: "Mindestgewicht"
  threshold_min_evidence: "Mindestevidenz"
  threshold_unusual: "Ungewöhnlich"
  threshold_min_information: "Mindestinformation"
  starter_template: |
    {% if situation == "accepted" and reasons %}
      Weil {{ reasons[:2] | clauses("because") }},
      ist an {{ top.object }} zu denken{{ top.estimate | aside }}.
    {% endif %}
    {% if against %}
      Weniger gut {{ against[:1] | verb("passt", "passen") }} {{ against[0] }}.
    {% endif %}
