title: Peak-flow diary
caveat: This model is an invented example, and is not for clinical use.
hypotheses:
  controlled: {name: controlled asthma}
  uncontrolled: {name: uncontrolled asthma}
