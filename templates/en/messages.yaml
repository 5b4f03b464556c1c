# The short strings outside an explanation's sentences. Keep each {placeholder} in a translation.
language_name: English
percent: "{n}%"
map:
  title: Argument map
  in: stands
  out: defeated
  undecided: undecided
  support: supports
  attack: attacks
  rebut: Rebutted by
  undercut: Undercut by
  undermine: Undermined by
  premise: Rests on
ecg:
  recorded: As recorded
  with: "Changed so that the model finds: {name}"
  without: "Changed so that the model no longer finds: {name}"
  heart_rate: "Rate {value}/min"
  pr_ms: "PR {value} ms"
  qrs_ms: "QRS {value} ms"
  qt_ms: "QT {value} ms"
  qtc_ms: "QTc {value} ms (Fridericia)"
  qrs_axis: "Axis {value}°"
  marked_beat: The marked beat, enlarged
auscultation:
  accepted: "The sounds suggest: {names}"
  undecided: "Undecided: {names}"
  no_murmur: No murmur detected
  no_verdict: Undecided
  site_AV: Aortic site (AV)
  site_PV: Pulmonary site (PV)
  site_Erb: Erb's point
  site_TV: Tricuspid site (TV)
  site_MV: Mitral site (MV)
  site_unknown: Unknown site
  silence: left out, silent
  no_heart_sound: left out, no heart sound
  decisive_site: Counts most for a finding
  usable_site: Recorded
  missing_site: No usable recording
  left: left
  right: right
  time_axis: "Time (s). Red: counts most for the finding named. Grey: not used."
tree:
  title: Decision tree
  in: "Marks group {group}"
  out: Unclear
calibration:
  title: Calibration, with 95% intervals
  stated: Predicted probability
  observed: Observed frequency
  ideal: perfect calibration
  threshold: threshold
cds:
  dated: "findings of {date}"
  undated: findings undated
  alerted: the model's reasoning, which does not lift the warning
  unnamed: the model accepts no diagnosis
  missing: "These parts of the record were not sent: {keys}."
  already_addressed: Already addressed
  findings_wrong: The findings are wrong or out of date
  not_applicable: Does not apply to this patient
  other_diagnosis: I have made another diagnosis
weights:
  axis: "Weight of evidence for {name} (log odds)"
  contribution_axis: "Contribution to the value"
  none: "No finding has a weight in this case."
  truncated: "The {count} largest of {total}"
  not_measured: "not measured"
  low: "low value"
  high: "high value"
cohort:
  title: "{name}: cohort report"
  summary: "{explained} of the {total} rows of {table} were explained."
  failed: "Rows that failed and are in none of the figures: {count}"
  unmatched: "Columns that match no finding and were not used: {names}"
  sampling: "Counts, means and metrics cover all explained rows. Select a count to see its cases: all of them, or a sample of {count}."
  sampled_cases: "A sample of {count} rows:"
  all: "All cases"
  other_values: "other values"
  unknown: "unknown"
  sections:
    verdicts: "Verdicts"
    arguments: "Recurring arguments"
    weights: "Weights"
    conflicts: "Where rules and model conflict"
    undecided: "Why cases are undecided"
    performance: "Performance"
    subgroups: "Reasons by {name}"
    cases: "Cases"
    failures: "Failed rows"
  verdict:
    title: "Verdict"
    accepted: "{name}"
    rejected: "Rejected: {name}"
    undecided: "Undecided: {name}"
    none: "Undecided"
  arguments_help: "The most frequent arguments that stand in the cases' graphs. For a number, the range of its values in those cases is given."
  no_arguments: "No argument from a finding or a rule stands in any case."
  kinds:
    sign: "Findings"
    contribution: "Contributions"
    rule: "Rules, as worded for their first case"
    counterfactual: "Findings that counterfactuals change"
  bearing:
    sign_favours: "For: {name}"
    sign_opposes: "Against: {name}"
    contribution_favours: "Raises the value"
    contribution_opposes: "Lowers the value"
    counterfactual_favours: "Part of a change that leads to: {name}"
    counterfactual_opposes: "Part of a change that removes: {name}"
    rule: "Rule {name}"
  argument: "Argument"
  effect: "Effect"
  mean_weight: "Mean weight"
  cases: "Cases"
  weights_help: "Each point is one finding in one case; {count} of {total} cases are drawn. Findings are ordered by their mean absolute weight in all cases. Weights describe the model, and are not causal effects."
  beeswarm_alt: "Beeswarm plot of the weights of the leading findings"
  dependence_alt: "The weight of each leading finding, plotted against its value"
  rule: "Rule"
  rule_verdict: "The rule says"
  model_verdict: "The model says"
  rule_correct: "Rule correct"
  model_correct: "Model correct"
  resolution:
    title: "Prevails"
    undecided: "Neither"
    rules: "The rule"
    model: "The model"
  no_conflicts: "No rule contradicts the model in any case."
  reason: "Reason"
  example: "As worded for the first case"
  undecided_help: "A case can be undecided for several reasons."
  no_undecided: "No case is undecided."
  reasons:
    close_call: "Too close to call"
    rule_conflict: "A rule contradicts the model"
    little_evidence: "Too little evidence"
    no_findings: "No finding is known"
    no_safe_prediction: "No safe prediction"
    no_conclusion: "The rules reach no conclusion"
    out_of_range: "A value is out of range"
    unusual_case: "An unusual case"
  performance_help: "Compared with: {names}. The metrics rate the model's own decision, even where the verdict is undecided. Rows without a label are left out. Figures for small groups are imprecise."
  at_threshold: "{name}, at the threshold of {threshold}"
  group: "Group"
  labelled: "Cases"
  observed_rate: "Observed rate"
  mean_probability: "Mean prediction"
  sensitivity: "Sensitivity"
  specificity: "Specificity"
  ppv: "PPV"
  npv: "NPV"
  auroc: "AUROC"
  brier: "Brier score"
  net_benefit: "Net benefit"
  false_negatives: "False negatives"
  false_positives: "False positives"
  correct: "Correct"
  incorrect: "Incorrect"
  cases_help: "The cases to which the counts above lead: {count} of {total}."
  row: "Row {row} (line {line})"
  truth: "Actual"
  failures_help: "Listed: {count} of {total}."
embeddings:
  epoch: "{layer}, epoch {epoch}"
  trustworthiness: "trustworthiness {value}"
  probability: "probability of {name}"
  true_positive: "true positive"
  false_positive: "false positive"
  true_negative: "true negative"
  false_negative: "false negative"
  unchecked_positive: "unchecked positive"
  unchecked_negative: "unchecked negative"
# `names` and `card` are written into new packs by wrap, import, learn and train, in the built-in languages only.
durations: {hours: "{n} hours", days: "{n} days", weeks: "{n} weeks", months: "{n} months", years: "{n} years"}
names:
  event: the event
  no_event: "freedom from {event}"
  class: "class {code}"
  column: "column {code}"
  absence: "absence of {disease}"
  absence_subject: "the absence of {disease}"
  graded: "{grade} {disease}"
  range_below: "under {high}"
  range_closed: "{low} to {high}"
  range_half_open: "{low} to under {high}"
  range_from: "{low} or more"
card:
  thousands_separator: ","
  no_intervals: "The imported tables have no sample sizes, so its probabilities come without an interval."
  learned: "Learned from {row_count} rows and cross-validated on them. Elsewhere it may do worse."
  updated: "Pack '{pack}', updated with {row_count} local rows and cross-validated on them. What the other limits say of its data held before the update."
  trained: "Trained and cross-validated on {row_count} rows of one table. It may do worse elsewhere."
  multilabel_accuracy: "In testing, the model got every label right in {correct_count} of {case_count} records."
  murmur_accuracy: "In tests, the top answer was right for {clip_percent}% of teaching clips from {source_count} unseen sources, and for {patient_percent}% of {patient_count} patients at the bedside."
authoring:
  starter: |
    {# `argxai templates reference` lists the variables and filters. #}
    The findings point to {{ hypothesis.object }}{{ hypothesis.estimate | aside }}
    {%- if findings %}, because {{ findings | clauses("because") }}{% endif %}.
# The upload form: `file_help` by the pack's `input`, and `metadata_fields` by the field's name.
file_help:
  audio: WAV, FLAC, AIFF, MP3 or OGG.
  ecg: MUSE, Philips or aECG XML, DICOM, EDF, CSV or npy, or a WFDB header with its signal file.
metadata_fields:
  rate: Sampling rate in Hz, if the file lacks it
  unit: Unit, if the file lacks it
# The HTML fragment, the compact map and the web component.
panel:
  emergency: Emergency
  urgent: Urgent
  warning: Warning
  info: Note
  accepted: Best supported
  rejected: None is supported
  undecided: Undecided
  because: "Because:"
  but: "But:"
  subtype: "Kind:"
  candidate: "Candidate:"
  more: "More ({count})"
  busy: Working…
  updated: The explanation is up to date.
  load_failed: There is no explanation for this case.
  move_failed: That did not work, and nothing was changed.
  unreachable: The service cannot be reached.
  retry: Try again
  close: Close
  undo: Undo the last step
  why: Why?
  why_not: Why not?
  doubt: Doubt
  doubt_source: "Doubt the report by {source}"
  challenge: Challenge
  critical_questions: Raise a critical question
  counter: Object, or give your own diagnosis
  counter_text: Your objection
  diagnosis: Your own diagnosis
  author: Your name
  counter_required: Enter an objection or a diagnosis.
  submit: Submit
  challenges: Your challenges
  remove_challenge: Take back
  challenges_removed: "Challenges that no longer apply, and were removed: {count}"
  what_if: What if …
  hypothetical: Hypothetical. The case is unchanged.
  finding: Finding
  value: Value
  choose: Choose…
  next_question: Next question
  red_flag: Red-flag screen
  screening_help: Select one that applies.
  none_of_them: None of them
  not_known: Not known
  no_further_question: No further question is likely to change the picture.
  only_skipped_questions: The answers to the remaining questions are not known.
  ask_again: Ask them again
workbench:
  pack: Task
  language: Language
  audience: Audience
  style: Style
  expert: Expert
  trainee: Trainee
  patient: Patient
  case: Case
  templates: Templates
  card: Model card
  embeddings: Embeddings
  findings: Findings
  example: Example
  choose: Choose…
  new_case: New case
  own_measurements: Replace a measurement with your own
  search_findings: Find a finding
  present: Present
  absent: Absent
  unknown: Unknown
  skip_to_result: Skip to the result
  blind_mode: Hide the model's answer until I give mine
  user_diagnosis_prompt: Your own diagnosis first
  unsure: I cannot tell
  user_diagnosis: Your diagnosis
  differential: Differential
  outcome_bands: Result
  accepted: Accepted
  rejected: Rejected
  undecided: Undecided
  in: Stands
  out: Defeated
  range: range
  why: Why?
  why_not: Why not?
  above_threshold: reaches the threshold
  below_threshold: below the threshold
  close: Close
  explanation: Explanation
  sentence_help: Point at a sentence to light its arguments; select it to question them.
  arguments: Arguments behind this
  answered: Answered
  raised: Raised
  open: Open
  raise_question: Raise
  objection_label: Your own objection
  submit_objection: Object
  challenges: Your challenges
  remove_challenge: Take back
  challenge_removed: "This challenge no longer applies, and was set aside:"
  next_question: Next best question
  red_flag: Red-flag screen
  no_further_question: No further question is likely to change the picture.
  none_of_them: None of them
  screening_help: Select each one that applies.
  enter_value: Enter it
  argument_map: Argument map
  expand_map: Whole map
  figure: Figure
  print_report: Printable report
  save_report: Save report
  recording: Recording
  files: Files
  playback_rate: Speed
  upload_prompt: Choose a recording, or try an example.
  loading: Working…
  template_source: Template
  preview: Preview
  template_variables_help: "Variables: top, reasons, against, exclusions, counterfactuals, prototype, situation. Filters: listed, clauses, verb, aside, percent, capital."
  download_template: Download template
  download_style: Download its style
  template_install_help: "Save them as {lang}/mine.j2 and styles/mine.yaml in a folder, and pass it as --templates."
  preview_help: Grey text is added by argxai, whatever the template says.
  entered_case: The case that you entered
  intended_use: Intended use
  limits: Limits
  card_metrics: Measured
  card_no_metrics: Its reliability has not been measured on patients.
  credit: Sources
  thresholds: Thresholds
  views: Layers and epochs
  layer: layer
  epoch: epoch
  projection_quality: How faithful is this plot?
  trustworthiness: Trustworthiness
  neighbours_kept: Nearest neighbours kept
  umap: UMAP keeps neighbours together. The sizes of clusters and the gaps between them mean little.
  pca: PCA shows the two directions of most variance. Rows that look close may differ in the others.
  view_similarity: Likeness to other views
  view_similarity_help: Linear CKA, from 0 to 1. A layer much like the one before it may be redundant.
  plot: Plot of the rows
  plot_help: "Draw around two groups, or click a point. Scroll to zoom, and drag with Shift to move. In the plot, + − and the arrow keys do so too; A or B takes all rows in view, and Enter the middle one."
  training_rows_notice: The network learned from these rows, so it errs less here than on new ones.
  lasso: Lasso
  move: Move
  zoom_in: Zoom in
  zoom_out: Zoom out
  reset_zoom: Fit
  filters: Rows to show
  true_positive: True positive
  false_positive: False positive
  true_negative: True negative
  false_negative: False negative
  unchecked_positive: Positive, truth unknown
  unchecked_negative: Negative, truth unknown
  no_safe_prediction: No safe prediction
  only_unsafe: Only with no safe prediction
  positive: Positive
  probability: Its probability
  groups: Two groups
  group: Group
  rest: All other rows
  group_from_lasso: From the plot
  group_from_ids: By id
  row_ids_placeholder: or row ids, with commas between
  row: Row
  rows: rows
  row_id: One row's id
  explain_row: Explain it
  true_diagnosis: True diagnosis
  pack_not_served: "For this row's explanation, serve the pack “{pack}” that these embeddings came from."
  features: Features
  depth: Depth
  difference: How they differ
  separable: Beyond chance
  inseparable: No better than chance
  inseparable_notice: This tree does no better than chance on rows that it has not seen. Do not read its splits as findings.
  tree: Decision tree
  save_tree: Save the tree
  save_rules: Save its paths as rules
  api_key: API key
  continue: Continue
  service_unreachable: The service cannot be reached.
  api_docs: "API"
  quotation: "“{text}”"
  boolean_true: "Yes"
  boolean_false: "No"
  threshold_standard: "Standard"
  threshold_lead: "Lead"
  threshold_reasonable_doubt: "Reasonable doubt"
  threshold_ruled_out: "Ruled out"
  threshold_min_weight: "Min weight"
  threshold_min_evidence: "Min evidence"
  threshold_unusual: "Unusual"
  threshold_min_information: "Min information"
  starter_template: |
    {% if situation == "accepted" and reasons %}
      Because {{ reasons[:2] | clauses("because") }},
      think of {{ top }}{{ top.estimate | aside }}.
    {% endif %}
    {% if against %}
      Mind {{ against[0] }}.
    {% endif %}
