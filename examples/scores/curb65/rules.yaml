format: 1
scores:
  curb65:
    - {if: confusion, points: 1}
    - {if: urea > 7, points: 1}
    - {if: respiratory_rate >= 30, points: 1}
    - {if: systolic_pressure < 90 or diastolic_pressure <= 60, points: 1}
    - {if: age >= 65, points: 1}
rules:
  - id: low_score
    if: curb65 <= 1
    then: low
    source: Lim 2003
    says: &total {en: "CURB-65 is {curb65}", de: "der CURB-65-Score beträgt {curb65}"}
  - {id: moderate_score, if: curb65 = 2, then: moderate, source: Lim 2003, says: *total}
  - {id: high_score, if: curb65 >= 3, then: high, source: Lim 2003, says: *total}
