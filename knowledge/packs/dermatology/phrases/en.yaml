# Model-written. Findings of one grammatical kind share their states' phrases; {name} and {value} are filled in.
title: Erythemato-squamous skin diseases
caveat: Estimates come from one clinic and are not clinically validated.
patient_caveat: This is a computer's estimate and not a diagnosis. Please talk it over with your doctor.
brief_caveat: Not clinically validated.
brief_advice: See your doctor; go at once if the rash spreads quickly, blisters or comes with fever.
patient_advice: Seek care at once if the rash spreads quickly, blisters or comes with a fever.
close_call: The course over time may decide.
subjects: [the biopsy shows, the biopsy showed, there is, there are, there were, your skin sample shows, your skin shows]
groups: {clinical: Examination, history: History, histology: Biopsy}

hypotheses:
  psoriasis: {name: psoriasis,
      action: "Grade its extent, and ask about joint symptoms."}
  seborrheic_dermatitis: {name: seborrhoeic dermatitis, patient: seborrhoeic eczema,
      action: "Consider a topical antifungal, and review the response."}
  lichen_planus: {name: lichen planus, patient: a rash called lichen planus,
      action: "Examine the mucosae and nails, and review the medication."}
  pityriasis_rosea: {name: pityriasis rosea, patient: a rash called pityriasis rosea,
      action: "Exclude tinea and secondary syphilis; review if it outlasts three months."}
  chronic_dermatitis: {name: chronic dermatitis, patient: long-lasting eczema,
      action: "Look for irritants and allergens; consider patch testing."}
  pityriasis_rubra_pilaris: {name: pityriasis rubra pilaris, patient: a rash called pityriasis rubra pilaris,
      action: "Refer to a dermatologist."}

findings:
  age:
    name: age
    ask: record the age
    number: {noun: "an age of {value}", clause: "the patient is {value} old", patient: "you are {value} old"}
    states:
      under 25: &age {label: under 25, noun: "an age {value}", clause: "the patient is aged {value}",
            if: "the patient were aged {value}", patient: "you are aged {value}"}
      25 to 39: {<<: *age, label: 25 to 39, noun: "an age of {value}"}
      40 to 49: {<<: *age, label: 40 to 49, noun: "an age of {value}"}
      50 or more: {<<: *age, label: 50 or over, noun: "an age of {value}"}
  family_history:
    name: family history
    definition: Any of the six diseases in a relative.
    ask: ask about these skin diseases in the family
    states:
      "0": {label: absent, noun: the lack of a family history, clause: no relative is affected,
            if: no relative were affected, patient: no one in your family has such a skin disease}
      "1": {label: present, noun: the positive family history, clause: a relative is affected,
            if: a relative were affected, patient: someone in your family has such a skin disease}
  erythema:
    name: erythema
    plain_name: redness
    definition: Redness of the skin.
    ask: check for erythema
    states:
      "0": &skin_singular_0 {label: absent, noun: "the absence of {name}", clause: "there is no {name}",
            if: "there were no {name}", patient: your skin is not red}
      "1": &skin_singular_1 {label: mild, noun: "{value} {name}", clause: "there is {value} {name}",
            if: "there were {value} {name}", patient: "your skin shows slight redness"}
      "2": &skin_singular_2 {label: moderate, noun: "{value} {name}", clause: "there is {value} {name}",
            if: "there were {value} {name}", patient: "your skin shows moderate redness"}
      "3": &skin_singular_3 {label: marked, noun: "{value} {name}", clause: "there is {value} {name}",
            if: "there were {value} {name}", patient: "your skin shows strong redness"}
  scaling:
    name: scaling
    plain_name: flaking
    definition: Visible flakes of the horny layer.
    ask: check for scaling
    states:
      "0": {<<: *skin_singular_0, patient: your skin does not flake}
      "1": {<<: *skin_singular_1, patient: "your skin shows slight flaking"}
      "2": {<<: *skin_singular_2, patient: "your skin shows moderate flaking"}
      "3": {<<: *skin_singular_3, patient: "your skin shows heavy flaking"}
  definite_borders:
    name: demarcation of the lesions
    plain_name: the edges of the patches
    definition: How sharply the lesions are set off from healthy skin.
    ask: check how sharply the lesions are demarcated
    states:
      "0": {label: absent, noun: ill-defined lesions, plural: true, clause: the lesions are ill-defined,
            if: the lesions were ill-defined, patient: the patches have no clear edge}
      "1": {label: mild, noun: faintly demarcated lesions, plural: true, clause: the lesions are faintly demarcated,
            if: the lesions were faintly demarcated, patient: the patches have a faint edge}
      "2": {label: moderate, noun: well demarcated lesions, plural: true, clause: the lesions are well demarcated,
            if: the lesions were well demarcated, patient: the patches have a clear edge}
      "3": {label: marked, noun: sharply demarcated lesions, plural: true, clause: the lesions are sharply demarcated,
            if: the lesions were sharply demarcated, patient: the patches have a sharp edge}
  itching:
    name: itching
    definition: Itching, as the patient reports it.
    ask: ask about itching
    states:
      "0": {<<: *skin_singular_0, patient: your skin does not itch}
      "1": {<<: *skin_singular_1, patient: "you have slight itching"}
      "2": {<<: *skin_singular_2, patient: "you have moderate itching"}
      "3": {<<: *skin_singular_3, patient: "you have severe itching"}
  koebner_phenomenon:
    name: Koebner phenomenon
    plain_name: new patches where you scratch
    definition: New lesions where the skin was scratched or injured.
    ask: check for a Koebner phenomenon
    states:
      "0": &skin_countable_0 {label: absent, noun: "the absence of a {name}", clause: "there is no {name}",
            if: "there were no {name}", patient: no new patches form where you scratch}
      "1": &skin_countable_1 {label: mild, noun: "a {value} {name}", clause: "there is a {value} {name}",
            if: "there were a {value} {name}", patient: new patches form where you scratch}
      "2": &skin_countable_2 {label: moderate, noun: "a {value} {name}", clause: "there is a {value} {name}",
            if: "there were a {value} {name}", patient: new patches form where you scratch}
      "3": &skin_countable_3 {label: marked, noun: "a {value} {name}", clause: "there is a {value} {name}",
            if: "there were a {value} {name}", patient: new patches form where you scratch}
  polygonal_papules:
    name: polygonal papules
    plain_name: flat, angular bumps
    definition: Small, flat-topped bumps with angular outlines.
    ask: check for polygonal papules
    states:
      "0": &skin_plural_0 {label: absent, noun: "the absence of {name}", clause: "there are no {name}",
            if: "there were no {name}", patient: "you have no flat, angular bumps"}
      "1": &skin_plural_1 {label: few, noun: "a few {name}", clause: "there are a few {name}",
            if: "there were a few {name}", plural: true, patient: "you have flat, angular bumps"}
      "2": &skin_plural_2 {label: several, noun: "several {name}", clause: "there are several {name}",
            if: "there were several {name}", plural: true, patient: "you have flat, angular bumps"}
      "3": &skin_plural_3 {label: many, noun: "many {name}", clause: "there are many {name}",
            if: "there were many {name}", plural: true, patient: "you have flat, angular bumps"}
  follicular_papules:
    name: follicular papules
    plain_name: bumps at the hair roots
    definition: Small bumps centred on hair follicles.
    ask: check for follicular papules
    states:
      "0": {<<: *skin_plural_0, patient: you have no bumps at the hair roots}
      "1": {<<: *skin_plural_1, patient: you have bumps at the hair roots}
      "2": {<<: *skin_plural_2, patient: you have bumps at the hair roots}
      "3": {<<: *skin_plural_3, patient: you have bumps at the hair roots}
  oral_mucosal_involvement:
    name: oral mucosal involvement
    plain_name: changes inside the mouth
    definition: Lesions on the lining of the mouth.
    ask: check for oral mucosal involvement
    states:
      "0": {<<: *skin_singular_0, patient: your mouth is not affected}
      "1": {<<: *skin_singular_1, patient: the inside of your mouth is affected}
      "2": {<<: *skin_singular_2, patient: the inside of your mouth is affected}
      "3": {<<: *skin_singular_3, patient: the inside of your mouth is affected}
  knee_and_elbow_involvement:
    name: knee and elbow involvement
    plain_name: patches on the knees and elbows
    definition: Lesions on the knees and elbows.
    ask: check for knee and elbow involvement
    states:
      "0": {<<: *skin_singular_0, patient: your knees and elbows are not affected}
      "1": {<<: *skin_singular_1, patient: your knees and elbows are affected}
      "2": {<<: *skin_singular_2, patient: your knees and elbows are affected}
      "3": {<<: *skin_singular_3, patient: your knees and elbows are affected}
  scalp_involvement:
    name: scalp involvement
    plain_name: patches on the scalp
    definition: Lesions on the scalp.
    ask: check for scalp involvement
    states:
      "0": {<<: *skin_singular_0, patient: your scalp is not affected}
      "1": {<<: *skin_singular_1, patient: your scalp is affected}
      "2": {<<: *skin_singular_2, patient: your scalp is affected}
      "3": {<<: *skin_singular_3, patient: your scalp is affected}
  melanin_incontinence:
    name: melanin incontinence
    plain_name: pigment that has sunk deeper
    definition: Melanin that has dropped from the epidermis into the dermis.
    ask: check the biopsy for melanin incontinence
    states: &biopsy_singular
      "0": {label: absent, noun: "the absence of {name}", clause: "the biopsy shows no {name}",
            if: "the biopsy showed no {name}", patient: "your skin sample shows no {name}"}
      "1": {label: mild, noun: "{value} {name}", clause: "the biopsy shows {value} {name}",
            if: "the biopsy showed {value} {name}", patient: "your skin sample shows {name}"}
      "2": {label: moderate, noun: "{value} {name}", clause: "the biopsy shows {value} {name}",
            if: "the biopsy showed {value} {name}", patient: "your skin sample shows {name}"}
      "3": {label: marked, noun: "{value} {name}", clause: "the biopsy shows {value} {name}",
            if: "the biopsy showed {value} {name}", patient: "your skin sample shows {name}"}
  eosinophils_in_the_infiltrate:
    name: eosinophilic infiltration
    plain_name: immune cells of the kind seen in allergies
    definition: Eosinophils among the inflammatory cells.
    ask: check the biopsy for eosinophilic infiltration
    states: *biopsy_singular
  PNL_infiltrate:
    name: neutrophilic infiltration
    plain_name: pus-forming immune cells
    definition: An infiltrate of polymorphonuclear leukocytes (PNL).
    ask: check the biopsy for neutrophilic infiltration
    states: *biopsy_singular
  fibrosis_of_the_papillary_dermis:
    name: fibrosis of the papillary dermis
    plain_name: scar-like tissue
    definition: Thickened collagen in the uppermost dermis.
    ask: check the biopsy for fibrosis of the papillary dermis
    states: *biopsy_singular
  exocytosis:
    name: exocytosis
    plain_name: immune cells in the outer skin
    definition: Inflammatory cells that have moved into the epidermis.
    ask: check the biopsy for exocytosis
    states: *biopsy_singular
  acanthosis:
    name: acanthosis
    plain_name: thickening of the outer skin
    definition: Thickening of the spinous layer.
    ask: check the biopsy for acanthosis
    states: *biopsy_singular
  hyperkeratosis:
    name: hyperkeratosis
    plain_name: thickening of the hard top layer
    definition: Thickening of the horny layer.
    ask: check the biopsy for hyperkeratosis
    states: *biopsy_singular
  parakeratosis:
    name: parakeratosis
    plain_name: immature cells at the surface
    definition: Nuclei that are retained in the horny layer.
    ask: check the biopsy for parakeratosis
    states: *biopsy_singular
  clubbing_of_the_rete_ridges:
    name: clubbing of the rete ridges
    plain_name: swollen folds under the surface
    definition: Rete ridges that thicken at their tips.
    ask: check the biopsy for clubbing of the rete ridges
    states: *biopsy_singular
  elongation_of_the_rete_ridges:
    name: elongation of the rete ridges
    plain_name: lengthened folds under the surface
    definition: Rete ridges that reach deeper than usual.
    ask: check the biopsy for elongation of the rete ridges
    states: *biopsy_singular
  thinning_of_the_suprapapillary_epidermis:
    name: suprapapillary thinning
    plain_name: thin spots in the outer skin
    definition: A thin epidermis above the dermal papillae.
    ask: check the biopsy for suprapapillary thinning
    states: *biopsy_singular
  spongiform_pustule:
    name: spongiform pustules
    plain_name: tiny pus blisters
    definition: Neutrophils in a sponge-like mesh in the spinous layer.
    ask: check the biopsy for spongiform pustules
    states: &biopsy_plural
      "0": {label: absent, noun: "the absence of {name}", clause: "the biopsy shows no {name}",
            if: "the biopsy showed no {name}", patient: "your skin sample shows no {name}"}
      "1": {label: few, noun: "a few {name}", clause: "the biopsy shows a few {name}",
            if: "the biopsy showed a few {name}", plural: true, patient: "your skin sample shows {name}"}
      "2": {label: several, noun: "several {name}", clause: "the biopsy shows several {name}",
            if: "the biopsy showed several {name}", plural: true, patient: "your skin sample shows {name}"}
      "3": {label: many, noun: "many {name}", clause: "the biopsy shows many {name}",
            if: "the biopsy showed many {name}", plural: true, patient: "your skin sample shows {name}"}
  munro_microabscess:
    name: Munro microabscesses
    plain_name: clusters of immune cells at the surface
    definition: Clusters of neutrophils in the horny layer.
    ask: check the biopsy for Munro microabscesses
    states: *biopsy_plural
  focal_hypergranulosis:
    name: focal hypergranulosis
    plain_name: patchy thickening of one skin layer
    definition: Patchy thickening of the granular layer.
    ask: check the biopsy for focal hypergranulosis
    states: *biopsy_singular
  disappearance_of_the_granular_layer:
    name: loss of the granular layer
    plain_name: gaps in one skin layer
    definition: A thinned or missing stratum granulosum.
    ask: check the biopsy for loss of the granular layer
    states:
      <<: *biopsy_singular
      "0": {label: absent, noun: a preserved granular layer, clause: the biopsy shows a preserved granular layer,
            if: the biopsy showed a preserved granular layer, patient: "your skin sample shows no {name}"}
  vacuolisation_and_damage_of_basal_layer:
    name: vacuolar damage of the basal layer
    plain_name: damaged cells at the base of the outer skin
    definition: Vacuoles in and between damaged basal cells.
    ask: check the biopsy for vacuolar damage of the basal layer
    states: *biopsy_singular
  spongiosis:
    name: spongiosis
    plain_name: fluid between the skin cells
    definition: Oedema between the cells of the epidermis.
    ask: check the biopsy for spongiosis
    states: *biopsy_singular
  saw_tooth_appearance_of_retes:
    name: saw-toothing of the rete ridges
    plain_name: saw-like folds under the surface
    definition: Rete ridges that taper to points.
    ask: check the biopsy for saw-toothing of the rete ridges
    states: *biopsy_singular
  follicular_horn_plug:
    name: follicular plugging
    plain_name: plugged hair pores
    definition: Plugs of keratin in the openings of hair follicles.
    ask: check the biopsy for follicular plugging
    states: *biopsy_singular
  perifollicular_parakeratosis:
    name: perifollicular parakeratosis
    plain_name: immature cells around the hair pores
    definition: Parakeratosis around the openings of hair follicles.
    ask: check the biopsy for perifollicular parakeratosis
    states: *biopsy_singular
  inflammatory_mononuclear_infiltrate:
    name: mononuclear infiltration
    plain_name: signs of lasting inflammation
    definition: An inflammatory infiltrate of lymphocytes and histiocytes.
    ask: check the biopsy for mononuclear infiltration
    states: *biopsy_singular
  band_like_infiltrate:
    name: band-like infiltration
    plain_name: bands of immune cells under the surface
    definition: A dense band of inflammatory cells just below the epidermis.
    ask: check the biopsy for band-like infiltration
    states: *biopsy_singular
