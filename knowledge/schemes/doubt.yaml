id: doubt
evidence: [doubt]
name: {en: Doubt, de: Zweifel}
