# The further labels of the `auscultation` pack, from CirCor and BMD-HS. Definitions and descriptions are model-written.
murmur:
  name: heart murmur
  synonyms: [murmur]
  definition: A heart murmur is an extra sound, made by turbulent blood flow, that is heard between the normal heart sounds.
  descriptions:
    - A heart murmur is a whooshing noise that comes with every beat.
    - Turbulent blood flow in the heart is audible as a murmur.
    - An extra sound fills part of the pause between the heart sounds.
    - The stethoscope picks up a murmur besides the usual lub and dub.
    - A murmur of any kind is present, whether innocent or from disease.
    - Blood rushing through the heart makes an added noise.
    - A cardiac murmur is a drawn-out vibration caused by disturbed flow.
    - The heartbeat is not clean, since a swishing sound goes with it.
    - Auscultation of the heart finds a murmur at one site or more.
    - An abnormal flow sound recurs in each heart cycle.
  phrases:
    en: {name: murmur, subject: a murmur, patient: a heart murmur}
    de: {name: Herzgeräusch, subject: ein Herzgeräusch, patient: ein Herzgeräusch}
AR:
  name: aortic regurgitation
  synonyms: [AR, aortic insufficiency, aortic valve regurgitation, aortic incompetence]
  definition: Aortic regurgitation is a leak of the aortic valve, through which blood falls back into the left ventricle in diastole.
  descriptions:
    - In aortic regurgitation the aortic valve does not close tightly.
    - Aortic regurgitation gives an early diastolic murmur along the left sternal edge.
    - A leaking aortic valve lets blood run back from the aorta.
    - Aortic insufficiency causes a collapsing pulse and a wide pulse pressure.
    - Doppler shows a diastolic regurgitant jet below the aortic valve.
    - An incompetent aortic valve overloads the left ventricle with volume.
    - The murmur of an aortic leak is best heard leaning forward after breathing out.
    - A widened aortic root keeps the cusps apart, allowing backflow.
    - Blood regurgitates from the aorta just after the second sound.
    - Diastolic backflow through damaged aortic cusps.
  requires: murmur
  phrases:
    en: {patient: a leaking aortic valve}
    de: {name: Aorteninsuffizienz, subject: eine Aorteninsuffizienz, patient: eine undichte Aortenklappe}
MR:
  name: mitral regurgitation
  synonyms: [MR, mitral insufficiency, mitral valve regurgitation, mitral incompetence]
  definition: Mitral regurgitation is a leak of the mitral valve, through which blood is driven back into the left atrium in systole.
  descriptions:
    - In mitral regurgitation the mitral valve does not close tightly.
    - Mitral regurgitation gives a murmur at the apex that carries to the armpit.
    - A leaking mitral valve lets blood run back into the left atrium.
    - Mitral insufficiency softens the first sound and may add a third.
    - Doppler shows a systolic regurgitant jet behind the mitral valve.
    - An incompetent mitral valve overloads the left heart with volume.
    - The murmur of a mitral leak grows with a handgrip.
    - A torn chord or a stretched mitral ring allows backflow.
    - Blood regurgitates through the mitral valve while the ventricle contracts.
    - Systolic backflow between mitral leaflets that fail to meet.
  requires: murmur
  phrases:
    en: {patient: a leaking mitral valve}
    de: {name: Mitralinsuffizienz, subject: eine Mitralinsuffizienz, patient: eine undichte Mitralklappe}
MS:
  name: mitral stenosis
  synonyms: [MS, mitral valve stenosis]
  definition: Mitral stenosis is a narrowing of the mitral valve, which obstructs the filling of the left ventricle in diastole.
  descriptions:
    - In mitral stenosis the mitral valve opens too little.
    - Mitral stenosis gives an opening snap and a diastolic rumble at the apex.
    - A narrow mitral valve dams blood in the left atrium.
    - Rheumatic fever has fused the mitral leaflets and tightened the opening.
    - Doppler shows a raised diastolic gradient across a stenotic mitral valve.
    - Mitral stenosis makes the first heart sound loud.
    - Obstruction at the mitral valve causes breathlessness and atrial fibrillation.
    - The rumble of a tight mitral valve is best heard lying on the left side.
    - The mitral valve area is reduced, so the ventricle fills slowly.
    - Stenosis of the mitral valve restricts inflow from the atrium.
  requires: murmur
  phrases:
    en: {patient: a narrow mitral valve}
    de: {name: Mitralstenose, subject: eine Mitralstenose, patient: eine verengte Mitralklappe}
holosystolic:
  name: holosystolic murmur
  definition: A holosystolic murmur lasts through the whole of systole, from the first heart sound to the second.
  descriptions:
    - The murmur is holosystolic and fills all of systole.
    - A pansystolic murmur runs from S1 right up to S2.
    - The noise lasts for the entire contraction of the ventricles.
    - A holosystolic murmur leaves no gap before the second sound.
    - The murmur spans systole from beginning to end.
    - Holosystolic timing, as in a septal defect or a mitral leak.
    - A long murmur that occupies the whole systolic interval.
    - The sound goes on throughout systole without a pause.
    - A murmur of full systolic length that merges with both heart sounds.
    - Pansystolic, or holosystolic, in its timing.
  requires: murmur
  aspect: timing
  phrases:
    en: {name: holosystolic timing, subject: holosystolic timing}
    de: {name: holosystolischer Verlauf, subject: ein holosystolischer Verlauf, object: einen holosystolischen Verlauf}
early_systolic:
  name: early systolic murmur
  definition: An early systolic murmur is short, starting with the first heart sound and ending by the middle of systole.
  descriptions:
    - The murmur is early systolic and soon over.
    - A protosystolic murmur follows directly on S1.
    - The noise takes up only the first part of systole.
    - An early systolic murmur leaves a clear gap before the second sound.
    - A brief murmur at the very start of contraction.
    - Early systolic timing, as in a tiny muscular septal defect.
    - A short murmur confined to the beginning of systole.
    - The sound stops early, and late systole is quiet.
    - A murmur in the first half of systole only.
    - Early in systole, and short in its timing.
  requires: murmur
  aspect: timing
  phrases:
    en: {name: early systolic timing, subject: early systolic timing}
    de: {name: frühsystolischer Verlauf, subject: ein frühsystolischer Verlauf, object: einen frühsystolischen Verlauf}
plateau:
  name: plateau murmur
  definition: A plateau murmur keeps the same, even intensity from its start to its end.
  descriptions:
    - The murmur has a flat plateau shape.
    - Its intensity stays constant while it lasts.
    - A band-shaped murmur with a level outline.
    - A plateau murmur neither swells nor fades.
    - The envelope of the murmur is rectangular.
    - An even, uniform murmur without a peak.
    - The murmur holds one steady level.
    - Plateau configuration on the phonocardiogram.
    - A murmur of unchanging amplitude.
    - The sound is sustained evenly, like a plateau.
  requires: murmur
  aspect: shape
  phrases:
    en: {name: plateau shape, subject: a plateau shape}
    de: {name: Bandform, subject: eine Bandform}
diamond:
  name: diamond-shaped murmur
  definition: A diamond-shaped murmur swells to a peak in the middle and then falls again, crescendo-decrescendo.
  descriptions:
    - The murmur has a diamond shape.
    - Its intensity rises and then falls.
    - A spindle-shaped murmur with a central peak.
    - A crescendo-decrescendo murmur, typical of ejection.
    - The envelope of the murmur is a rhombus or diamond.
    - A murmur that builds up, peaks and subsides.
    - The murmur is strongest in its middle.
    - Diamond configuration on the phonocardiogram.
    - A kite-shaped murmur that waxes and wanes.
    - The sound swells to a peak and recedes, like a diamond.
  requires: murmur
  aspect: shape
  phrases:
    en: {name: diamond shape, subject: a diamond shape}
    de: {name: Spindelform, subject: eine Spindelform}
decrescendo:
  name: decrescendo murmur
  definition: A decrescendo murmur is strongest at its onset and then fades away steadily.
  descriptions:
    - The murmur has a decrescendo shape.
    - Its intensity declines from the start.
    - A tapering murmur that dies away.
    - A decrescendo murmur begins at its maximum.
    - The envelope of the murmur slopes downwards.
    - A fading murmur with its peak at the onset.
    - The murmur diminishes as it goes on.
    - Decrescendo configuration on the phonocardiogram.
    - A murmur of steadily decreasing amplitude.
    - The sound trails off in a decrescendo.
  requires: murmur
  aspect: shape
  phrases:
    en: {name: decrescendo shape, subject: a decrescendo shape}
    de: {name: Decrescendoform, subject: eine Decrescendoform}
grade_1:
  name: grade I murmur
  definition: A grade I murmur is very faint and barely audible, even to a careful listener.
  descriptions:
    - The murmur is very faint, grade one of six.
    - A barely audible murmur that is easily missed.
    - It takes a quiet room and concentration to hear it.
    - Levine grade I, the faintest kind of murmur.
    - A murmur far weaker than the heart sounds.
    - A subtle murmur at the threshold of hearing.
    - The murmur is not noticed at first, being so faint.
    - A slight, hardly perceptible murmur.
    - A grade I murmur of minimal intensity.
    - Only a faint trace of a murmur can be made out.
  requires: murmur
  aspect: grade
  phrases:
    en: {name: grade I/VI, subject: grade I/VI}
    de: {name: Grad 1/6, subject: Grad 1/6}
grade_2:
  name: grade II murmur
  definition: A grade II murmur is soft but readily heard as soon as the stethoscope is placed.
  descriptions:
    - The murmur is soft but clear, grade two of six.
    - A quiet murmur that is recognised at once.
    - It is readily heard, though not loud.
    - Levine grade II, a soft but definite murmur.
    - A murmur somewhat softer than the heart sounds.
    - A modest murmur that is easy to detect.
    - The murmur is soft, yet noticed immediately.
    - A mild but distinct murmur.
    - A grade II murmur of modest intensity.
    - A soft murmur is readily audible through the stethoscope.
  requires: murmur
  aspect: grade
  phrases:
    en: {name: grade II/VI, subject: grade II/VI}
    de: {name: Grad 2/6, subject: Grad 2/6}
grade_3:
  name: grade III murmur
  definition: A grade III murmur is loud and prominent, as strong as the heart sounds or stronger.
  descriptions:
    - The murmur is loud, grade three of six or more.
    - A prominent murmur that cannot be missed.
    - It is loud enough to be heard all over the chest.
    - Levine grade III, a loud murmur.
    - A murmur at least as strong as the heart sounds.
    - An intense murmur that dominates the recording.
    - The murmur is strikingly loud.
    - A powerful, obvious murmur.
    - A grade III murmur of great intensity.
    - A strong, loud murmur drowns the other sounds.
  requires: murmur
  aspect: grade
  phrases:
    en: {name: grade III/VI or louder, subject: grade III/VI or louder}
    de: {name: Grad 3/6 oder lauter, subject: Grad 3/6 oder lauter}
low_pitch:
  name: low-pitched murmur
  definition: A low-pitched murmur is a deep sound of low frequencies, best heard with the bell.
  descriptions:
    - The murmur is low in pitch.
    - A deep, rumbling murmur.
    - Its energy lies at low frequencies.
    - A low-pitched murmur that the bell picks up best.
    - A dull murmur with a bass tone.
    - Slow flow gives a low-frequency sound.
    - The murmur sits at the bottom of the spectrum.
    - A deep hum of low pitch.
    - A low, dark-toned murmur.
    - Low-frequency vibrations make up the murmur.
  requires: murmur
  aspect: pitch
  phrases:
    en: {name: low pitch, subject: a low pitch}
    de: {name: tiefe Frequenz, subject: eine tiefe Frequenz}
medium_pitch:
  name: medium-pitched murmur
  definition: A medium-pitched murmur lies in the middle range of frequencies, heard equally with bell and diaphragm.
  descriptions:
    - The murmur is medium in pitch.
    - A murmur of intermediate tone.
    - Its energy lies at middle frequencies.
    - A medium-pitched murmur that either chest piece picks up.
    - A mid-range murmur.
    - Moderately fast flow gives a mid-frequency sound.
    - The murmur sits in the middle of the spectrum.
    - A sound of medium, average pitch.
    - A middling, moderately pitched murmur.
    - Medium-frequency vibrations make up the murmur.
  requires: murmur
  aspect: pitch
  phrases:
    en: {name: medium pitch, subject: a medium pitch}
    de: {name: mittlere Frequenz, subject: eine mittlere Frequenz}
high_pitch:
  name: high-pitched murmur
  definition: A high-pitched murmur is a bright sound of high frequencies, best heard with the diaphragm.
  descriptions:
    - The murmur is high in pitch.
    - A shrill, hissing murmur.
    - Its energy lies at high frequencies.
    - A high-pitched murmur that the diaphragm picks up best.
    - A bright murmur with a treble tone.
    - A fast jet gives a high-frequency sound.
    - The murmur reaches the top of the spectrum.
    - A sharp sound of high pitch.
    - A high, bright-toned murmur.
    - High-frequency vibrations make up the murmur.
  requires: murmur
  aspect: pitch
  phrases:
    en: {name: high pitch, subject: a high pitch}
    de: {name: hohe Frequenz, subject: eine hohe Frequenz}
harsh:
  name: harsh murmur
  definition: A harsh murmur has a rough, grating quality, like clearing the throat.
  descriptions:
    - The murmur is harsh in quality.
    - A rough, rasping murmur.
    - It sounds coarse and grating.
    - A harsh murmur from a forceful jet through a small opening.
    - A scraping noise, like sawing wood.
    - The timbre of the murmur is rough.
    - A gruff, harsh sound.
    - A coarse murmur of many mixed frequencies.
    - The murmur has a raspy, abrasive character.
    - A harsh, gritty noise with each beat.
  requires: murmur
  aspect: quality
  phrases:
    en: {name: harsh quality, subject: a harsh quality}
    de: {name: rauer Klang, subject: ein rauer Klang, object: einen rauen Klang}
blowing:
  name: blowing murmur
  definition: A blowing murmur has a smooth, breathy quality, like air blown through the lips.
  descriptions:
    - The murmur is blowing in quality.
    - A smooth, airy murmur.
    - It sounds like a gentle breath.
    - A blowing murmur, as from a leaking valve.
    - A puffing noise, like wind.
    - The timbre of the murmur is breathy.
    - A sighing, blowing sound.
    - A smooth murmur like air streaming from a tube.
    - The murmur has a whispering, blowing character.
    - A gentle blowing noise with each beat.
  requires: murmur
  aspect: quality
  phrases:
    en: {name: blowing quality, subject: a blowing quality}
    de: {name: hauchender Klang, subject: ein hauchender Klang, object: einen hauchenden Klang}
