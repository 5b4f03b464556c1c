# Translated from the study's published English wording; its German original is not published.
title: Erklärungen in der diagnostischen Entscheidungsunterstützung
welcome: >-
  Sie lesen mehrere Fälle. Zu jedem stellen Sie zuerst Ihre eigene Diagnose und bewerten dann die Aussagen eines
  Computermodells. Sie können nicht zu einer früheren Seite zurückkehren. Die Texte sind Studienmaterial und dürfen nicht
  in der Versorgung verwendet werden. Bitte machen Sie keine Angaben, die auf Sie oder eine behandelte Person schließen
  lassen.
thanks: Vielen Dank für Ihre Teilnahme.
background: Angaben zu Ihrer Person
age: Wie alt sind Sie (in Jahren)?
sex: Welches Geschlecht haben Sie?
sexes: {female: weiblich, male: männlich, other: divers, undisclosed: keine Angabe}
experience: Wie viel Erfahrung haben Sie mit der Diagnose solcher Fälle?
ai_experience: Wie viel Erfahrung haben Sie mit KI-Systemen?
experience_scale: {low: keine Erfahrung, high: Expertenniveau}
case: Fall {number} von {count}
diagnosis: Welche Diagnose stellen Sie?
subtype: Welche Unterform ist am wahrscheinlichsten, falls eine zutrifft?
certainty: Ich bin mir bei der Diagnose sicher.
own_explanation: Bitte begründen Sie Ihre Diagnose kurz.
model_diagnosis: "Diagnose des Modells: {diagnosis}"
no_diagnosis: keine der ihm bekannten
rate: Inwieweit treffen diese Aussagen zu?
items:
  comprehensible: Die Erklärung ist verständlich.
  plausible: Die Erklärung ist plausibel.
  complete: Die Erklärung ist vollständig und enthält die wichtigsten Merkmale zur Begründung der Diagnose.
  would_use: Ich würde eine ähnliche Erklärung verwenden, um einer Kollegin oder einem Kollegen den Sachverhalt zu erklären.
agreement_scale: {low: trifft überhaupt nicht zu, high: trifft voll zu}
final_diagnosis: Welche Diagnose stellen Sie jetzt?
recording: Die Aufzeichnung
figure: Die Abbildung zur Erklärung
