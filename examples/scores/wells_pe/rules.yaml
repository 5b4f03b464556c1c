format: 1
scores:
  wells:
    - {if: thrombosis_signs, points: 3}
    - {if: no_likelier_diagnosis, points: 3}
    - {if: heart_rate > 100, points: 1.5}
    - {if: immobilization or recent_surgery, points: 1.5}
    - {if: previous_thrombosis or previous_embolism, points: 1.5}
    - {if: haemoptysis, points: 1}
    - {if: malignancy, points: 1}
rules:
  - id: low_score
    if: wells <= 4
    then: unlikely
    source: Wells 2000
    says: &total {en: "the Wells score is {wells}", de: "der Wells-Score beträgt {wells}"}
  - {id: high_score, if: wells > 4, then: likely, source: Wells 2000, says: *total}
