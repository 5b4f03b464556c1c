conjunctions: {and: " and ", or: " or ", and_clause: ", and ", and_nested: ", and "}
negations: ["no ", "the absence of ", "the lack of "]
negator: not
verb_last: []
plural_verbs: {}
decimal_mark: "."
numerals: ["no", one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve]
percents:
  exact: "{n}%"
  under: "under {n}%"
  over: "over {n}%"
  just_under: "just under {p}"
  just_over: "just over {p}"
  range: "{low}-{high}%"
  reaching: "{p}, but possibly up to {high}"
  open_range: "{low} to {high}"
estimates:
  expert: {point: "{p}", range: "{p}, range {range}", narrow: "{p} across its range"}
  patient:
    point: "estimated at {p}"
    range: "estimated at {p}, with a plausible range of {range}"
    narrow: "estimated at {p}"
  short_patient: {point: "{p}", range: "{p}, perhaps {range}", narrow: "{p}"}
horizons: {hour: "{n}-hour", day: "{n}-day", week: "{n}-week", month: "{n}-month", year: "{n}-year"}
ask: "find out about {name}"
more: "{n} more"
patient_caution: this does not rule out a serious cause
adapted: "adapted from {source}"
disputed: "{clause} (by one report, which another disputes)"
findings:
  present: {label: present, noun: "{name}", clause: "{name} is present", if: "{name} were present"}
  absent: {label: absent, noun: "the absence of {name}", clause: "{name} is absent", if: "{name} were absent"}
  unmeasured:  # a missing number that the model reads
    {label: not measured, noun: "the lack of a measurement of {name}", clause: "no measurement of {name} is available", if: "no measurement of {name} were available"}
  unrecorded:  # a missing state that the model reads
    {label: not recorded, noun: "the lack of information on {name}", clause: "nothing is recorded about {name}", if: "nothing were recorded about {name}"}
  other: {noun: "{name} ({value})", clause: "{name} is {value}", if: "{name} were {value}"}
region:  # a stretch of a signal as a reason, in a pack without a `family` of templates
  noun: "the signal {value}"
  clause: "the model responds to the signal {value}"
  if: "the signal {value} were different"
region_spans: {time: "from {start} to {end} s", channel: "in {channel} from {start} to {end} s"}
names:  # how a finding without phrases is worded, under this file's language code
  en:
    quoted: "“{name}”"
    # a question, a clause or a long heading
    quoted_pattern: '[?:,;]|^(is|are|was|were|has|have|had|does|do|did|can|ever|any|no|not|on|with|without)\b|(\S+\s+){4}'
    plural_pattern: '^(?!.*\b(of|in|on|at|for|with|to|from|per)\b)(.*\s)?(?!(ascites|diabetes|herpes|measles|mumps|shingles|scabies|rabies|caries|rickets)$)(?=[a-z]*[aeiou])(?-i:[A-Za-z][a-z]{3,}[b-hj-np-rtv-z]s)$'
    coded_pattern: '\b(sex|gender|geschlecht|race|ethnicity|group|gruppe|arm|type|typ|class|klasse|category|kategorie|code|status|site|side|seite|centre|center|zentrum|column|spalte)\b|^[a-z]?\d+$'
    findings:
      present_plural: {noun: "{name}", plural: true, clause: "{name} are present", if: "{name} were present"}
      absent_plural: {noun: "the absence of {name}", clause: "{name} are absent", if: "{name} were absent"}
      coded: {noun: "{name} (coded {value})", clause: "{name} is coded {value}", if: "{name} were coded {value}"}
      other_plural: {noun: "{name} ({value})", plural: true, clause: "{name} are {value}", if: "{name} were {value}"}
mentions:  # how a template might state a finding in its own words; `templates check` looks for these
  present: ["{name} present", "{name}: present", "with {name}", "has {name}", "shows {name}", "there is {name}"]
  absent: ["{name} absent", "{name}: absent", "without {name}", "no {name}", "absence of {name}", "lack of {name}"]
claims:  # and for these
  certain: '(?<![\d.,])(0|100) ?%'
  excluded: '(?<!not be )(?<!not )\b(ruled out|excluded)\b'
  because: '\b(because|since)\b.*\bmost likely|most likely.*\b(because|since)\b'
statements:
  beaten: "the other diagnoses trail too far to meet the proof standard"
  observed: "{clause}"
  caller: clinician
  authored: "objection by: {author}"
  reported: "reported by: {source}"
  measured: "measured in the recording"
  doubted: "the finding on {name} is in doubt"
  favours: "the evidence favours {object}"
  opposes: "there is evidence against {object}"
  excludes: "{subject} is unlikely"
  informs: "this bears on {object}"
  doubt: "no safe verdict can be given"
  not_rejected: "{subject} cannot be ruled out"
  model: "the model is a credible source for this case"
  estimate: "the model backs {object} ({percent})"
  estimate_against: "the model speaks against {object} ({percent})"
  withheld_estimate: "the model's estimate can establish {object}"
  withheld_estimate_against: "the model's estimate can dismiss {object}"
  emergency: "the emergency comes before any reassuring answer"
  other_cause: "the cause may be none of these"
  diagnosis: "{subject} is the best-supported diagnosis"
  no_diagnosis: "{subject} is not supported"
  estimate_above: "the model ({percent}) backs a risk of {object} of {threshold} or more"
  estimate_below: "the model ({percent}) backs a risk of {object} below {threshold}"
  risk_above: "the risk of {object} reaches the threshold"
  risk_below: "the risk of {object} is below the threshold"
  opinion: "the rules speak for {object}"
  counter_opinion: "the rules speak against {object}"
  rules_for: "a second opinion favours {object}"
  rules_against: "a second opinion speaks against {object}"
rules:
  exception: "an exception applies"
  exclusivity: "the diagnoses exclude each other"
  own_diagnosis: "Own diagnosis: {text}"
  negation: "Not so: {text}"
  undercut: "The rule “{text}” does not apply here."
  score_range: "{low} to {high}"
warrants:
  summary: "the estimate and the reasons together decide on {name}"
  elimination: "every rival of {name} is unlikely"
  expert_opinion: "the model was built for cases like this"
headings:
  differential: Differential
  diagnosis: Diagnosis
  probability: Probability
  measurements: Measurements
  findings: Findings
  arguments: Arguments
  card: About the model
  stimulus: "Study stimulus: alerts or doubt may be left out. Not for patient care."
