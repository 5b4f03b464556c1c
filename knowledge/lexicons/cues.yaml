# What changes the meaning of a mention in an English report. The longest match wins, so "cannot be excluded" is no denial.
# A cue `before` reaches forwards to the next stop; a cue `after` reaches back to the last stop.
denies:
  before: ["no", not, without, never, neither, nor, denies, denied, deny, denying, negative for, neg for, free of, absence of,
    lack of, w/o, rules out, ruled out for, excludes, resolution of, fails to reveal, failed to reveal, fails to show,
    failed to show, failed to demonstrate, doesn't, didn't, don't, hasn't, isn't, wasn't, unremarkable for, rather than]
  after: [absent, none, negative, excluded, ruled out, resolved, not seen, not present, not detected, not noted, not found,
    not identified, not demonstrated, not observed, not visualized, not visualised, not appreciated, not evident, not heard,
    not visible, no longer seen, no longer present, is denied, are denied, was denied, were denied, "-free", ": no", "- no",
    "? no", ": nil"]
hedges:
  before: [possible, possibly, probable, probably, suspected, suspect, suspicion of, suspicious for, suggestive of, suggests,
    suggesting, questionable, question of, query, equivocal, borderline, may, might, could, concern for, concerning for,
    cannot exclude, can not exclude, can't exclude, could not exclude, cannot rule out, can not rule out, can't rule out,
    could not rule out, unable to exclude, unable to rule out, does not exclude, does not rule out, rule out, r/o, to exclude,
    evaluate for, evaluation for, assess for, screening for, risk of, family history of, unable to assess, cannot assess,
    status post, s/p, repaired, closure of, repair of, mother, father, brother, sister, sibling]
  after: [cannot be excluded, can not be excluded, can't be excluded, could not be excluded, not excluded, not be excluded,
    not entirely excluded, cannot be entirely excluded, cannot be completely excluded, cannot be ruled out, not ruled out,
    not be ruled out, can't be ruled out, to be excluded, to be ruled out, is possible, is suspected, is likely, unlikely,
    is questionable, uncertain, indeterminate, may be present, not assessed, cannot be assessed, could not be assessed,
    not be estimated, not evaluated, not well seen, not well visualized, closure, repair, was repaired, was closed, has closed, closed, "?"]
# These end a cue's reach.
stops: [but, however, although, though, except, apart from, aside from, other than, whereas, while, yet, which, who, because,
  due to, secondary to, cause of, cause for, source of, etiology of, reason for, positive for, complains of, complained of,
  presents with, presented with, reports, admits, there is, there are, there was, there were, and has, and had, still,
  consistent with a known, ";"]
# After a comma, "and" or "with", one of these opens a new statement: "No shunt, mild regurgitation".
grades: [trace, trivial, minimal, mild, mildly, moderate, moderately, severe, severely, marked, small, large, tiny]
# These only look like cues or abbreviations.
ignored: [no change, no significant change, no interval change, no increase, no more than, not more than, not only,
  not changed, not significantly changed, without change, without difficulty, gram negative, such as, as well, as described,
  as compared, as above, as below, as before, as noted, as follows, as a, as an, as the, as in, as per, as seen, as expected,
  same as, MR imaging, cardiac MR]
