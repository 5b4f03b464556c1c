title: Cough
caveat: This pack is invented.
hypotheses:
  cold: {name: common cold, subject: a common cold}
findings:
  crackles:
    states:
      present: {noun: crackles, plural: true, clause: crackles are heard, if: crackles were heard}
