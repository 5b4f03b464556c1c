format: 1
scores:
  cha2ds2_vasc:
    - &heart_failure {if: heart_failure, points: 1}
    - &hypertension {if: hypertension, points: 1}
    - &age_from_75 {if: age >= 75, points: 2}
    - &diabetes {if: diabetes, points: 1}
    - &embolism {if: stroke or transient_ischaemic_attack or thromboembolism, points: 2}
    - &vascular_disease {if: vascular_disease, points: 1}
    - &age_from_65 {if: age >= 65 and age < 75, points: 1}
    - {if: sex = female, points: 1}
  # Each band starts one point higher for women, so the points for everything but sex decide.
  points_without_sex: [*heart_failure, *hypertension, *age_from_75, *diabetes, *embolism, *vascular_disease, *age_from_65]
rules:
  - id: low_score
    if: points_without_sex = 0
    then: low
    source: ESC 2020
    says: &total {en: "CHA₂DS₂-VASc is {cha2ds2_vasc}", de: "der CHA₂DS₂-VASc-Score beträgt {cha2ds2_vasc}"}
  - {id: intermediate_score, if: points_without_sex = 1, then: intermediate, source: ESC 2020, says: *total}
  - {id: high_score, if: points_without_sex >= 2, then: high, source: ESC 2020, says: *total}
