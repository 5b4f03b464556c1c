# The twelve abnormalities of the HSDreport paper. Synonyms, definitions and descriptions are model-written.
ASD:
  name: atrial septal defect
  synonyms: [ASD, interatrial septal defect, atrial septum defect, defect in the atrial septum, interatrial communication,
    secundum defect, primum defect, sinus venosus defect]
  definition: Atrial septal defect is a hole in the wall between the two atria, through which blood passes from left to right.
  descriptions:
    - An atrial septal defect leaves an opening between the upper chambers of the heart.
    - In atrial septal defect the second heart sound is widely split, and the split is fixed.
    - A gap in the atrial septum lets blood cross from the left atrium into the right.
    - A secundum defect of the atrial septum overloads the right heart with volume.
    - An atrial septal defect gives a soft flow murmur over the pulmonary area.
    - The wall between the atria has not formed fully, leaving a hole.
    - A congenital hole between the atria, often silent until adult life.
    - Echocardiography shows tissue missing from the interatrial septum.
    - Flow through an atrial septal defect enlarges the right atrium.
    - An interatrial communication caused by a true defect of the septum.
  phrases:
    en: {subject: an atrial septal defect, patient: a hole between the heart's upper chambers}
    de: {name: Vorhofseptumdefekt, subject: ein Vorhofseptumdefekt, object: einen Vorhofseptumdefekt, patient: ein Loch zwischen den Vorhöfen}
VSD:
  name: ventricular septal defect
  synonyms: [VSD, interventricular septal defect, ventricular septum defect, defect in the ventricular septum,
    interventricular communication, perimembranous defect]
  definition: Ventricular septal defect is a hole in the wall between the two ventricles, through which blood is driven in systole.
  descriptions:
    - A ventricular septal defect leaves an opening between the pumping chambers of the heart.
    - A ventricular septal defect gives a harsh holosystolic murmur at the lower left sternal edge.
    - A gap in the ventricular septum lets blood cross from the left ventricle into the right.
    - A perimembranous or muscular hole in the interventricular septum.
    - A small ventricular septal defect makes a loud murmur, often with a thrill.
    - The wall between the ventricles has not closed fully.
    - A common congenital hole between the ventricles, which may close by itself.
    - Doppler shows a fast systolic jet across the interventricular septum.
    - A large ventricular septal defect floods the lungs in infancy.
    - An interventricular communication caused by a defect of the septum.
  phrases:
    en: {subject: a ventricular septal defect, patient: a hole between the heart's pumping chambers}
    de: {name: Ventrikelseptumdefekt, subject: ein Ventrikelseptumdefekt, object: einen Ventrikelseptumdefekt, patient: ein Loch zwischen den Herzkammern}
PVS:
  name: pulmonary valve stenosis
  synonyms: [PVS, PS, pulmonary stenosis, pulmonic stenosis, pulmonic valve stenosis, pulmonary valvular stenosis,
    stenosis of the pulmonary valve, stenotic pulmonary valve, pulmonary valve is stenotic, pulmonary and aortic stenosis,
    pulmonary or aortic stenosis]
  definition: Pulmonary valve stenosis is a narrowing of the pulmonary valve, which obstructs flow from the right ventricle to the lungs.
  descriptions:
    - In pulmonary valve stenosis the valve towards the lungs opens too little.
    - Pulmonary stenosis gives an ejection murmur at the upper left sternal edge.
    - A narrow pulmonary valve makes the right ventricle pump against resistance.
    - A doming pulmonary valve with fused leaflets and an ejection click.
    - Doppler shows a raised gradient across the pulmonary valve.
    - The outflow of the right ventricle is obstructed at the pulmonary valve.
    - Pulmonic stenosis delays and softens pulmonary valve closure.
    - A congenital narrowing of the valve at the root of the pulmonary artery.
    - The murmur of a stenotic pulmonary valve grows on inspiration and carries to the back.
    - A tight pulmonary valve, which a balloon can widen.
  phrases:
    en: {patient: a narrow valve between the heart and the lungs}
    de: {name: Pulmonalklappenstenose, subject: eine Pulmonalklappenstenose, patient: eine verengte Klappe zwischen Herz und Lunge}
PDA:
  name: patent ductus arteriosus
  synonyms: [PDA, persistent ductus arteriosus, patent ductus, patent arterial duct, ductus arteriosus is patent,
    ductus arteriosus remains open, open ductus arteriosus]
  definition: Patent ductus arteriosus is a fetal vessel between the aorta and the pulmonary artery that stays open after birth.
  descriptions:
    - In patent ductus arteriosus the arterial duct fails to close.
    - A patent ductus gives a continuous machinery murmur under the left collarbone.
    - An open duct carries blood from the aorta into the pulmonary artery.
    - Persistence of the ductus arteriosus, common after premature birth.
    - A patent arterial duct causes bounding pulses and a wide pulse pressure.
    - Doppler shows continuous flow through the ductus arteriosus.
    - The fetal link between the great arteries remains open.
    - Ductal flow goes on through systole and diastole.
    - A large patent ductus arteriosus overloads the left heart.
    - An unclosed ductus joins the descending aorta to the pulmonary trunk.
  phrases:
    en: {subject: a patent ductus arteriosus, patient: a vessel near the heart that stayed open after birth}
    de: {name: persistierender Ductus arteriosus, subject: ein persistierender Ductus arteriosus, object: einen persistierenden Ductus arteriosus, patient: ein nach der Geburt offen gebliebenes Gefäß}
PFO:
  name: patent foramen ovale
  synonyms: [PFO, persistent foramen ovale, patent oval foramen, foramen ovale is patent, foramen ovale remains open,
    open foramen ovale]
  definition: Patent foramen ovale is a flap-like fetal opening between the atria that does not seal after birth.
  descriptions:
    - In patent foramen ovale the flap of the oval fossa has not fused.
    - A patent foramen ovale is usually silent on auscultation.
    - The foramen ovale stays open as a small tunnel.
    - A remnant of the fetal circulation at the oval fossa.
    - Bubbles cross an open foramen ovale on straining.
    - A patent foramen ovale is common in newborns and often seals later.
    - An unsealed flap between the atria, with no tissue missing.
    - Colour Doppler shows a thin jet through the foramen ovale.
    - A persistent foramen ovale can let a clot pass to the left heart.
    - The oval foramen remains patent beyond infancy.
  phrases:
    en: {subject: a patent foramen ovale, patient: a small flap in the heart that stayed open after birth}
    de: {name: offenes Foramen ovale, subject: ein offenes Foramen ovale, patient: eine nach der Geburt verbliebene kleine Öffnung im Herzen}
AS:
  name: aortic stenosis
  synonyms: [AS, aortic valve stenosis, aortic valvular stenosis, stenosis of the aortic valve, stenotic aortic valve,
    aortic valve is stenotic, aortic and mitral stenosis, aortic or mitral stenosis, aortic and pulmonary stenosis,
    aortic or pulmonary stenosis]
  definition: Aortic stenosis is a narrowing of the aortic valve, which obstructs ejection from the left ventricle.
  descriptions:
    - In aortic stenosis the aortic valve opens too little.
    - Aortic stenosis gives an ejection murmur at the upper right sternal edge that carries to the neck.
    - A narrow aortic valve makes the left ventricle pump against resistance.
    - Calcified aortic leaflets restrict the outflow of the left ventricle.
    - Doppler shows a raised gradient across a stenotic aortic valve.
    - Severe aortic stenosis softens the second sound and slows the carotid pulse.
    - Obstruction at the aortic valve causes angina, fainting and breathlessness on effort.
    - A bicuspid or rheumatic aortic valve that has become tight.
    - The aortic valve area is reduced, so blood is ejected in a fast jet.
    - Stenosis of the aortic valve overloads the left ventricle with pressure.
  requires: murmur
  phrases:
    en: {patient: a narrow aortic valve}
    de: {name: Aortenstenose, subject: eine Aortenstenose, patient: eine verengte Aortenklappe}
PH:
  name: pulmonary hypertension
  synonyms: [PH, PAH, PHT, PHTN, pulmonary arterial hypertension, pulmonary artery hypertension,
    elevated pulmonary artery pressure, raised pulmonary artery pressure, pulmonary artery pressure is elevated]
  definition: Pulmonary hypertension is abnormally high blood pressure in the arteries of the lungs.
  descriptions:
    - In pulmonary hypertension the pressure in the lung circulation is raised.
    - Pulmonary hypertension makes the pulmonary part of the second sound loud.
    - High resistance in the lung vessels strains the right ventricle.
    - The estimated pulmonary artery systolic pressure is elevated.
    - Pulmonary arterial hypertension causes breathlessness and a parasternal heave.
    - Raised pressure in the lungs flattens the ventricular septum.
    - Long-standing high lung flow has led to pulmonary hypertension.
    - A narrowly split, banging second sound from high pulmonary pressure.
    - A fast tricuspid jet points to hypertension in the pulmonary arteries.
    - The small arteries of the lungs are tight, and their pressure is high.
  phrases:
    en: {patient: high blood pressure in the lungs}
    de: {name: pulmonale Hypertonie, subject: eine pulmonale Hypertonie, patient: ein erhöhter Blutdruck in der Lunge}
prolapse:
  name: valve prolapse
  synonyms: [prolapse, prolapsed, prolapsing, MVP, billowing leaflet, flail leaflet]
  definition: Valve prolapse is the bulging of a leaflet backwards beyond the valve ring when the valve closes.
  descriptions:
    - In prolapse a floppy leaflet billows into the chamber behind it.
    - Mitral prolapse gives a mid-systolic click and a late murmur.
    - A redundant leaflet sags past the plane of the annulus.
    - Myxomatous leaflets and long chords let the valve prolapse.
    - The click of prolapse comes earlier on standing.
    - A prolapsing cusp does not meet its neighbours properly.
    - Echocardiography shows a leaflet bowing backwards.
    - A floppy valve that balloons as it shuts.
    - Leaflet prolapse may or may not let the valve leak.
    - Backward displacement of a valve leaflet during closure.
  phrases:
    en: {patient: a heart valve that bulges backwards}
    de: {name: Klappenprolaps, subject: ein Klappenprolaps, object: einen Klappenprolaps, patient: eine sich zurückwölbende Herzklappe}
regurgitation:
  name: valve regurgitation
  synonyms: [regurgitation, regurgitant, regurg, MR, TR, AR, mitral insufficiency, aortic insufficiency, tricuspid insufficiency,
    pulmonary insufficiency, pulmonic insufficiency, valve insufficiency, valvular insufficiency, incompetence, valve leak]
  definition: Valve regurgitation is the backward leak of blood through a heart valve that does not close tightly.
  descriptions:
    - In regurgitation blood flows the wrong way through a closed valve.
    - A regurgitant valve gives a blowing murmur.
    - An incompetent valve lets part of each stroke leak back.
    - Colour Doppler shows a regurgitant jet behind the valve.
    - Valvular insufficiency overloads the heart with volume.
    - The leaflets fail to seal, so blood escapes backwards.
    - A leak of the mitral, tricuspid, aortic or pulmonary valve.
    - Regurgitation is graded from trace to severe.
    - A stretched valve ring allows backflow.
    - Reverse flow across a leaky heart valve.
  phrases:
    en: {patient: a leaking heart valve}
    de: {name: Klappeninsuffizienz, subject: eine Klappeninsuffizienz, patient: eine undichte Herzklappe}
shunt:
  name: shunt
  synonyms: [shunting, left to right flow, right to left flow, bidirectional flow]
  definition: A cardiac shunt is a flow of blood that passes directly between the systemic and the pulmonary circulation.
  descriptions:
    - In a shunt blood takes a short cut between the two sides of the heart.
    - A left-to-right shunt sends oxygenated blood back to the lungs.
    - A right-to-left shunt causes cyanosis.
    - Colour Doppler shows shunt flow across an abnormal connection.
    - Shunting makes pulmonary and systemic flow unequal.
    - Turbulent shunt flow can be heard as a murmur.
    - Blood from the two circulations mixes through an opening.
    - A shunt may lie at atrial, ventricular or arterial level.
    - Pressure drives blood across a cardiac shunt.
    - An abnormal passage diverts blood from its usual route.
  phrases:
    en: {subject: a shunt, patient: blood crossing between the two sides of the heart}
    de: {name: Shunt, subject: ein Shunt, object: einen Shunt, patient: ein Blutfluss zwischen den beiden Herzhälften}
hypertrophy:
  name: hypertrophy
  synonyms: [hypertrophied, hypertrophic, LVH, RVH, increased wall thickness, wall thickness is increased, thickened myocardium]
  definition: Cardiac hypertrophy is an abnormal thickening of the muscular wall of the heart.
  descriptions:
    - In hypertrophy the heart muscle has grown thick.
    - A hypertrophied, stiff ventricle can give a fourth heart sound.
    - Pressure overload thickens the ventricular wall.
    - Echocardiography shows increased wall thickness and muscle mass.
    - Ventricular hypertrophy gives a heaving impulse.
    - The septum and the free wall are thicker than normal.
    - Concentric hypertrophy leaves a small cavity.
    - Enlarged muscle cells add to the mass of the myocardium.
    - A thick-walled ventricle that relaxes poorly.
    - Hypertrophy of the left or the right ventricle.
  phrases:
    en: {patient: a thickened heart muscle}
    de: {name: Hypertrophie, subject: eine Hypertrophie, patient: ein verdickter Herzmuskel}
dilation:
  name: dilation
  synonyms: [dilatation, dilated, enlarged, enlargement, cardiomegaly, ectasia]
  definition: Cardiac dilation is an abnormal widening of a heart chamber or a great vessel.
  descriptions:
    - In dilation a chamber of the heart has stretched.
    - A dilated ventricle can give a third heart sound.
    - Volume overload enlarges the cavity of the heart.
    - Echocardiography shows a chamber diameter above the normal range.
    - Dilation of the heart displaces the apex beat.
    - An enlarged atrium or ventricle holds more blood than it should.
    - The aortic root or the pulmonary trunk is dilated.
    - A wide, thin-walled chamber.
    - Dilatation of the heart stretches the valve rings.
    - Enlargement of one or more cardiac cavities.
  phrases:
    en: {patient: an enlarged part of the heart}
    de: {name: Dilatation, subject: eine Dilatation, patient: ein erweiterter Teil des Herzens}
