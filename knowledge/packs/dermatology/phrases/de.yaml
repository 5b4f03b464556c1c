# Model-written. Findings of one grammatical kind share their states' phrases; {name} and {value} are filled in.
title: Erythematosquamöse Dermatosen
caveat: Die Schätzungen stammen aus einer einzigen Klinik und sind nicht klinisch validiert.
patient_caveat: Dies ist die Schätzung eines Computers und keine Diagnose. Sprechen Sie darüber mit Ihrer Ärztin oder Ihrem Arzt.
brief_caveat: Nicht klinisch validiert.
brief_advice: Holen Sie ärztlichen Rat ein, sofort bei rascher Ausbreitung, Blasen oder Fieber.
patient_advice: Holen Sie sofort ärztlichen Rat, wenn sich der Ausschlag rasch ausbreitet, Blasen bildet oder Fieber auftritt.
close_call: Der Verlauf kann entscheiden.
# The examination or the biopsy is the subject, so that its verb fits any number of findings. After "weil" and
# "wenn", a clause is the noun and "vorliegt", so that several share one plural verb.
subjects: [die Untersuchung zeigt, die Biopsie zeigt, Ihre Hautprobe zeigt, klinisch fehlen, histologisch fehlen, Ihre Haut]
words: {years: Jahre}
groups: {clinical: Untersuchung, history: Anamnese, histology: Biopsie}

hypotheses:
  psoriasis: {name: Psoriasis, subject: eine Psoriasis, patient: eine Schuppenflechte,
      action: "Ausdehnung bestimmen und nach Gelenkbeschwerden fragen."}
  seborrheic_dermatitis: {name: seborrhoisches Ekzem, subject: ein seborrhoisches Ekzem,
      action: "Topisches Antimykotikum erwägen und das Ansprechen kontrollieren."}
  lichen_planus: {name: Lichen planus, subject: ein Lichen planus, object: einen Lichen planus,
                  patient: eine Knötchenflechte,
      action: "Schleimhäute und Nägel untersuchen und die Medikation prüfen."}
  pityriasis_rosea: {name: Pityriasis rosea, subject: eine Pityriasis rosea, patient: eine Röschenflechte,
      action: "Tinea und Lues ausschließen; nach drei Monaten ohne Abheilung erneut beurteilen."}
  chronic_dermatitis: {name: chronisches Ekzem, subject: ein chronisches Ekzem,
      action: "Nach Irritanzien und Allergenen suchen; Epikutantest erwägen."}
  pityriasis_rubra_pilaris: {name: Pityriasis rubra pilaris, subject: eine Pityriasis rubra pilaris,
                             patient: die Hautkrankheit Pityriasis rubra pilaris,
      action: "Zur dermatologischen Mitbeurteilung überweisen."}

findings:
  age:
    name: Alter
    ask: das Alter erfragen
    number: {noun: "das Alter ({value})", clause: "die Person ist {value} alt", because: "die Person {value} alt ist",
             patient: "Sie sind {value} alt"}
    states:
      under 25: &age {label: unter 25, noun: "ein Alter von {value} Jahren", clause: "die Person ist {value} Jahre alt",
            because: "die Person {value} Jahre alt ist", if: "die Person {value} Jahre alt wäre",
            patient: "Sie sind {value} Jahre alt"}
      25 to 39: {<<: *age, label: 25 bis 39}
      40 to 49: {<<: *age, label: 40 bis 49}
      50 or more: {<<: *age, label: mindestens 50}
  family_history:
    name: Familienanamnese
    definition: Eine der sechs Krankheiten bei Verwandten.
    ask: nach diesen Hautkrankheiten in der Familie fragen
    states:
      "0": {label: negativ, noun: die negative Familienanamnese, clause: die Familienanamnese ist negativ,
            because: die Familienanamnese negativ ist, if: die Familienanamnese negativ wäre,
            patient: in Ihrer Familie hat niemand eine solche Hautkrankheit}
      "1": {label: positiv, noun: die positive Familienanamnese, clause: die Familienanamnese ist positiv,
            because: die Familienanamnese positiv ist, if: die Familienanamnese positiv wäre,
            patient: in Ihrer Familie hat jemand eine solche Hautkrankheit}
  erythema:
    name: Erythem
    plain_name: Rötung
    definition: Rötung der Haut.
    ask: auf ein Erythem achten
    states:
      "0": &skin_neuter_0 {label: fehlt, noun: "das fehlende {name}", clause: "die Untersuchung zeigt kein {name}",
            because: "kein {name} vorliegt", if: "kein {name} vorläge",
            patient: Ihre Haut ist nicht gerötet}
      "1": &skin_neuter_1 {label: leicht, noun: "ein leichtes {name}", clause: "die Untersuchung zeigt ein leichtes {name}",
            because: "ein leichtes {name} vorliegt", if: "ein leichtes {name} vorläge",
            patient: "Ihre Haut ist {value} gerötet"}
      "2": &skin_neuter_2 {label: mäßig, noun: "ein mäßiges {name}", clause: "die Untersuchung zeigt ein mäßiges {name}",
            because: "ein mäßiges {name} vorliegt", if: "ein mäßiges {name} vorläge",
            patient: "Ihre Haut ist {value} gerötet"}
      "3": &skin_neuter_3 {label: stark, noun: "ein starkes {name}", clause: "die Untersuchung zeigt ein starkes {name}",
            because: "ein starkes {name} vorliegt", if: "ein starkes {name} vorläge",
            patient: "Ihre Haut ist {value} gerötet"}
  scaling:
    name: Schuppung
    plain_name: Schuppung
    definition: Sichtbare Ablösung der Hornschicht.
    ask: auf Schuppung achten
    states:
      "0": &skin_feminine_0 {label: fehlt, noun: "die fehlende {name}", clause: "die Untersuchung zeigt keine {name}",
            because: "keine {name} vorliegt", if: "keine {name} vorläge",
            patient: Ihre Haut schuppt nicht}
      "1": &skin_feminine_1 {label: leicht, noun: "eine leichte {name}", clause: "die Untersuchung zeigt eine leichte {name}",
            because: "eine leichte {name} vorliegt", if: "eine leichte {name} vorläge",
            patient: "Ihre Haut schuppt {value}"}
      "2": &skin_feminine_2 {label: mäßig, noun: "eine mäßige {name}", clause: "die Untersuchung zeigt eine mäßige {name}",
            because: "eine mäßige {name} vorliegt", if: "eine mäßige {name} vorläge",
            patient: "Ihre Haut schuppt {value}"}
      "3": &skin_feminine_3 {label: stark, noun: "eine starke {name}", clause: "die Untersuchung zeigt eine starke {name}",
            because: "eine starke {name} vorliegt", if: "eine starke {name} vorläge",
            patient: "Ihre Haut schuppt {value}"}
  definite_borders:
    name: Begrenzung der Herde
    plain_name: der Rand der Stellen
    definition: Wie scharf sich die Herde von gesunder Haut absetzen.
    ask: auf die Begrenzung der Herde achten
    states:
      "0": {label: fehlt, noun: unscharf begrenzte Herde, plural: true, clause: die Herde sind unscharf begrenzt,
            because: unscharf begrenzte Herde vorliegen, if: unscharf begrenzte Herde vorlägen,
            patient: die Stellen haben keinen klaren Rand}
      "1": {label: leicht, noun: eher unscharf begrenzte Herde, plural: true, clause: die Herde sind eher unscharf begrenzt,
            because: eher unscharf begrenzte Herde vorliegen, if: eher unscharf begrenzte Herde vorlägen,
            patient: die Stellen haben einen schwach erkennbaren Rand}
      "2": {label: mäßig, noun: gut begrenzte Herde, plural: true, clause: die Herde sind gut begrenzt,
            because: gut begrenzte Herde vorliegen, if: gut begrenzte Herde vorlägen,
            patient: die Stellen haben einen klaren Rand}
      "3": {label: stark, noun: scharf begrenzte Herde, plural: true, clause: die Herde sind scharf begrenzt,
            because: scharf begrenzte Herde vorliegen, if: scharf begrenzte Herde vorlägen,
            patient: die Stellen haben einen scharfen Rand}
  itching:
    name: Juckreiz
    definition: Juckreiz nach Angabe der Betroffenen.
    ask: nach Juckreiz fragen
    states:
      "0": {label: fehlt, noun: "fehlender {name}", clause: "es besteht kein {name}", because: "kein {name} besteht",
            if: "kein {name} bestünde", patient: Ihre Haut juckt nicht}
      "1": &itching {label: leicht, noun: "{value}er {name}", clause: "es besteht {value}er {name}",
            because: "{value}er {name} besteht", if: "{value}er {name} bestünde", patient: "Ihre Haut juckt {value}"}
      "2": {<<: *itching, label: mäßig}
      "3": {<<: *itching, label: stark}
  koebner_phenomenon:
    name: Köbner-Phänomen
    plain_name: neue Stellen nach Kratzen
    definition: Neue Herde an gekratzter oder verletzter Haut.
    ask: auf ein Köbner-Phänomen achten
    states:
      "0": {<<: *skin_neuter_0, patient: an gekratzter Haut entstehen keine neuen Stellen}
      "1": {<<: *skin_neuter_1, patient: an gekratzter Haut entstehen neue Stellen}
      "2": {<<: *skin_neuter_2, patient: an gekratzter Haut entstehen neue Stellen}
      "3": {<<: *skin_neuter_3, patient: an gekratzter Haut entstehen neue Stellen}
  polygonal_papules:
    name: polygonale Papeln
    plain_name: flache, eckige Knötchen
    definition: Kleine, flache Knötchen mit eckigem Umriss.
    ask: auf polygonale Papeln achten
    states:
      "0": &skin_plural_0 {label: fehlen, noun: "fehlende {name}", clause: "klinisch fehlen {name}",
            because: "keine {name} vorliegen", if: "keine {name} vorlägen", plural: true,
            patient: "Sie haben keine flachen, eckigen Knötchen"}
      "1": &skin_plural_1 {label: wenige, noun: "wenige {name}", clause: "die Untersuchung zeigt wenige {name}",
            because: "wenige {name} vorliegen", if: "wenige {name} vorlägen", plural: true,
            patient: "Sie haben flache, eckige Knötchen"}
      "2": &skin_plural_2 {label: mehrere, noun: "mehrere {name}", clause: "die Untersuchung zeigt mehrere {name}",
            because: "mehrere {name} vorliegen", if: "mehrere {name} vorlägen", plural: true,
            patient: "Sie haben flache, eckige Knötchen"}
      "3": &skin_plural_3 {label: zahlreiche, noun: "zahlreiche {name}", clause: "die Untersuchung zeigt zahlreiche {name}",
            because: "zahlreiche {name} vorliegen", if: "zahlreiche {name} vorlägen", plural: true,
            patient: "Sie haben flache, eckige Knötchen"}
  follicular_papules:
    name: follikuläre Papeln
    plain_name: Knötchen an den Haarwurzeln
    definition: Kleine, an Haarfollikel gebundene Knötchen.
    ask: auf follikuläre Papeln achten
    states:
      "0": {<<: *skin_plural_0, patient: Sie haben keine Knötchen an den Haarwurzeln}
      "1": {<<: *skin_plural_1, patient: Sie haben Knötchen an den Haarwurzeln}
      "2": {<<: *skin_plural_2, patient: Sie haben Knötchen an den Haarwurzeln}
      "3": {<<: *skin_plural_3, patient: Sie haben Knötchen an den Haarwurzeln}
  oral_mucosal_involvement:
    name: Befall der Mundschleimhaut
    plain_name: Veränderungen im Mund
    definition: Herde an der Mundschleimhaut.
    ask: auf einen Befall der Mundschleimhaut achten
    states:
      "0": &skin_masculine_0 {label: fehlt, noun: "der fehlende {name}", clause: "die Untersuchung zeigt keinen {name}",
            because: "kein {name} vorliegt", if: "kein {name} vorläge",
            patient: Ihr Mund ist nicht betroffen}
      "1": &skin_masculine_1 {label: leicht, noun: "ein leichter {name}", clause: "die Untersuchung zeigt einen leichten {name}",
            because: "ein leichter {name} vorliegt", if: "ein leichter {name} vorläge",
            patient: Ihre Mundschleimhaut ist betroffen}
      "2": &skin_masculine_2 {label: mäßig, noun: "ein mäßiger {name}", clause: "die Untersuchung zeigt einen mäßigen {name}",
            because: "ein mäßiger {name} vorliegt", if: "ein mäßiger {name} vorläge",
            patient: Ihre Mundschleimhaut ist betroffen}
      "3": &skin_masculine_3 {label: stark, noun: "ein starker {name}", clause: "die Untersuchung zeigt einen starken {name}",
            because: "ein starker {name} vorliegt", if: "ein starker {name} vorläge",
            patient: Ihre Mundschleimhaut ist betroffen}
  knee_and_elbow_involvement:
    name: Knie- und Ellenbogenbefall
    plain_name: Stellen an Knien und Ellenbogen
    definition: Herde an Knien und Ellenbogen.
    ask: auf einen Knie- und Ellenbogenbefall achten
    states:
      "0": {<<: *skin_masculine_0, patient: Ihre Knie und Ellenbogen sind nicht betroffen}
      "1": {<<: *skin_masculine_1, patient: Ihre Knie und Ellenbogen sind betroffen}
      "2": {<<: *skin_masculine_2, patient: Ihre Knie und Ellenbogen sind betroffen}
      "3": {<<: *skin_masculine_3, patient: Ihre Knie und Ellenbogen sind betroffen}
  scalp_involvement:
    name: Befall der Kopfhaut
    plain_name: Stellen auf der Kopfhaut
    definition: Herde am behaarten Kopf.
    ask: auf einen Befall der Kopfhaut achten
    states:
      "0": {<<: *skin_masculine_0, patient: Ihre Kopfhaut ist nicht betroffen}
      "1": {<<: *skin_masculine_1, patient: Ihre Kopfhaut ist betroffen}
      "2": {<<: *skin_masculine_2, patient: Ihre Kopfhaut ist betroffen}
      "3": {<<: *skin_masculine_3, patient: Ihre Kopfhaut ist betroffen}
  melanin_incontinence:
    name: Pigmentinkontinenz
    plain_name: in die Tiefe gesunkene Pigmentkörnchen
    definition: Aus der Epidermis in die Dermis abgetropftes Melanin.
    ask: in der Biopsie auf Pigmentinkontinenz achten
    states: &biopsy_feminine
      "0": {label: fehlt, noun: "die fehlende {name}", clause: "die Biopsie zeigt keine {name}",
            because: "keine {name} vorliegt", if: "keine {name} vorläge",
            patient: "Ihre Hautprobe zeigt keine {name}"}
      "1": {label: leicht, noun: "eine leichte {name}", clause: "die Biopsie zeigt eine leichte {name}",
            because: "eine leichte {name} vorliegt", if: "eine leichte {name} vorläge",
            patient: "Ihre Hautprobe zeigt {name}"}
      "2": {label: mäßig, noun: "eine mäßige {name}", clause: "die Biopsie zeigt eine mäßige {name}",
            because: "eine mäßige {name} vorliegt", if: "eine mäßige {name} vorläge",
            patient: "Ihre Hautprobe zeigt {name}"}
      "3": {label: stark, noun: "eine starke {name}", clause: "die Biopsie zeigt eine starke {name}",
            because: "eine starke {name} vorliegt", if: "eine starke {name} vorläge",
            patient: "Ihre Hautprobe zeigt {name}"}
  eosinophils_in_the_infiltrate:
    name: eosinophile Infiltration
    plain_name: allergietypische Abwehrzellen
    definition: Eosinophile unter den Entzündungszellen.
    ask: in der Biopsie auf eosinophile Infiltration achten
    states: *biopsy_feminine
  PNL_infiltrate:
    name: neutrophile Infiltration
    plain_name: eiterbildende Abwehrzellen
    definition: Infiltrat aus polymorphkernigen Leukozyten (PNL).
    ask: in der Biopsie auf neutrophile Infiltration achten
    states: *biopsy_feminine
  fibrosis_of_the_papillary_dermis:
    name: Fibrose der papillären Dermis
    plain_name: narbenartige Veränderungen
    definition: Vermehrtes Kollagen in der obersten Dermis.
    ask: in der Biopsie auf Fibrose der papillären Dermis achten
    states: *biopsy_feminine
  exocytosis:
    name: Exozytose
    plain_name: Abwehrzellen in der Oberhaut
    definition: In die Epidermis eingewanderte Entzündungszellen.
    ask: in der Biopsie auf Exozytose achten
    states: *biopsy_feminine
  acanthosis:
    name: Akanthose
    plain_name: Verdickungen der Oberhaut
    definition: Verbreiterung der Stachelzellschicht.
    ask: in der Biopsie auf Akanthose achten
    states: *biopsy_feminine
  hyperkeratosis:
    name: Hyperkeratose
    plain_name: Verdickungen der Hornschicht
    definition: Verdickung der Hornschicht.
    ask: in der Biopsie auf Hyperkeratose achten
    states: *biopsy_feminine
  parakeratosis:
    name: Parakeratose
    plain_name: unreife Zellen an der Oberfläche
    definition: Kernreste in der Hornschicht.
    ask: in der Biopsie auf Parakeratose achten
    states: *biopsy_feminine
  clubbing_of_the_rete_ridges:
    name: Auftreibung der Reteleisten
    plain_name: verdickte Ausläufer der Oberhaut
    definition: An den Enden kolbig verdickte Reteleisten.
    ask: in der Biopsie auf Auftreibung der Reteleisten achten
    states: *biopsy_feminine
  elongation_of_the_rete_ridges:
    name: Verlängerung der Reteleisten
    plain_name: verlängerte Ausläufer der Oberhaut
    definition: Reteleisten, die tiefer reichen als üblich.
    ask: in der Biopsie auf Verlängerung der Reteleisten achten
    states: *biopsy_feminine
  thinning_of_the_suprapapillary_epidermis:
    name: suprapapilläre Verschmälerung
    plain_name: dünne Stellen in der Oberhaut
    definition: Schmale Epidermis über den dermalen Papillen.
    ask: in der Biopsie auf suprapapilläre Verschmälerung achten
    states: *biopsy_feminine
  spongiform_pustule:
    name: spongiforme Pusteln
    plain_name: winzige Eiterbläschen
    definition: Neutrophile in einem schwammartigen Netz der Stachelzellschicht.
    ask: in der Biopsie auf spongiforme Pusteln achten
    states: &biopsy_plural
      "0": {label: fehlen, noun: "fehlende {name}", clause: "histologisch fehlen {name}",
            because: "keine {name} vorliegen", if: "keine {name} vorlägen", plural: true,
            patient: "Ihre Hautprobe zeigt keine {name}"}
      "1": {label: wenige, noun: "wenige {name}", clause: "die Biopsie zeigt wenige {name}",
            because: "wenige {name} vorliegen", if: "wenige {name} vorlägen", plural: true,
            patient: "Ihre Hautprobe zeigt {name}"}
      "2": {label: mehrere, noun: "mehrere {name}", clause: "die Biopsie zeigt mehrere {name}",
            because: "mehrere {name} vorliegen", if: "mehrere {name} vorlägen", plural: true,
            patient: "Ihre Hautprobe zeigt {name}"}
      "3": {label: zahlreiche, noun: "zahlreiche {name}", clause: "die Biopsie zeigt zahlreiche {name}",
            because: "zahlreiche {name} vorliegen", if: "zahlreiche {name} vorlägen",
            plural: true, patient: "Ihre Hautprobe zeigt {name}"}
  munro_microabscess:
    name: Munro-Mikroabszesse
    plain_name: Nester von Abwehrzellen an der Oberfläche
    definition: Ansammlungen von Neutrophilen in der Hornschicht.
    ask: in der Biopsie auf Munro-Mikroabszesse achten
    states: *biopsy_plural
  focal_hypergranulosis:
    name: fokale Hypergranulose
    plain_name: fleckige Verdickungen einer Hautschicht
    definition: Herdförmige Verbreiterung der Körnerschicht.
    ask: in der Biopsie auf fokale Hypergranulose achten
    states: *biopsy_feminine
  disappearance_of_the_granular_layer:
    name: Verlust der Körnerschicht
    plain_name: Lücken in einer Hautschicht
    definition: Verschmälertes oder fehlendes Stratum granulosum.
    ask: in der Biopsie auf einen Verlust der Körnerschicht achten
    states:
      "0": {label: fehlt, noun: "eine erhaltene Körnerschicht", clause: die Biopsie zeigt eine erhaltene Körnerschicht,
            because: "eine erhaltene Körnerschicht vorliegt", if: "eine erhaltene Körnerschicht vorläge",
            patient: "Ihre Hautprobe zeigt keine {name}"}
      "1": {label: leicht, noun: "ein leichter {name}", clause: "die Biopsie zeigt einen leichten {name}",
            because: "ein leichter {name} vorliegt", if: "ein leichter {name} vorläge",
            patient: "Ihre Hautprobe zeigt {name}"}
      "2": {label: mäßig, noun: "ein mäßiger {name}", clause: "die Biopsie zeigt einen mäßigen {name}",
            because: "ein mäßiger {name} vorliegt", if: "ein mäßiger {name} vorläge",
            patient: "Ihre Hautprobe zeigt {name}"}
      "3": {label: stark, noun: "ein starker {name}", clause: "die Biopsie zeigt einen starken {name}",
            because: "ein starker {name} vorliegt", if: "ein starker {name} vorläge",
            patient: "Ihre Hautprobe zeigt {name}"}
  vacuolisation_and_damage_of_basal_layer:
    name: vakuoläre Degeneration der Basalschicht
    plain_name: geschädigte Zellen am Grund der Oberhaut
    definition: Vakuolen in und zwischen geschädigten Basalzellen.
    ask: in der Biopsie auf vakuoläre Degeneration der Basalschicht achten
    states: *biopsy_feminine
  spongiosis:
    name: Spongiose
    plain_name: Flüssigkeitsansammlungen zwischen den Hautzellen
    definition: Ödem zwischen den Zellen der Epidermis.
    ask: in der Biopsie auf Spongiose achten
    states: *biopsy_feminine
  saw_tooth_appearance_of_retes:
    name: Sägezahnmuster der Reteleisten
    plain_name: sägezahnartige Ausläufer der Oberhaut
    definition: Spitz ausgezogene Reteleisten.
    ask: in der Biopsie auf ein Sägezahnmuster der Reteleisten achten
    states: &biopsy_neuter
      "0": {label: fehlt, noun: "das fehlende {name}", clause: "die Biopsie zeigt kein {name}",
            because: "kein {name} vorliegt", if: "kein {name} vorläge",
            patient: "Ihre Hautprobe zeigt keine {name}"}
      "1": {label: leicht, noun: "ein leichtes {name}", clause: "die Biopsie zeigt ein leichtes {name}",
            because: "ein leichtes {name} vorliegt", if: "ein leichtes {name} vorläge",
            patient: "Ihre Hautprobe zeigt {name}"}
      "2": {label: mäßig, noun: "ein mäßiges {name}", clause: "die Biopsie zeigt ein mäßiges {name}",
            because: "ein mäßiges {name} vorliegt", if: "ein mäßiges {name} vorläge",
            patient: "Ihre Hautprobe zeigt {name}"}
      "3": {label: stark, noun: "ein starkes {name}", clause: "die Biopsie zeigt ein starkes {name}",
            because: "ein starkes {name} vorliegt", if: "ein starkes {name} vorläge",
            patient: "Ihre Hautprobe zeigt {name}"}
  follicular_horn_plug:
    name: follikuläre Hornpfröpfe
    plain_name: verstopfte Haarporen
    definition: Keratinpfröpfe in den Follikelöffnungen.
    ask: in der Biopsie auf follikuläre Hornpfröpfe achten
    states: *biopsy_plural
  perifollicular_parakeratosis:
    name: perifollikuläre Parakeratose
    plain_name: unreife Zellen um die Haarporen
    definition: Parakeratose um die Follikelöffnungen.
    ask: in der Biopsie auf perifollikuläre Parakeratose achten
    states: *biopsy_feminine
  inflammatory_mononuclear_infiltrate:
    name: mononukleäres Infiltrat
    plain_name: Zeichen einer anhaltenden Entzündung
    definition: Entzündliches Infiltrat aus Lymphozyten und Histiozyten.
    ask: in der Biopsie auf ein mononukleäres Infiltrat achten
    states: *biopsy_neuter
  band_like_infiltrate:
    name: bandförmiges Infiltrat
    plain_name: bandartig angeordnete Abwehrzellen
    definition: Dichtes Band von Entzündungszellen direkt unter der Epidermis.
    ask: in der Biopsie auf ein bandförmiges Infiltrat achten
    states: *biopsy_neuter
