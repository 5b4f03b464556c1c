id: objection
name: {en: Objection, de: Einwand}
